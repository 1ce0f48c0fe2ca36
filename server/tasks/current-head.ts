import { ENDED } from '../../shared/task-status';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { Workspace } from '../workspace/workspace';

export type WorkspaceOf = (task: Pick<Task, 'id' | 'code' | 'branch'>) => Workspace;

/** The task with the head that git has now, since a person may have committed to its branch. */
export async function withCurrentHead(
  { store, workspaceOf }: { store: Store; workspaceOf: WorkspaceOf },
  task: Task,
): Promise<Task> {
  if (task.base === null || ENDED.includes(task.status)) return task;
  const head = await workspaceOf(task).head();
  const now = store.tasks.get(task.id);
  // Whoever changed the record meanwhile has seen a later head than this one.
  const isStale = now.head !== task.head || now.status !== task.status;
  return head === null || head === now.head || isStale
    ? now
    : store.tasks.update(task.id, { head, recordedHead: now.recordedHead });
}
