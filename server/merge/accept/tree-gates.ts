import { type Actor, SYSTEM } from '../../../shared/call';
import type { Problem } from '../../../shared/refusal';
import { heldProblem, isOccupied } from '../../../shared/task-actions';
import { ENDED, isActive } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import { rivalProblem } from '../../tasks/rivals';
import { openSubtasksProblem, parentOf } from '../../tasks/tree';

/** The reasons, above, below and beside it in its tree, for which `actor` cannot accept a task. */
export function treeGates(store: Store, task: Task, actor: Actor = SYSTEM): Problem[] {
  const problems = [
    parentProblem(store, task, actor),
    openSubtasksProblem(store, task),
    unmergedSubtaskProblem(store, task),
    rivalProblem(store, task),
  ];
  return problems.filter((problem) => problem !== null);
}

export function isAgentOf(task: Task | null, actor: Actor): boolean {
  return task !== null && actor.kind === 'agent' && actor.task === task.id;
}

/** Accepting the task now would leave out a subtask that counts as complete. */
function unmergedSubtaskProblem(store: Store, { code }: Task): Problem | null {
  const step = store.steps
    .list(null)
    .find(({ name, parent }) => name === 'update_parent' && parent === code);
  if (step === undefined) return null;
  const subtask = store.tasks.get(step.task).code;
  return {
    code: 'subtask_landing',
    message: `${subtask} was merged into ${code} on the forge, and ${code} has yet to take that in.`,
    remedy: {
      next: 'Have it do that now, then try again.',
      command: `lazy pending ${subtask} --retry`,
      action: {
        title: 'Take it in',
        method: 'lazy/followThrough/retry',
        params: { task: subtask },
      },
    },
  };
}

/** Why the task's parent cannot take its work now. */
function parentProblem(store: Store, task: Task, actor: Actor): Problem | null {
  const parent = parentOf(store, task);
  if (actor.kind === 'agent' && !isAgentOf(parent, actor)) return notYourSubtask(task);
  if (store.moves.isMoving(task.id) || (parent !== null && ENDED.includes(parent.status))) {
    return beingMoved(task);
  }
  return parent === null ? null : receivingProblem(store, parent, task, actor);
}

/** Why nothing can be accepted into `parent` now. */
export function receivingProblem(
  store: Store,
  parent: Task,
  task: Task,
  actor: Actor,
): Problem | null {
  if (isOccupied(parent)) return heldProblem(parent);
  const isBusy = isActive(parent) && !isAgentOf(parent, actor);
  return isBusy ? parentBusy(parent, task) : pendingMergeProblem(store, parent);
}

export function notYourSubtask({ code }: Task): Problem {
  return {
    code: 'not_your_subtask',
    message: `${code} is not a direct subtask of this task, so this task's agent cannot accept it.`,
    remedy: { next: 'Leave it to a person, and say so in your reply.' },
  };
}

export function beingMoved({ code, target }: Task): Problem {
  return {
    code: 'being_moved',
    message: `${code} is being moved off ${target}.`,
    remedy: {
      next: 'That happens as soon as it is idle. See where it has gone, then try again.',
      command: `lazy show ${code}`,
    },
  };
}

function parentBusy(parent: Task, task: Task): Problem {
  return {
    code: 'parent_busy',
    message: `${task.code} lands in ${parent.code}, which is ${parent.status}, so its files cannot be changed now.`,
    remedy: {
      next: 'Wait for the parent to rest, then try again.',
      command: `lazy wait ${parent.code}`,
    },
  };
}
