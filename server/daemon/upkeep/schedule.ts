import { statSync } from 'node:fs';
import { problemOf } from '../../../shared/refusal';
import type { ProjectLayout } from '../../home/layout';
import type { Log } from '../../home/log';
import { listBackups } from '../../home/store-backups';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import { postMessage } from '../../tasks/messages/post';

const BETWEEN_BACKUPS_MS = 4 * 3_600_000;
/** So that a backup never competes with a start, and has a burst of work in it. */
const AFTER_CHANGE_MS = 5 * 60_000;
const SUBJECT = 'store-backup';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  layout: ProjectLayout;
  log: Log;
  backUp: (signal: AbortSignal) => Promise<{ path: string }>;
}

/**
 * Backs the store up when it has changed, and returns what ends that. It is not a job, since one
 * that waits for hours would keep the queue's clock ticking in an idle daemon.
 */
export function beginBackingUp(collaborators: Collaborators): () => void {
  const { store, layout, log, backUp } = collaborators;
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | null = null;
  let lastTry = newestBackupTime(layout, store.path);

  function schedule(): void {
    if (timer !== null || stopping.signal.aborted) return;
    // A clock that was set back must not put the next one off for longer.
    const due = Math.min(lastTry - Date.now(), 0) + BETWEEN_BACKUPS_MS;
    timer = setTimeout(
      () => {
        timer = null;
        lastTry = Date.now();
        attempt().catch((error: unknown) => log.error("A backup's end was not recorded", error));
      },
      Math.max(due, AFTER_CHANGE_MS),
    );
  }

  async function attempt(): Promise<void> {
    try {
      const { path } = await backUp(stopping.signal);
      log.info(`Backed the store up to ${path}.`);
      if (!stopping.signal.aborted) store.messages.resolve(SUBJECT);
    } catch (error) {
      if (stopping.signal.aborted) return;
      log.error('The store could not be backed up', error);
      schedule();
      const title = 'The store could not be backed up';
      postMessage(collaborators, {
        task: null,
        subject: SUBJECT,
        title,
        problem: problemOf(error),
      });
    }
  }

  const stopListening = store.onChange(schedule);
  if (lastWriteTime(store.path) > lastTry) schedule();
  return () => {
    stopping.abort();
    stopListening();
    if (timer !== null) clearTimeout(timer);
  };
}

function newestBackupTime(layout: ProjectLayout, store: string): number {
  try {
    const newest = listBackups(layout, store).find(({ kind }) => kind === 'automatic');
    return newest === undefined ? 0 : Date.parse(newest.at);
  } catch {
    // The daemon works without its backups, and the first attempt reports what is wrong with them.
    return 0;
  }
}

function lastWriteTime(store: string): number {
  const times = [store, `${store}-wal`].map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.size ? stats.mtimeMs : 0;
  });
  return Math.max(...times);
}
