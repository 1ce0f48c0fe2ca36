import { spawn } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StartReport } from '../../shared/wire';
import { makePrivateFolder, type ProjectLayout } from '../home/layout';
import { readOptionalFile } from '../home/optional-file';
import { daemonEnvironment } from './daemon-environment';

const MAX_STDERR_BYTES = 1024 * 1024;

/** What to run as the daemon. */
export interface Program {
  node: string;
  runtime: string;
}

/** Starts a daemon that outlives this process, and resolves with what it says of its start. */
export function launchDaemon(
  layout: ProjectLayout,
  program: Program,
  env: NodeJS.ProcessEnv,
): Promise<StartReport> {
  makePrivateFolder(dirname(layout.stderr));
  const size = statSync(layout.stderr, { throwIfNoEntry: false })?.size ?? 0;
  const stderr = openSync(layout.stderr, size > MAX_STDERR_BYTES ? 'w' : 'a', 0o600);
  const child = spawn(program.node, [join(program.runtime, 'daemon.mjs'), layout.id], {
    cwd: layout.folder,
    env: { ...daemonEnvironment(env), LAZY_HOME: layout.home, ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    stdio: ['ignore', 'pipe', stderr],
  });
  closeSync(stderr);
  child.unref();

  return new Promise((resolve) => {
    let text = '';
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      if (!text.endsWith('\n')) return;
      child.stdout?.destroy();
      resolve(JSON.parse(text) as StartReport);
    });
    child.stdout?.once('end', () => resolve(died(lastLines(layout.stderr))));
    child.once('error', (error) => resolve(died(error.message)));
  });
}

function lastLines(path: string): string {
  return (readOptionalFile(path) ?? '').trimEnd().split('\n').slice(-10).join('\n');
}

function died(detail: string): StartReport {
  return {
    state: 'failed',
    problem: {
      code: 'daemon_died',
      message: `The daemon ended as it was starting.${detail === '' ? '' : `\n${detail}`}`,
      remedy: {
        next: 'Try again. If it happens again, read its log.',
        command: 'lazy daemon logs',
      },
    },
  };
}
