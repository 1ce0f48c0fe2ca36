import type { Actor } from '../../../shared/call';
import type { FileChange } from '../../../shared/file-change';
import type { CommitId, RepoPath } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { hasTrees, writeObject } from '../../git/blobs';
import { mergeOnBase } from '../../git/merge-trees';
import type { Repository } from '../../git/repository';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { findTask } from '../../tasks/find-task';
import { regionFiles } from '../reports/regions';
import { branchRange, changesIn, type DiffCollaborators } from './change-list';

export type Scope = Params<'lazy/diff/patch'>;

/** What a scope compares. `from` is a tree when it stands for a review that a sync has followed. */
interface Comparison extends ChangeRange {
  conflicts: RepoPath[];
}

export interface ScopedChange extends Comparison {
  task: Task;
  changes: FileChange[];
  /** Those of `changes` that are in the scope's region, or all if it has none. */
  files: FileChange[];
}

export async function scopedChange(
  collaborators: DiffCollaborators,
  scope: Scope,
  reviewer: Actor,
): Promise<ScopedChange> {
  const task = findTask(collaborators.store, scope.task);
  const comparison = await comparisonOf(collaborators, task, scope, reviewer);
  const changes = await changesIn(collaborators.repository, comparison);
  if (scope.region === undefined) return { ...comparison, task, changes, files: changes };

  const region = new Set(await regionFiles(collaborators, task, scope.region));
  const files = changes.filter(({ path }) => region.has(path));
  return { ...comparison, task, changes, files };
}

async function comparisonOf(
  collaborators: DiffCollaborators,
  task: Task,
  { turn, commit, sinceReview = false, range }: Scope,
  reviewer: Actor,
): Promise<Comparison> {
  const { repository } = collaborators;
  if ([turn !== undefined, commit !== undefined, sinceReview].filter(Boolean).length > 1) {
    throw new Refusal('invalid_params', 'A diff has one scope, and several were given.', {
      next: 'Give at most one of turn, commit and sinceReview.',
    });
  }
  if (range !== undefined) return pinned(repository, task, range);

  const branch = await requireBranchRange(collaborators, task);
  if (sinceReview) return sinceLastReview(collaborators, task, branch, reviewer);
  if (turn !== undefined) return ofTurn(collaborators, task, branch, turn);
  if (commit === undefined) return { ...branch, conflicts: [] };

  const to = await ownCommit(repository, task, branch, commit);
  const from = (await repository.resolve(`${to}^`)) ?? (await writeObject(repository, 'tree', ''));
  return { from, to, conflicts: [] };
}

export async function requireBranchRange(
  collaborators: DiffCollaborators,
  task: Task,
): Promise<ChangeRange> {
  const range = await branchRange(collaborators, task);
  if (range !== null) return range;
  throw new Refusal('not_started', `${task.code} has no changes, since it has not run.`, {
    next: 'Start it first.',
    command: `lazy start ${task.code}`,
  });
}

/** The full id of a commit that the task's branch has and its base lacks. */
export async function ownCommit(
  repository: Repository,
  task: Task,
  branch: ChangeRange,
  name: string,
): Promise<CommitId> {
  const commit = await repository.resolve(name);
  const isOwn =
    commit !== null &&
    (await repository.isAncestor(commit, branch.to)) &&
    !(await repository.isAncestor(commit, branch.from));
  if (isOwn) return commit;
  throw new Refusal('commit_not_found', `${name} is not one of the commits of ${task.code}.`, {
    next: 'Choose one of its commits.',
    command: `lazy show ${task.code}`,
  });
}

/** Compares the head with what the reviewed work would be on today's base, conflicts and all. */
async function sinceLastReview(
  { store, repository }: DiffCollaborators,
  task: Task,
  branch: ChangeRange,
  reviewer: Actor,
): Promise<Comparison> {
  const mark = store.reviewMarks.find(task.id, reviewer);
  if (mark === null) return { ...branch, conflicts: [] };
  if (!(await hasTrees(repository, [mark.head, mark.base]))) {
    throw new Refusal('review_mark_lost', 'Git no longer has the commit that you last reviewed.', {
      next: 'Review the whole branch once more.',
      command: `lazy diff ${task.code} --mark-reviewed`,
    });
  }
  if (mark.base === branch.from) return { from: mark.head, to: branch.to, conflicts: [] };
  const sides = { base: mark.base, ours: mark.head, theirs: branch.from };
  const { tree, conflicts } = await mergeOnBase(repository, sides);
  return { from: tree, to: branch.to, conflicts };
}

function ofTurn(
  { store }: DiffCollaborators,
  task: Task,
  branch: ChangeRange,
  number: number,
): Comparison {
  const turn = store.turns.find(task.id, number);
  if (turn === null) {
    const message = `${task.code} has no turn ${number}; it has had ${counted(task.turnCount, 'turn')}.`;
    throw new Refusal('turn_not_found', message, {
      next: 'Choose one of its turns.',
      command: `lazy show ${task.code}`,
    });
  }
  return { from: turn.commitBefore, to: turn.commitAfter ?? branch.to, conflicts: [] };
}

export async function pinned(
  repository: Repository,
  task: Task,
  range: ChangeRange,
): Promise<Comparison> {
  if (await hasTrees(repository, [range.from, range.to])) return { ...range, conflicts: [] };
  throw new Refusal('range_not_found', 'Git does not have both ends of that range.', {
    next: 'List the files again, and use the range of that answer.',
    command: `lazy diff ${task.code} --stat`,
  });
}
