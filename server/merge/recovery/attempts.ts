import type { JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';

export const AUTOMATIC_ATTEMPTS = 3;
/** How many more daemons may die while only putting the checkout right. */
const REPAIR_ATTEMPTS = 3;

/** How far one run of an accept may go. */
export type Allowance = 'asked_for' | 'repeat' | 'last_repeat' | 'repair_only' | 'look_only';

export function allowanceAfter(attempts: number): Allowance {
  if (attempts < AUTOMATIC_ATTEMPTS - 1) return 'repeat';
  if (attempts < AUTOMATIC_ATTEMPTS) return 'last_repeat';
  return attempts < AUTOMATIC_ATTEMPTS + REPAIR_ATTEMPTS ? 'repair_only' : 'look_only';
}

/**
 * An attempt is counted before it begins, since it may kill the daemon. A run that a person is
 * waiting for is theirs, and is not counted.
 */
export async function withAttempt(
  store: Store,
  { id, attempts }: Accept,
  run: JobRun,
  work: (allowance: Allowance) => Promise<void>,
): Promise<void> {
  run.signal.throwIfAborted();
  if (attempts === 0 && run.isFollowed()) return work('asked_for');

  let isCounted = true;
  const takeBack = (): void => {
    if (isCounted) store.accepts.countAttempt(id, -1);
    isCounted = false;
  };
  // At once, because a shutdown does not wait for ever.
  const onAbort = (): void => {
    try {
      takeBack();
    } catch {
      // With a store that takes no writes, the attempt stays counted.
    }
  };
  store.accepts.countAttempt(id, 1);
  run.signal.addEventListener('abort', onAbort);
  try {
    await work(allowanceAfter(attempts));
  } catch (error) {
    // From here on only deaths count, so that waiting out a broken git does not forfeit the repair.
    if (attempts >= AUTOMATIC_ATTEMPTS) takeBack();
    throw error;
  } finally {
    run.signal.removeEventListener('abort', onAbort);
  }
}
