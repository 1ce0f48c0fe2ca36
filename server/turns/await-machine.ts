import type { Problem } from '../../shared/refusal';
import type { JobRun } from '../jobs/queue';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';

/** Causes that pass without any change to the project, as when an engine restarts. */
const PASSING = ['engine_not_running', 'engine_not_found', 'disk_full'];
const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 30_000;
/** About half an hour. */
const TRIES = 64;

/**
 * Has a turn that was cut short wait for the engine or the disk, rather than hand every running
 * task back to its person. Whoever has just asked for a turn is told at once instead.
 */
export async function awaitsMachine(
  store: Store,
  { task, payload }: Job<'turn'>,
  problem: Problem,
  run: JobRun,
): Promise<boolean> {
  const tries = payload.failures.machine ?? 0;
  const isUnattended = payload.hasLaunched === true && !run.isFollowed();
  if (!isUnattended || !PASSING.includes(problem.code) || tries >= TRIES) return false;
  const until = Date.now() + Math.min(FIRST_WAIT_MS * 2 ** tries, LONGEST_WAIT_MS);
  const failures = { ...payload.failures, machine: tries + 1 };
  await run.insist(() =>
    store.transaction(() => {
      if (run.signal.reason === 'cancelled') return;
      store.tasks.update(task, { problem, waiting: { reason: 'retry', until } });
      run.postpone({ notBefore: until, waitingFor: 'retry', payload: { ...payload, failures } });
    }),
  );
  return true;
}
