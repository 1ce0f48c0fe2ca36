import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { entryAt } from './disk';
import { GitError } from './run-git';

/** Longer than a git that outlived the last daemon takes to write one ref. */
const WAIT_FOR_SURVIVOR_MS = 2000;
const POLL_MS = 50;

/**
 * Runs repeatable `work`, clearing the locks that a killed git left on refs under `namespace`.
 * Only lazy may write there, which is what proves a lock to be lazy's.
 */
export async function despiteOwnLocks<T>(namespace: string, work: () => Promise<T>): Promise<T> {
  const cleared = new Set<string>();
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const lock = lockRefusal(error)?.remedy.files?.[0];
      if (!lock?.includes(`/${namespace}`) || cleared.has(lock)) throw error;
      cleared.add(lock);
      await removeIfStale(lock);
    }
  }
}

/** Null unless git was stopped by a lock file, which names no owner. */
export function lockRefusal(error: unknown): Refusal | null {
  if (error instanceof Refusal) return error.code === 'git_locked' ? error : null;
  if (!(error instanceof GitError)) return null;
  const lock = /[Uu]nable to create '(.*\.lock)': File exists/.exec(error.stderr)?.[1];
  if (lock === undefined) return null;
  return new Refusal('git_locked', `git is held up by ${lock}.`, {
    next: 'lazy cannot tell whose lock that is. If no git command is running, remove the file.',
    command: `rm ${shellQuote(lock)}`,
    files: [lock],
  });
}

async function removeIfStale(lock: string): Promise<void> {
  for (let waited = 0; waited < WAIT_FOR_SURVIVOR_MS; waited += POLL_MS) {
    if ((await entryAt(lock)) === null) return;
    await delay(POLL_MS);
  }
  const entry = await entryAt(lock);
  // A newer one belongs to a git that this daemon started.
  if (entry !== null && entry.mtimeMs < performance.timeOrigin) await rm(lock, { force: true });
}
