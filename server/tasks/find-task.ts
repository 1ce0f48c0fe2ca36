import type { BranchName } from '../../shared/ids';
import { nearestName } from '../../shared/nearest-name';
import { Refusal } from '../../shared/refusal';
import { type TaskAction, whyNot } from '../../shared/task-actions';
import { OPEN } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

/** A code wins over a branch, an id or a prefix of one. */
export function findTask(store: Store, name: string): Task {
  const wanted = name.trim().toLowerCase();
  const byCode = store.tasks.withCode(wanted);
  if (byCode !== null) return byCode;
  const byBranch = store.tasks.withCode(wanted.slice(wanted.lastIndexOf('/') + 1));
  if (byBranch?.branch === name) return byBranch;

  const matches = wanted === '' ? [] : store.tasks.withIdPrefix(wanted, 5);
  const [first] = matches;
  if (first === undefined) {
    const near = nearestName(
      wanted,
      store.tasks.list(OPEN).map((task) => task.code),
    );
    throw new Refusal('task_not_found', `No task has the code or id "${name}".`, {
      next: `${near === undefined ? 'Look it up' : `Did you mean ${near}? If not, look it up`} in the list of tasks.`,
      command: 'lazy list --all',
    });
  }
  if (matches.length > 1) {
    const codes = matches.map((task) => task.code).join(', ');
    throw new Refusal('ambiguous_task', `"${name}" begins the ids of several tasks: ${codes}.`, {
      next: "Use the task's code, or more of its id.",
    });
  }
  return first;
}

/** The task whose own branch this is. */
export function taskOfBranch(store: Store, branch: BranchName): Task | null {
  const task = store.tasks.withCode(branch.slice(branch.lastIndexOf('/') + 1));
  return task?.branch === branch ? task : null;
}

/** Finds a task, and refuses unless its status allows `action`. */
export function findTaskTo(store: Store, action: TaskAction, name: string): Task {
  const task = findTask(store, name);
  const problem = whyNot(task, action);
  if (problem !== null) throw Refusal.from(problem);
  return task;
}
