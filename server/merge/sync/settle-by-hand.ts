import type { Call } from '../../../shared/call';
import type { AbortedMerge } from '../../../shared/protocol/sync';
import { Refusal } from '../../../shared/refusal';
import { heldProblem } from '../../../shared/task-actions';
import { cancelled } from '../../jobs/refusals';
import type { TargetTip, UnfinishedMerge } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import {
  abortMerge,
  type MergeCollaborators,
  recordResolved,
  unfinishedMerge,
} from '../../tasks/end-merge';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { filesOf } from '../../tasks/pending-merge';
import { endTurn } from '../../tasks/stop';
import { syncRemedy } from './merge-by-hand';
import { refreshReview, type TaskBranchCollaborators } from '../task-branch';

type Collaborators = MergeCollaborators & TaskBranchCollaborators;

/** Gives up a task's unfinished merge, and stops the turn that is working on it. */
export async function abortSync(
  collaborators: Collaborators,
  params: { task: string },
  call: Call,
): Promise<{ task: Task; abortedMerge: AbortedMerge }> {
  const { store } = collaborators;
  const { id } = findTask(store, params.task);
  await requireMerge(collaborators, store.tasks.get(id));
  const held = heldProblem(store.tasks.get(id));
  if (held !== null) throw Refusal.from(held);
  const { status, stopReason } = store.tasks.get(id);
  if (status === 'working' || status === 'interrupted') {
    await endTurn(collaborators, id, 'The merge was aborted', call);
    store.tasks.update(id, { stopReason });
  }
  const abortedMerge = await abortMerge(collaborators, store.tasks.get(id), call.progress);
  if (abortedMerge === null) {
    // Its agent may have committed it just before it was stopped.
    await requireMerge(collaborators, store.tasks.get(id));
    throw cancelled();
  }
  const task = store.transaction(() => {
    store.requests.claim(call);
    return store.tasks.update(id, { problem: null });
  });
  return { task, abortedMerge };
}

/** Commits a merge that a person has resolved. The repository's hooks are not run. */
export async function continueSync(
  collaborators: Collaborators,
  params: { task: string },
  call: Call,
): Promise<{ task: Task; tip: TargetTip }> {
  const { store, environments, workspaceOf } = collaborators;
  const { id } = findTaskTo(store, 'sync', params.task);
  const tip = await environments.whilePaused(id, async () => {
    const task = findTaskTo(store, 'sync', params.task);
    const merge = await requireMerge(collaborators, task);
    const { name } = merge.plan.tip;
    const workspace = workspaceOf(task);
    const files = filesOf(merge);
    if ((await workspace.mergeState(files)) !== 'written') {
      const message = `The worktree of ${task.code} does not hold the merge of ${name}.`;
      throw new Refusal('merge_not_written', message, syncRemedy(task));
    }
    const message = `Merge ${name} into ${task.branch}`;
    const { commit } = await workspace.commit({ message, merge: files });
    store.transaction(() => {
      store.requests.claim(call);
      recordResolved(store, merge, commit);
      store.tasks.update(id, { finalNote: merge.conflict.finalNote, problem: null });
    });
    return merge.plan.tip;
  });
  await refreshReview(collaborators, id);
  return { task: store.tasks.get(id), tip };
}

async function requireMerge(collaborators: Collaborators, task: Task): Promise<UnfinishedMerge> {
  const merge = await unfinishedMerge(collaborators, task);
  if (merge !== null) return merge;
  throw new Refusal('no_merge', `${task.code} is not in the middle of a merge.`, {
    next: 'There is nothing to do. To see where it stands:',
    command: `lazy show ${task.code}`,
  });
}
