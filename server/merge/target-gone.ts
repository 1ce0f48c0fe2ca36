import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import type { Task } from '../store/task-table';

export function targetGone(task: Task): Refusal {
  return new Refusal('branch_not_found', `${task.target}, the target of ${task.code}, is gone.`, {
    next: 'If it was renamed, give it its old name for as long as the merge takes.',
    command: `git branch --move NEW-NAME ${shellQuote(task.target)}`,
  });
}
