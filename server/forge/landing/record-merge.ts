import type { CommitId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { counted, oneLine } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { keepCommit } from '../../git/keep-commit';
import type { JobRun } from '../../jobs/queue';
import { feedbackLeftBehind } from '../../merge/recovery/left-behind';
import { recordLanding } from '../../merge/recovery/record-landing';
import type { Accept, ForgeMerge } from '../../store/accept-table';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { abortMerge, type MergeCollaborators } from '../../tasks/end-merge';
import { taskOfBranch } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import { FILES_NAMED, uncommittedFiles } from '../../tasks/uncommitted';
import { keptRef } from '../../workspace/kept-refs';
import type { ForgeRequest } from '../drivers/forge';

export type RecordCollaborators = MergeCollaborators & Parameters<typeof recordLanding>[0];

export function mergedBy({ mergedBy: login }: ForgeRequest): string {
  return `merged on the forge${login === null ? '' : ` by ${oneLine(login)}`}`;
}

/** Call it in a transaction. From here on the accept needs nothing more of the forge. */
export function storeMerge(
  store: Store,
  { accept, request }: { accept: number; request: number },
  { base }: ForgeRequest,
  merge: ForgeMerge,
): void {
  store.accepts.setMerge(accept, merge);
  const settled = { hold: null, problem: null, retryAt: null };
  store.pullRequests.update(request, { state: 'merged', base, head: merge.head, ...settled });
}

/** Completes a task whose merge is stored. */
export function recordMerge(
  collaborators: RecordCollaborators,
  accept: Accept,
  request: PullRequest,
  run: JobRun,
): Promise<void> {
  const { store, queue, repository } = collaborators;
  return queue.hold(taskLane(accept.task), async () => {
    const before = store.tasks.get(accept.task);
    if (store.syncs.unfinishedMerge(before.id) !== null) {
      await abortMerge(collaborators, before, run.progress);
    }
    const isElsewhere = request.base !== before.target;
    if (isElsewhere) store.tasks.moveUnder(before.id, placeAt(store, request.base));
    const task = store.tasks.get(before.id);
    const left = [
      ...(await commitsLeft(collaborators, task, accept)),
      ...(await filesLeft(collaborators, task)),
      ...feedbackLeftBehind(store, task, accept),
      ...(await strayMerge(collaborators, task, accept, before)),
    ];
    const shared = await repository.mergeBase(accept.targetBefore ?? accept.head, accept.head);
    await recordLanding(collaborators, task, accept, { base: shared ?? undefined, left }, run);
  });
}

/** Under the task whose branch this is, if there is one. */
function placeAt(store: Store, base: string): Pick<Task, 'parent' | 'target'> {
  return { parent: taskOfBranch(store, base)?.code ?? null, target: base };
}

async function commitsLeft(
  { store, repository }: RecordCollaborators,
  { id, code, branch, target, head: last }: Task,
  { head }: Accept,
): Promise<Problem[]> {
  const tip: CommitId | null = (await repository.branchTip(branch)) ?? last;
  if (tip === null || store.syncs.followsCleanly({ id, head: tip }, head)) return [];
  if (await repository.isAncestor(tip, head)) return [];
  await keepCommit(repository, id, tip);
  return [
    {
      code: 'work_left_behind',
      message: `${code} has commits that its request did not have when it was merged, and they are not on ${target}.`,
      remedy: {
        next: `The commits are kept. To land them, run "lazy reopen ${code}" and cherry-pick them in its worktree.`,
        command: `git log ${head}..${tip}`,
      },
    },
  ];
}

async function filesLeft(collaborators: RecordCollaborators, task: Task): Promise<Problem[]> {
  // A worktree that cannot be read must not keep merged work from being recorded. Clean-up reports it.
  const files = await uncommittedFiles(collaborators, task).catch(() => []);
  if (files.length === 0) return [];
  return [
    {
      code: 'files_left_behind',
      message: `${task.code} had ${counted(files.length, 'uncommitted file')} when its request was merged.`,
      remedy: {
        next: 'They are kept in a commit of their own.',
        command: `git show ${keptRef({ task: task.id }, 'uncommitted')}`,
        files: files.slice(0, FILES_NAMED),
      },
    },
  ];
}

/** Says so if the work has not gone where the task was headed. */
async function strayMerge(
  { store, repository }: RecordCollaborators,
  task: Task,
  { squash }: Accept,
  { target: intended }: Task,
): Promise<Problem[]> {
  const parent = parentOf(store, task);
  const hasEnded = parent !== null && ENDED.includes(parent.status);
  if (hasEnded && squash && parent.head && (await repository.isAncestor(squash, parent.head))) {
    return [];
  }
  if (!hasEnded && task.target === intended) return [];
  const which = hasEnded ? 'whose task had ended already' : `and not into ${intended}`;
  return [
    {
      code: 'merged_elsewhere',
      message: `The request of ${task.code} was merged into ${task.target}, ${which}.`,
      remedy: {
        next: 'If the work is wanted on another branch too, bring this commit there.',
        command: `git show ${squash ?? ''}`,
      },
    },
  ];
}
