import type { Actor } from '../../shared/call';
import { forgeLane } from '../../shared/jobs';
import type { JobQueue } from '../jobs/queue';
import type { Task } from '../store/task-table';

/** Has an abandoned task's request closed. A linked one is its author's to close. */
export function enqueueClose({ queue }: { queue: JobQueue }, task: Task, actor: Actor): void {
  const { id, pullRequest: request } = task;
  if (request?.state !== 'open' || request.branch !== task.branch) return;
  const payload = { request: request.id };
  queue.enqueue({ kind: 'close_request', task: id, lane: forgeLane(id), payload, actor });
}
