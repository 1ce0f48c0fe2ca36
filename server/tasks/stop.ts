import type { Call } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { WORK_JOBS } from '../../shared/jobs';
import type { Params } from '../../shared/protocol/methods';
import { restingStatus } from '../../shared/task-status';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { findTaskTo } from './find-task';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

export function stopTask(
  collaborators: Collaborators,
  params: Params<'lazy/tasks/stop'>,
  call: Call,
): Promise<Task> {
  const { id } = findTaskTo(collaborators.store, 'stop', params.task);
  return endTurn(collaborators, id, params.reason ?? '', call);
}

/** Ends the running turn or drops the waiting one, and lets the task rest. */
export async function endTurn(
  { store, queue }: Collaborators,
  id: TaskId,
  reason: string,
  call: Call,
): Promise<Task> {
  call.progress({ kind: 'step', step: 'stop', message: 'Stopping the agent' });
  // The reason is stored with the cancellation, so that recovery can finish a stop that a crash cut.
  const { woundDown } = store.transaction(() => {
    store.tasks.update(id, { stopReason: reason });
    return { woundDown: queue.cancel(id, ...WORK_JOBS) };
  });
  await woundDown;

  const task = store.tasks.get(id);
  const isStillToRest =
    ['working', 'interrupted'].includes(task.status) && !queue.has(id, ...WORK_JOBS);
  if (!isStillToRest) return task;
  return store.tasks.transition(
    id,
    restingStatus(task),
    { actor: call.actor, reason: reason === '' ? 'Stopped' : `Stopped: ${reason}` },
    { progress: null, problem: null },
  );
}
