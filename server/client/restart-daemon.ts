import { rmSync, writeFileSync } from 'node:fs';
import { readBuild } from '../home/build-info';
import type { ProjectLayout } from '../home/layout';
import { type Connected, connectIfRunning, type ConnectOptions, connectToDaemon } from './connect';
import type { Program } from './launcher';
import type { Project } from './project';
import { stopDaemon } from './stop-daemon';
import { isNewer } from './versions';

const ANSWER_WITHIN_MS = 5000;

/** Replaces the daemon, even one that hangs. One that is newer than this client keeps its build. */
export async function restartDaemon(project: Project, options: ConnectOptions): Promise<Connected> {
  const running = await findRunning(project.layout, options.bundles);
  await stopDaemon(project.layout, 'restart');
  return connectToDaemon(project, { ...options, program: running?.newerProgram });
}

/** A restart after which the turns that it interrupted resume, even with `daemon.auto_resume` off. */
export async function upgradeDaemon(project: Project, options: ConnectOptions): Promise<Connected> {
  const { layout } = project;
  const running = await findRunning(layout, options.bundles);
  // Before the stop, since any client may start the next daemon.
  if (running !== null) writeFileSync(layout.resumeMark, '');
  await stopDaemon(layout, 'restart').catch((error: unknown) => {
    rmSync(layout.resumeMark, { force: true });
    throw error;
  });
  return connectToDaemon(project, { ...options, program: running?.newerProgram });
}

async function findRunning(
  layout: ProjectLayout,
  bundles: string,
): Promise<{ newerProgram?: Program } | null> {
  let found: Connected | null = null;
  try {
    found = await connectIfRunning(layout, ANSWER_WITHIN_MS);
    if (found === null) return null;
    if (!isNewer(found.daemon, readBuild(bundles))) return {};
    return { newerProgram: (await found.client.call('lazy/daemon/status', {})).program };
  } catch {
    // One that hangs cannot say what it is, and is simply replaced.
    return {};
  } finally {
    found?.client.close();
  }
}
