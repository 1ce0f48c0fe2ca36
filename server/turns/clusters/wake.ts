import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { type Round, taskLane } from '../../../shared/jobs';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { chargesOf } from '../../tasks/clusters/subtasks';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/** For a change that no event told of. */
const LOOK_AGAIN_MS = 5 * 60_000;

/** Has a cluster wait for its subtasks, with no agent running. Call it in a transaction. */
export function sleepUntilSubtask(
  { store, queue }: Collaborators,
  { task, onBehalfOf }: Pick<Job<'follow_up'>, 'task' | 'onBehalfOf'>,
  round: Round,
): void {
  store.tasks.update(task, { waiting: { reason: 'subtasks', until: null } });
  const payload = { errand: 'wake', round, failures: {} } as const;
  queue.enqueue({ kind: 'turn', task, lane: taskLane(task), payload, actor: SYSTEM, onBehalfOf });
}

/** Whether the turn that is to wake a cluster is early. If so, its job has been postponed. */
export function sleepsOn(store: Store, id: TaskId, run: JobRun): boolean {
  const task = store.tasks.get(id);
  if (!isAsleep(task) || hasNews(store, task)) return false;
  run.postpone({ notBefore: Date.now() + LOOK_AGAIN_MS, waitingFor: 'subtasks' });
  return true;
}

/** Makes a sleeping cluster's turn due when a subtask comes back. Returns the way to stop. */
export function wakeClusters({ store, queue }: Collaborators): () => void {
  const wakeIfDue = (task: Task | null): void => {
    if (task !== null && isAsleep(task) && hasNews(store, task)) queue.hurry(task.id, 'turn');
  };
  store.tasks.list(['working']).forEach(wakeIfDue);
  return store.onChange((changes) => {
    for (const { area, task } of changes) {
      if (area !== 'task' || task === null) continue;
      const { parent, status, waiting } = store.tasks.get(task as TaskId);
      // Most changes are an agent's line of progress.
      if (parent === null || (status === 'working' && waiting === null)) continue;
      wakeIfDue(store.tasks.withCode(parent));
    }
  });
}

function isAsleep({ waiting }: Task): boolean {
  return waiting?.reason === 'subtasks';
}

/** That nothing runs any more is news too: the last subtask may have been closed. */
function hasNews(store: Store, cluster: Task): boolean {
  const { running, back } = chargesOf(store, cluster);
  return running.length === 0 || back.some(({ isUnreported }) => isUnreported);
}
