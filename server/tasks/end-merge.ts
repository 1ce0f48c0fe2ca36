import type { CommitId, RepoPath, TaskId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import type { AbortedMerge } from '../../shared/protocol/sync';
import type { Repository } from '../git/repository';
import { hasMerged } from '../git/sync-commit';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { UnfinishedMerge } from '../store/sync-table';
import type { Task, TaskFields } from '../store/task-table';
import type { WorkspaceOf } from './current-head';
import { filesOf, isOnlySyncing, summarizeMerge, syncSubject } from './pending-merge';
import { uncommittedFiles } from './uncommitted';

export interface MergeCollaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

/**
 * The merge that a task is in the middle of. Git has the last word: one that was committed just
 * before a crash, or by hand, is recorded as resolved here.
 */
export async function unfinishedMerge(
  { store, repository }: Pick<MergeCollaborators, 'store' | 'repository'>,
  task: Task,
): Promise<UnfinishedMerge | null> {
  const merge = store.syncs.unfinishedMerge(task.id);
  if (merge === null) return null;
  const { from, tip } = merge.plan;
  const head = await repository.branchTip(task.branch);
  if (head !== null && (await hasMerged(repository, { from, head, tip: tip.commit }))) {
    recordResolved(store, merge, head);
  }
  return store.syncs.unfinishedMerge(task.id);
}

export function recordResolved(store: Store, merge: UnfinishedMerge, head: CommitId): void {
  const { commit, source } = merge.plan.tip;
  const isTarget = merge.request.source === 'target';
  const base = isTarget ? { base: commit, baseSource: source, behind: 0 } : {};
  end(store, merge, 'resolved', { head, ...base });
}

/** For a merge that never reached the worktree. What was to follow it goes too. */
export function recordDropped(store: Store, merge: UnfinishedMerge): void {
  end(store, merge, 'aborted', { finalNote: merge.conflict.finalNote });
}

/** Null if there is no merge, or if a turn has been asked for meanwhile. */
export function abortMerge(
  collaborators: MergeCollaborators,
  task: Task,
  progress: ReportProgress,
): Promise<AbortedMerge | null> {
  const { store, queue, environments, workspaceOf } = collaborators;
  return environments.whilePaused(task.id, async () => {
    const merge = await unfinishedMerge(collaborators, task);
    if (merge === null || queue.has(task.id, 'turn')) return null;
    const message = `Aborting the merge of ${merge.plan.tip.name}`;
    progress({ kind: 'step', step: 'abort', message });
    const workspace = workspaceOf(task);
    const keptRef = await workspace.undoMerge(filesOf(merge), progress);
    const head = (await workspace.head()) ?? merge.plan.from;
    recordDropped(store, merge);
    return { ...summarizeMerge(merge), head, keptRef };
  });
}

/** What is uncommitted, less what an unfinished merge accounts for. */
export async function uncommittedBesideMerge(
  collaborators: MergeCollaborators,
  { id }: { id: TaskId },
): Promise<RepoPath[]> {
  const { store, workspaceOf } = collaborators;
  const task = store.tasks.get(id);
  const files = await uncommittedFiles(collaborators, task);
  const merge = store.syncs.unfinishedMerge(id);
  if (merge === null) return files;
  // What an agent that nobody started has edited is no reason to refuse a person.
  if (isOnlySyncing(store, store.tasks.get(id))) {
    return files.filter((file) => merge.conflict.uncommitted.includes(file));
  }
  const ofMerge = new Set(await workspaceOf(task).filesOfMerge(filesOf(merge)));
  return files.filter((file) => !ofMerge.has(file));
}

function end(
  store: Store,
  { id, task }: UnfinishedMerge,
  state: 'resolved' | 'aborted',
  fields: Partial<TaskFields>,
): void {
  store.transaction(() => {
    if (store.syncs.get(id).state !== 'resolving') return;
    store.syncs.settle(id, state);
    if (state === 'aborted') store.syncs.skipPending(task);
    const isCured = store.tasks.get(task).problem?.code === 'merge_unfinished';
    store.tasks.update(task, { ...fields, ...(isCured && { problem: null }) });
    store.messages.resolve(syncSubject(task));
  });
}
