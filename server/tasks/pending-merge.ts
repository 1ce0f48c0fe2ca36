import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import { counted } from '../../shared/plain-text';
import type { MergeSummary } from '../../shared/protocol/sync';
import type { Problem } from '../../shared/refusal';
import type { JobQueue } from '../jobs/queue';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { UnfinishedMerge } from '../store/sync-table';
import type { Task } from '../store/task-table';
import type { Resolution } from '../workspace/resolution';
import { postMessage } from './messages/post';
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
          alternatives: [
            { title: 'I have resolved them', method: 'lazy/sync/continue', params: { task: code } },
            { title: 'Give the merge up', method: 'lazy/sync/abort', params: { task: code } },
          ],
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

/** Whether the task is working only because of a sync that nobody asked for. */
export function isOnlySyncing(store: Store, task: Task): boolean {
  const isOfSync = ({ task: id, payload }: Job): boolean =>
    id === task.id && 'round' in payload && payload.round?.isAutomaticSync === true;
  return task.status === 'working' && store.jobs.all().some(isOfSync);
}

/** The merge as a worktree needs to know it. */
export function filesOf({
  plan,
  conflict,
}: Pick<UnfinishedMerge, 'plan' | 'conflict'>): Resolution {
  const { files, uncommitted } = conflict;
  return {
    ...{ from: plan.from, to: plan.to, tip: plan.tip.commit, uncommitted },
    conflicts: files.map(({ path }) => path),
    textConflicts: files.filter(({ kind }) => kind === 'text').map(({ path }) => path),
  };
}

export function summarizeMerge({ plan, conflict: { files } }: UnfinishedMerge): MergeSummary {
  return { tip: plan.tip, conflictCount: files.length, conflicts: files.slice(0, FILES_NAMED) };
}

/** For an automatic sync that has gone wrong, which no client is waiting to hear of. */
export function reportSync(
  collaborators: { store: Store; queue: JobQueue },
  { id, code }: Task,
  problem: Problem,
): void {
  const title = `${code} could not be synced`;
  postMessage(collaborators, { task: id, subject: syncSubject(id), title, problem });
}

/** The subject of the system message about a sync that needs a person. */
export function syncSubject(task: TaskId): string {
  return `sync:${task}`;
}
