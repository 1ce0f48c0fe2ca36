import type { Problem } from '../../shared/refusal';
import { ENDED, isActive } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { openSubtasksProblem, parentEnded, parentOf } from '../tasks/tree';

/** The reasons, above and below it in its tree, for which a task cannot be accepted. */
export function treeGates(store: Store, task: Task): Problem[] {
  const problems = [parentProblem(store, task), openSubtasksProblem(store, task)];
  return problems.filter((problem) => problem !== null);
}

/** Why the task's parent cannot take its work now. */
function parentProblem(store: Store, task: Task): Problem | null {
  const parent = parentOf(store, task);
  if (parent === null) return null;
  if (ENDED.includes(parent.status)) return parentEnded(parent, task);
  if (!isActive(parent)) return null;
  return {
    code: 'parent_busy',
    message: `${parent.code}, the parent of ${task.code}, is ${parent.status}, so its files cannot be changed now.`,
    remedy: {
      next: 'Wait for the parent to rest, then accept again.',
      command: `lazy wait ${parent.code}`,
    },
  };
}
