import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import { isActive, isOverOwnBudget } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { openChildren } from '../tree';

/** The open subtasks that a parent's agent still answers for, by what it can do about them. */
export interface Charges {
  /** These will come back by themselves. */
  running: Task[];
  back: Task[];
  unstarted: Task[];
}

export function chargesOf(store: Store, parent: Task): Charges {
  const charges: Charges = { running: [], back: [], unstarted: [] };
  for (const child of openChildren(store, parent)) {
    if (child.deferral !== null) continue;
    if (isActive(child) && !isOverOwnBudget(child)) charges.running.push(child);
    else if (child.status === 'backlog' && child.problem === null) charges.unstarted.push(child);
    else charges.back.push(child);
  }
  return charges;
}

/** Whether a cluster's agent has more to hear, now or later. */
export function hasSubtasksOut(store: Store, task: Task): boolean {
  if (task.type !== 'cluster') return false;
  const { running, back } = chargesOf(store, task);
  return running.length > 0 || back.some(({ isUnreported }) => isUnreported);
}

/** A cluster is not done while a subtask is neither landed, closed nor set aside. */
export function requireSubtasksSettled(store: Store, task: Task): void {
  const open = unsettledCodes(store, task);
  if (open.length === 0) return;
  throw new Refusal(
    'subtasks_open',
    `${task.code} has ${counted(open.length, 'open subtask')}: ${someNames(open)}.`,
    {
      next: 'Accept each with lazy_accept, end it with lazy_close, or set it aside with lazy_defer. Then call lazy_final again.',
    },
  );
}

/** For whoever accepts a cluster: what its commit will lack. */
export function leftOutWarnings(store: Store, task: Task): string[] {
  const groups = [
    [task.cluster?.deferred ?? [], 'deferred subtask'],
    [unsettledCodes(store, task), 'unfinished subtask'],
  ] as const;
  const place = task.parent ?? task.target;
  return groups
    .filter(([codes]) => codes.length > 0)
    .map(
      ([codes, noun]) =>
        `The work leaves out ${counted(codes.length, noun)}, which the accept moves to ${place}, still open: ${someNames(codes)}.`,
    );
}

function unsettledCodes(store: Store, task: Task): string[] {
  if (task.type !== 'cluster') return [];
  return openChildren(store, task).flatMap(({ code, deferral }) => (deferral === null ? code : []));
}
