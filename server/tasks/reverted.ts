import type { CommitId } from '../../shared/ids';
import { ENDED } from '../../shared/task-status';
import type { Accept } from '../store/accept-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

/** What took the task's last accept back: the code of the revert's own task, and its commit. */
export function revertOf(
  store: Store,
  task: Pick<Task, 'id'>,
): { task: string; commit: CommitId } | null {
  const accept = store.accepts.lastLanded(task.id);
  const undoing = accept === null ? null : undoingOf(store, accept.id);
  if (!undoing?.squash) return null;
  return { task: store.tasks.get(undoing.task).code, commit: undoing.squash };
}

/** The task that is to take the last accept back, if it has neither landed nor been closed. */
export function openRevertOf(store: Store, task: Pick<Task, 'id'>): Task | null {
  const accept = store.accepts.lastLanded(task.id);
  const revert = accept === null ? null : store.reverts.latestOf(accept.id);
  if (revert === null || store.accepts.lastLanded(revert.task) !== null) return null;
  const reverter = store.tasks.get(revert.task);
  return ENDED.includes(reverter.status) ? null : reverter;
}

/** The accept that took `accept` back, unless that was taken back in its turn. */
export function undoingOf(store: Store, accept: number): Accept | null {
  const revert = store.reverts.latestOf(accept);
  const [landing] = revert === null ? [] : store.reverts.landingsOf(revert.task);
  return landing === undefined || undoingOf(store, landing) !== null
    ? null
    : store.accepts.get(landing);
}
