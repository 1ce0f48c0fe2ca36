import { LIMITS } from '../../shared/limits';
import { type Problem, Refusal } from '../../shared/refusal';
import { ENDED, hasBegun } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

export function parentOf(store: Store, task: Task): Task | null {
  return task.parent === null ? null : store.tasks.withCode(task.parent);
}

/** The task, its parent, and so on to the top. */
export function lineOf(store: Store, task: Task): Task[] {
  const parent = parentOf(store, task);
  return parent === null ? [task] : [task, ...lineOf(store, parent)];
}

/** One for a task without subtasks. Ended ones count, since they can be reopened. */
export function levelsOf(store: Store, task: Task): number {
  const below = store.tasks.children(task.code).map((child) => levelsOf(store, child));
  return 1 + below.reduce((most, levels) => Math.max(most, levels), 0);
}

/** The task's own parent and target, or those further up where its parent has ended. */
export function placeOf(store: Store, task: Task): Pick<Task, 'parent' | 'target'> {
  const parent = parentOf(store, task);
  return parent !== null && ENDED.includes(parent.status)
    ? placeOf(store, parent)
    : { parent: task.parent, target: task.target };
}

/** Why a task cannot end yet: a subtask's work would land on a branch that has had its day. */
export function openSubtasksProblem(store: Store, task: Task): Problem | null {
  const landing = openChildren(store, task).find(isLanding);
  if (landing === undefined) return null;
  return {
    code: 'subtask_landing',
    message: `${landing.code}, a subtask of ${task.code}, is being accepted into it.`,
    remedy: {
      next: 'Wait for that to finish, then try again.',
      command: `lazy wait ${landing.code}`,
    },
  };
}

export function isLanding({ status }: Pick<Task, 'status'>): boolean {
  return status === 'merging' || status === 'zombie';
}

/** Call it in the transaction that ends `task`. */
export function moveUnstartedSubtasksUp(store: Store, task: Task): void {
  for (const child of openChildren(store, task)) {
    if (child.status === 'backlog' && child.base === null)
      store.tasks.moveUnder(child.id, placeOf(store, task));
  }
}

/** Refuses unless the parent has a branch that is there to stay, for `child` to be built on. */
export function requireParentBranch(parent: Task, child: Pick<Task, 'code'>): void {
  if (ENDED.includes(parent.status)) throw Refusal.from(parentEnded(parent, child));
  const subject = `${parent.code}, the parent of ${child.code},`;
  if (isLanding(parent)) {
    throw new Refusal('parent_busy', `${subject} is being accepted.`, {
      next: 'Wait for that to finish, then try again.',
      command: `lazy wait ${parent.code}`,
    });
  }
  if (hasBegun(parent)) return;
  throw new Refusal(
    'parent_not_started',
    `${subject} has not started, so it has no branch yet.`,
    parent.status === 'backlog'
      ? {
          next: 'Start the parent first.',
          command: `lazy start ${parent.code}`,
          action: {
            title: 'Start the parent',
            method: 'lazy/turns/start',
            params: { task: parent.code },
          },
        }
      : { next: 'Try again once its agent has launched.', command: `lazy watch ${parent.code}` },
  );
}

export function parentEnded(parent: Task, child: Pick<Task, 'code'>): Problem {
  return {
    code: 'parent_ended',
    message: `${parent.code}, the parent of ${child.code}, is ${parent.status}, and its branch is gone.`,
    remedy: { next: 'Reopen the parent first.', command: `lazy reopen ${parent.code}` },
  };
}

/** Refuses unless `parent` can take a subtask that makes `levels` levels with its own subtasks. */
export function requireRoomUnder(store: Store, parent: Task, levels = 1): void {
  if (ENDED.includes(parent.status)) {
    throw new Refusal(
      'parent_ended',
      `${parent.code} is ${parent.status}, so it takes no subtask.`,
      {
        next: 'Choose another parent, or reopen this one first.',
        command: `lazy reopen ${parent.code}`,
      },
    );
  }
  if (lineOf(store, parent).length + levels <= LIMITS.taskNesting) return;
  throw new Refusal('nesting_too_deep', `Tasks nest at most ${LIMITS.taskNesting} deep.`, {
    next: 'Choose a parent further up.',
  });
}

export function openChildren(store: Store, task: Task): Task[] {
  return store.tasks.children(task.code).filter(({ status }) => !ENDED.includes(status));
}
