import type { CommitId } from '../../shared/ids';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';

/** Whether `task.head` is the reviewed head (or prefix), or only lazy's clean syncs follow that. */
export function isCleanSyncOf(
  { store }: { store: Store },
  task: Pick<Task, 'id' | 'head'>,
  reviewedHead: CommitId,
): Promise<boolean> {
  const prefix = reviewedHead.toLowerCase();
  let { head } = task;
  // From lazy's own records, since anyone can make a commit that looks like a sync.
  for (const merge of store.syncs.mergesNewestFirst(task.id)) {
    if (head?.startsWith(prefix)) break;
    if (merge.to === head) head = merge.from;
  }
  return Promise.resolve(head?.startsWith(prefix) ?? false);
}
