import type { CommitId } from '../../shared/ids';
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

/** The accept that took `accept` back, unless that was taken back in its turn. */
export function undoingOf(store: Store, accept: number): Accept | null {
  const revert = store.reverts.latestOf(accept);
  const [landing] = revert === null ? [] : store.reverts.landingsOf(revert.task);
  return landing === undefined || undoingOf(store, landing) !== null
    ? null
    : store.accepts.get(landing);
}
