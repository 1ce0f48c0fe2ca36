import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../shared/refusal';
import type { ProjectLayout } from '../home/layout';
import { readOptionalFile } from '../home/optional-file';
import { connectIfRunning, recordedPid } from './connect';

const ANSWER_WITHIN_MS = 5000;

/** Resolves with the process that it ended, once that is gone; null if none was running. */
export async function stopDaemon(
  layout: ProjectLayout,
  intent: 'stop' | 'restart' = 'stop',
): Promise<number | null> {
  const found = await connectIfRunning(layout, ANSWER_WITHIN_MS).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'daemon_unresponsive') return 'hung' as const;
    throw error;
  });
  const isAnswering = found !== null && found !== 'hung';
  const pid = isAnswering ? found.daemon.pid : recordedPid(layout);
  if (pid === null || (!isAnswering && !isDaemonOf(layout, pid))) return null;

  if (isAnswering) {
    // The connection closing is the answer that counts.
    await found.client.call('lazy/daemon/stop', { intent }).catch(() => undefined);
    await found.client.closed;
  } else if (found === null) {
    signalIfThere(pid, 'SIGTERM');
  }
  const deadline = Date.now() + (found === 'hung' ? 0 : 25_000);
  while (isDaemonOf(layout, pid)) {
    if (Date.now() >= deadline) signalIfThere(pid, 'SIGKILL');
    await delay(10);
  }
  // One that had to be killed has left the file, which editors would take for a crash.
  if (recordedPid(layout) === pid) rmSync(layout.pidFile, { force: true });
  return pid;
}

/** A recorded process id may have passed to another program since, so its command line decides. */
function isDaemonOf(layout: ProjectLayout, pid: number): boolean {
  return commandLineOf(pid).includes(`daemon.mjs ${layout.id}`);
}

function commandLineOf(pid: number): string {
  try {
    return process.platform === 'linux'
      ? (readOptionalFile(`/proc/${pid}/cmdline`) ?? '').replaceAll('\0', ' ')
      : execFileSync('ps', ['-ww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' });
  } catch {
    // The process has ended.
    return '';
  }
}

function signalIfThere(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended by itself just now.
  }
}
