import { unoccupied, whyNot } from '../../../shared/task-actions';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';

/** Whether the request was there before the task, and so is someone else's. */
export function isLinked(task: Task, request: PullRequest): boolean {
  return request.branch !== task.branch;
}

/** Whether nobody is in the middle of changing the task's branch. */
export function isAtRest(task: Task): boolean {
  return whyNot(unoccupied(task), 'submit') === null;
}
