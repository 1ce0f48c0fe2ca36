import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { ProjectLayout, projectsFolder } from '../home/layout';
import { readProjectRecord } from '../home/project-record';
import { replaceFile } from '../home/replace-file';
import { isProjectId } from './project';
import { stopDaemon } from './stop-daemon';

/** The parts of a playground's folder. */
export class PlaygroundLayout {
  readonly repository: string;
  /** A script that runs Node, since the only Node on the machine may be an editor's. */
  readonly node: string;
  /** Written last, so a playground that lacks it was cut short. */
  readonly readyMark: string;

  constructor(readonly folder: string) {
    this.repository = join(folder, 'split-bill');
    this.node = join(folder, 'node');
    this.readyMark = join(folder, 'ready');
  }

  /** An editor's program moves when it is updated, and is Node only with this variable. */
  useThisNode(): void {
    const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${shellQuote(process.execPath)} "$@"\n`;
    replaceFile(this.node, script, 0o755);
  }
}

/**
 * The playground that stays until it is removed. It is an ordinary project of the user's own lazy
 * home, so every client finds its daemon in the usual way.
 */
export function keptPlayground(home: string): PlaygroundLayout {
  return new PlaygroundLayout(join(existsSync(home) ? realpathSync(home) : home, 'playground'));
}

/** Removes its repository, daemon and tasks. False if there was none. */
export async function removeKeptPlayground(home: string): Promise<boolean> {
  const { folder, repository, readyMark } = keptPlayground(home);
  const existed = existsSync(folder);
  const remove = (path: string): void =>
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  // The repository goes first, so that a client that is still open does not start another daemon.
  remove(readyMark);
  remove(folder);
  const projects = projectsFolder(home);
  for (const id of existsSync(projects) ? readdirSync(projects).filter(isProjectId) : []) {
    const layout = new ProjectLayout(home, id);
    if (readProjectRecord(layout)?.root !== repository) continue;
    await stopDaemon(layout);
    remove(layout.folder);
  }
  return existed;
}
