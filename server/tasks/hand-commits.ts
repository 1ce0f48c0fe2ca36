import type { CommitId, TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import { ENDED, hasBegun } from '../../shared/task-status';
import { type AuthoredCommit, type BranchMove, readBranchMove } from '../git/branch-move';
import { keepCommit } from '../git/keep-commit';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { unfinishedMerge } from './end-merge';
import { recordManualTurn } from './manual-turn';

const COMMITS_NAMED = 50;
const SUBJECT_CHARACTERS = 200;

interface Collaborators {
  store: Store;
  repository: Repository;
}

/**
 * Records a `manual` turn if a person has moved the task's branch to `tip`, and says whether it did.
 * Hold the task's lane, with no agent running: whatever moves the branch during a turn is the turn's.
 */
export async function noticeHandCommits(
  collaborators: Collaborators,
  id: TaskId,
  tip: CommitId | null,
): Promise<boolean> {
  const { store, repository } = collaborators;
  if (tip === null || !isUnaccounted(store.tasks.get(id), tip)) return false;
  // The commit that ends a merge belongs to its sync, whoever made it.
  await unfinishedMerge(collaborators, store.tasks.get(id));
  const task = store.tasks.get(id);
  if (!isUnaccounted(task, tip)) return false;

  const { recordedHead: from } = task;
  const [last] = store.turns.after(id, task.turnCount - 1);
  if (from === null || (last?.commitBefore === from && last.commitAfter === tip)) {
    store.tasks.update(id, { head: tip });
    return false;
  }
  if (await holdsPlannedCommit(collaborators, task, from, tip)) return false;

  const target = await repository.branchTip(task.target);
  const upstream = [task.base, target].filter((commit) => commit !== null);
  const move = await readBranchMove(repository, { from, to: tip, upstream }, COMMITS_NAMED + 1);
  // The turn's diff starts there, and an agent's work must outlive an amend.
  if (move.dropped.length > 0) await keepCommit(repository, id, from);

  const now = store.tasks.get(id);
  if (now.recordedHead !== from || !isUnaccounted(now, tip)) return false;
  const name = oneLine(move.added.at(-1)?.author ?? '') || null;
  const actor = { kind: 'human', name } as const;
  recordManualTurn(store, id, { from, to: tip, actor, account: accountOf(move, tip) });
  return true;
}

/** A pairing session records its own commits. */
export function isUnaccounted(task: Task, tip: CommitId): boolean {
  const isFree = hasBegun(task) && task.status !== 'pairing' && !ENDED.includes(task.status);
  return isFree && task.recordedHead !== tip;
}

/** Whether lazy moved the branch itself and was cut short. Its recovery records that first. */
async function holdsPlannedCommit(
  { store, repository }: Collaborators,
  task: Task,
  from: CommitId,
  tip: CommitId,
): Promise<boolean> {
  const plans = [
    ...store.syncs.pending(task.id).flatMap(({ plan }) => plan ?? []),
    ...store.moves.planned(task.id),
    ...store.protectedFiles.restores(task.id).filter(({ state }) => state === 'planned'),
  ];
  const planned = [
    ...plans.flatMap((plan) => (plan.from === plan.to ? [] : plan.to)),
    ...store.accepts.unrecordedSquashesInto(task.code),
  ];
  for (const commit of planned) {
    // One that never landed is unreachable, so git may have collected it.
    if ((await repository.resolve(commit)) === null) continue;
    const isOnBranch = await repository.isAncestor(commit, tip);
    if (isOnBranch && !(await repository.isAncestor(commit, from))) return true;
  }
  return false;
}

function accountOf({ added, dropped }: BranchMove, tip: CommitId): string {
  const newest = added.at(-1);
  const title = newest ? subjectOf(newest) : `Moved the branch to ${tip.slice(0, 7)}`;
  const lists = [listOf('Committed with git', added), listOf('Taken off the branch', dropped)];
  return [title, ...lists].filter((part) => part !== '').join('\n\n');
}

function listOf(heading: string, commits: readonly AuthoredCommit[]): string {
  if (commits.length === 0) return '';
  const lines = commits
    .slice(-COMMITS_NAMED)
    .map((each) => `- \`${each.id.slice(0, 7)}\` ${subjectOf(each)} (${oneLine(each.author)})`);
  const earlier = commits.length > COMMITS_NAMED ? ['- … and earlier commits'] : [];
  return [`${heading}:`, '', ...earlier, ...lines].join('\n');
}

function subjectOf({ subject }: AuthoredCommit): string {
  return oneLine(subject.slice(0, SUBJECT_CHARACTERS)) || '(no message)';
}
