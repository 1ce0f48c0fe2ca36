import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { type Problem, problemOf } from '../../../shared/refusal';
import type { JobQueue, Watcher } from '../../jobs/queue';
import type { Step } from '../../store/step-table';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { pendingStepsOf } from '../../tasks/pending-steps';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/** Waits until each step of an accept has had its first run, and gives what is still failing. */
export async function awaitFollowThrough(
  { store, queue }: Collaborators,
  accept: number,
  watcher: Watcher,
): Promise<Problem[]> {
  const untried = (): Step[] => store.steps.ofAccept(accept).filter((step) => step.failures === 0);
  const cutShort = await followEach(queue, untried, watcher);
  return [...store.steps.ofAccept(accept).flatMap(({ problem }) => problem ?? []), ...cutShort];
}

export function listPending(
  store: Store,
  params: Params<'lazy/followThrough/list'>,
): Result<'lazy/followThrough/list'> {
  const task = params.task === undefined ? null : findTask(store, params.task);
  return { steps: pendingStepsOf(store, task) };
}

/** Runs the steps that await a retry now, and those that they release. */
export async function retryPending(
  { store, queue }: Collaborators,
  params: Params<'lazy/followThrough/retry'>,
  call: Call,
): Promise<Result<'lazy/followThrough/retry'>> {
  const only = params.task === undefined ? null : findTask(store, params.task).id;
  const before = store.steps.list(only);
  for (const task of new Set(before.map((step) => step.task))) queue.hurry(task, 'follow_through');

  const isUntried = (step: Step): boolean =>
    before.some(
      ({ accept, name, failures }) =>
        accept === step.accept && name === step.name && failures === step.failures,
    );
  await followEach(queue, () => store.steps.list(only).filter(isUntried), call);
  return listPending(store, params);
}

/** A step's row and its job end together, so a job that is found here has yet to answer. */
async function followEach(
  queue: JobQueue,
  remaining: () => Step[],
  watcher: Watcher,
): Promise<Problem[]> {
  for (;;) {
    const [job] = remaining().flatMap((step) => step.job ?? []);
    if (job === undefined) return [];
    try {
      await queue.follow(job, watcher);
    } catch (error) {
      return [problemOf(error)];
    }
  }
}
