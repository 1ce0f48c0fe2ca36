import { SYSTEM } from '../../../shared/call';
import type { Problem } from '../../../shared/refusal';
import { hasBegun, restingStatus } from '../../../shared/task-status';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { reportUnstarted } from '../../tasks/after';
import { payerOfTask } from '../../tasks/payer';
import { heldJobOf } from '../limits/agent-jobs';
import { standingProblem } from './standing';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/**
 * Lets each task rest that waits to run in the name of a member who may run nothing more. Its launch
 * would be refused too, but that can be hours away, and until then the task would look looked after.
 */
export function endUnpaidWaits(collaborators: Collaborators): void {
  const { store } = collaborators;
  for (const task of store.tasks.list(['backlog', 'working', 'interrupted'])) {
    // An agent that waits for other tasks is running, and ends with its grant.
    if (task.waiting === null || task.waiting.on !== undefined) continue;
    const problem = standingProblem(store, payerOfTask(store, task.id), task.code);
    if (problem !== null) store.transaction(() => endWait(collaborators, task, problem));
  }
}

function endWait(collaborators: Collaborators, task: Task, problem: Problem): void {
  const { store, queue } = collaborators;
  void queue.cancel(task.id, heldJobOf(store, task)?.kind ?? 'turn');
  const by = { actor: SYSTEM, reason: problem.message };
  store.tasks.transition(task.id, restingStatus(task), by, { problem, progress: null });
  if (!hasBegun(task)) reportUnstarted(collaborators, task, problem);
}
