import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { Problem } from '../../shared/refusal';
import type { JobQueue } from '../jobs/queue';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { FILES_NAMED } from './uncommitted';

/** Null unless a sync has left the task in the middle of a merge. */
export function pendingMergeProblem(
  store: Store,
  { id, code, status }: Pick<Task, 'id' | 'code' | 'status'>,
): Problem | null {
  const merge = store.syncs.unfinishedMerge(id);
  if (merge === null) return null;
  const files = merge.conflict.files.map(({ path }) => path);
  const what = `${merge.plan.tip.name}, which conflicts with it in ${counted(files.length, 'file')}`;
  const way =
    status === 'working'
      ? { next: 'Wait for its agent to resolve them.', command: `lazy wait ${code}` }
      : {
          next: `Have its agent try again. Or resolve them in the worktree and run "lazy sync ${code} --continue", or give the merge up with "lazy sync ${code} --abort".`,
          command: `lazy sync ${code}`,
          action: { title: 'Finish the merge', method: 'lazy/sync/run', params: { task: code } },
        };
  return {
    code: 'merge_unfinished',
    message: `${code} is in the middle of merging ${what}.`,
    remedy: { ...way, files: files.slice(0, FILES_NAMED) },
  };
}

/** Gives a job to the syncs that have been waiting for a task to be free. Says if there are any. */
export function startWaitingSyncs(
  { store, queue }: { store: Store; queue: JobQueue },
  task: TaskId,
): boolean {
  const last = store.syncs.pending(task).at(-1);
  if (last === undefined || store.syncs.unfinishedMerge(task) !== null) return false;
  const job = { task, lane: taskLane(task), payload: { sync: last.id }, actor: last.actor };
  if (!queue.has(task, 'sync')) queue.enqueue({ kind: 'sync', ...job });
  return true;
}
