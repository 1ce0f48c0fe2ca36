import type { RepoPath } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import { type Problem, Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { ENDED } from '../../../shared/task-status';
import { baseAgainst } from '../../git/diff';
import { isSameChange, moveWork, type Work } from '../../git/move-work';
import { chooseStartPoint } from '../../git/start-point';
import type { JobRun } from '../../jobs/queue';
import type { MovePlan, Place, Wish } from '../../store/move-table';
import type { Store } from '../../store/store';
import type { TargetTip } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { awaitedMerges } from '../../tasks/awaited-merges';
import { revertOf } from '../../tasks/reverted';
import { parentOf, placeOf } from '../../tasks/tree';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { projectRemote } from '../sync/known-tip';
import type { TaskBranchCollaborators } from '../task-branch';

/** The task's work as git has it now. */
export async function workOf(
  { store, repository, workspaceOf }: TaskBranchCollaborators,
  task: Task,
): Promise<Work> {
  if (task.base === null) throw new Error(`${task.code} has no branch.`);
  const head = await workspaceOf(task).branchHead();
  const tip = (await repository.branchTip(task.target)) ?? parentOf(store, task)?.head ?? null;
  return { base: await baseAgainst(repository, { base: task.base, tip, head }), head };
}

/** Builds the commits of a move, and changes nothing. Null if the task is where it should be. */
export async function planMove(
  collaborators: TaskBranchCollaborators,
  task: Task,
  wish: Wish | null,
  run: JobRun,
): Promise<MovePlan | null> {
  const { store, repository } = collaborators;
  const place = wish?.place ?? placeOf(store, task);
  const work = await workOf(collaborators, task);
  const tip = await findTip(collaborators, place, run);
  if (place.target === task.target && (await repository.isAncestor(work.base, tip.commit))) {
    return null;
  }

  const isBaseSquashed = wish === null && hasParentLanded(store, task);
  const { conflicts, ...moved } = await moveWork(repository, {
    ...work,
    tip: tip.commit,
    isBaseSquashed,
    formerBases: store.moves.formerBases(task.id),
    messages: { merge: `Move ${task.branch} onto ${tip.name}`, whole: task.goal },
  });
  const isClean = conflicts.length === 0;
  if (!isClean && wish?.onConflict === 'refuse') throw refusalToMove(task, place, conflicts);
  return {
    ...{ place, tip, from: work.head, formerBase: work.base, to: moved.head, base: moved.base },
    // Taking in a parent's squash is what a clean sync does.
    isSameChange: (isClean && isBaseSquashed) || (await isSameChange(repository, work, moved)),
    obstacle: isClean ? null : conflictLeft(task, place, conflicts),
    wantsSync: !isClean && (wish !== null || isBaseSquashed),
  };
}

/** A new target and no new files. That is safe, since diff and accept go by the task's base. */
export function planInName(store: Store, task: Task, work: Work, cause: Problem): MovePlan {
  const place = placeOf(store, task);
  const { base, head } = work;
  const obstacle = {
    code: 'move_unfinished',
    message: `${task.code} now lands on ${place.target}, but still has the files of ${task.target}. ${cause.message}`,
    remedy: {
      next: `${cause.remedy.next} Then finish the move.`,
      ...moveAgain(task, place, 'Finish the move', {}),
      files: cause.remedy.files,
    },
  };
  return {
    ...{ place, tip: null, from: head, to: head, formerBase: base, base },
    ...{ isSameChange: true, obstacle, wantsSync: false },
  };
}

/** Whether every ended task above this one, and there is one, has its work on the target. */
function hasParentLanded(store: Store, task: Task): boolean {
  const parent = parentOf(store, task);
  if (parent?.status !== 'complete' || revertOf(store, parent) !== null) return false;
  const next = parentOf(store, parent);
  return next === null || !ENDED.includes(next.status) || hasParentLanded(store, parent);
}

/** The tip that a new task would start from. */
async function findTip(
  collaborators: TaskBranchCollaborators,
  { parent, target }: Place,
  { signal, progress }: JobRun,
): Promise<TargetTip> {
  const remote = parent === null ? await projectRemote(collaborators) : null;
  const awaited = awaitedMerges(collaborators.store, { target, base: null });
  const request = { target, remote, signal, awaited, opening: 'Using' };
  const { commit, source, notice } = await chooseStartPoint(collaborators.repository, request);
  if (notice !== null) progress({ kind: 'notice', message: notice });
  const name = source === 'remote' && remote !== null ? `${remote}/${target}` : target;
  return { commit, name, source };
}

function refusalToMove(task: Task, place: Place, files: RepoPath[]): Refusal {
  const message = `The work of ${task.code} conflicts with ${place.target} in ${counted(files.length, 'file')}, so it was not moved.`;
  return new Refusal('merge_conflict', message, {
    next: 'With --resolve it is moved anyway, and its agent resolves the conflicts.',
    ...moveAgain(task, place, 'Move it and resolve the conflicts', { resolve: true }),
    files: files.slice(0, FILES_NAMED),
  });
}

function conflictLeft({ code, parent, target }: Task, place: Place, files: RepoPath[]): Problem {
  const message = `The work of ${code} builds on ${parent ?? target}, and conflicts with ${place.target} as it is now in ${counted(files.length, 'file')}. Its files are unchanged.`;
  return {
    code: 'merge_conflict',
    message,
    remedy: {
      next: 'Have its agent resolve the conflicts, or move it elsewhere with "lazy reparent".',
      command: `lazy sync ${code}`,
      action: { title: 'Resolve the conflicts', method: 'lazy/sync/run', params: { task: code } },
      files: files.slice(0, FILES_NAMED),
    },
  };
}

export function moveAgain(
  { code }: Task,
  place: Place,
  title: string,
  options: { resolve?: true },
): Pick<Problem['remedy'], 'command' | 'action'> {
  // A bare name could be taken for a task's code.
  const parent = place.parent ?? `refs/heads/${place.target}`;
  return {
    command: `lazy reparent ${code} ${shellQuote(parent)}${options.resolve ? ' --resolve' : ''}`,
    action: { title, method: 'lazy/tasks/reparent', params: { task: code, parent, ...options } },
  };
}
