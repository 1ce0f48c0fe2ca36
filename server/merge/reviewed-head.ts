import type { CommitId } from '../../shared/ids';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

/** Whether `task.head` is the reviewed head (or prefix), or only lazy's clean syncs follow that. */
export function isCleanSyncOf(
  { store }: { store: Store },
  task: Pick<Task, 'id' | 'head'>,
  reviewedHead: CommitId,
): Promise<boolean> {
  return Promise.resolve(store.syncs.followsCleanly(task, reviewedHead));
}
