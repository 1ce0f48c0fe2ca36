import { LIMITS } from '../../shared/limits';
import { Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

export function parentOf(store: Store, task: Task): Task | null {
  return task.parent === null ? null : store.tasks.withCode(task.parent);
}

/** Refuses unless `parent` can take a subtask. */
export function requireRoomUnder(store: Store, parent: Task): void {
  if (ENDED.includes(parent.status)) {
    throw new Refusal(
      'parent_ended',
      `${parent.code} is ${parent.status}, so it takes no subtask.`,
      {
        next: 'Make the new task beside it, or reopen it first.',
        command: `lazy reopen ${parent.code}`,
      },
    );
  }
  let depth = 0;
  for (let task: Task | null = parent; task !== null; task = parentOf(store, task)) depth += 1;
  if (depth < LIMITS.taskNesting) return;
  throw new Refusal('nesting_too_deep', `Tasks nest at most ${LIMITS.taskNesting} deep.`, {
    next: 'Choose a parent further up.',
  });
}
