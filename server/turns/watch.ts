import { setTimeout as delay } from 'node:timers/promises';
import type { Params } from '../../shared/protocol/methods';
import { isActive } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { OutputLogs } from './output-log';

/** Steady output is sent in batches: a read and a message for each line would slow other clients. */
const BATCH_MS = 200;

/** A task's recent output, and what follows it for as long as the reader asked. */
export async function* watchOutput(
  { store, outputLogs }: { store: Store; outputLogs: OutputLogs },
  { id }: Task,
  { until, from }: Pick<Params<'lazy/turns/watch'>, 'until' | 'from'>,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  let hasNews = false;
  let wake = (): void => undefined;
  const notify = (): void => {
    hasNews = true;
    wake();
  };
  const subscriptions = [
    outputLogs.onWrite(id, notify),
    store.onChange((changes) => {
      if (changes.some((change) => change.task === id)) notify();
    }),
  ];
  signal.addEventListener('abort', notify);

  let readAt = -Infinity;
  const more = async (): Promise<boolean> => {
    if (signal.aborted) return false;
    if (!hasNews) {
      if (until === 'inactive' && !isActive(store.tasks.get(id))) return false;
      await new Promise<void>((resolve) => (wake = resolve));
    }
    const rest = readAt + BATCH_MS - performance.now();
    if (rest > 0) await delay(rest);
    readAt = performance.now();
    hasNews = false;
    return true;
  };

  try {
    yield* outputLogs.follow(id, more, from);
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
    signal.removeEventListener('abort', notify);
  }
}
