import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { forgeLane } from '../../../shared/jobs';
import { ENDED } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/**
 * Has a task's open request looked at as soon as its rate limit allows, also when a look is under
 * way. A change of the task's head, target, status or report does so by itself.
 */
export function followSoon(collaborators: Collaborators, id: TaskId): void {
  const task = collaborators.store.tasks.get(id);
  if (!isFollowed(task)) return;
  const isLimited = task.pullRequest?.problem?.code === 'forge_rate_limited';
  if (!isLimited || !collaborators.queue.has(id, 'follow_request')) followNow(collaborators, id);
}

/** The same whatever the request's state or limit. Gives the job. */
export function followNow({ store, queue }: Collaborators, task: TaskId): number {
  const [job] = store.jobs.idsOf(task, 'follow_request');
  if (job === undefined) {
    const [lane, payload] = [forgeLane(task), { failures: 0 }];
    return queue.enqueue({ kind: 'follow_request', task, lane, payload, actor: SYSTEM });
  }
  queue.hurry(task, 'follow_request');
  return job;
}

export function isFollowed({ status, pullRequest }: Task): boolean {
  return pullRequest?.state === 'open' && !ENDED.includes(status);
}
