import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { ENDED } from '../../shared/task-status';
import type { Task } from '../store/task-table';

export function targetGone(task: Task): Refusal {
  const otherwise = ENDED.includes(task.status)
    ? ''
    : ` If it was deleted, move the task with "lazy reparent ${task.code} BRANCH".`;
  return new Refusal('branch_not_found', `${task.target}, the target of ${task.code}, is gone.`, {
    next: `If it was renamed, give it its old name for as long as the merge takes.${otherwise}`,
    command: `git branch --move NEW-NAME ${shellQuote(task.target)}`,
  });
}
