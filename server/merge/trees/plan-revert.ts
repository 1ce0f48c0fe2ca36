import type { Actor } from '../../../shared/call';
import type { CommitId, RepoPath } from '../../../shared/ids';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { makeCommit } from '../../git/make-commit';
import { mergeOnBase } from '../../git/merge-trees';
import type { Repository } from '../../git/repository';
import type { Accept } from '../../store/accept-table';
import type { Place } from '../../store/move-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { filesBefore, type Whereabouts, whereIsWork } from '../../tasks/landed-work';
import { revertOf } from '../../tasks/reverted';
import { targetGone } from '../target-gone';
import { receivingProblem } from '../accept/tree-gates';

interface Collaborators {
  store: Store;
  repository: Repository;
}

export interface RevertPlan {
  accept: Accept;
  squash: CommitId;
  /** Where the work is now, which is above the task's parent if that has landed too. */
  place: Place;
  tip: CommitId;
  /** A commit on `squash` that has the files from before it. */
  head: CommitId;
  conflicts: RepoPath[];
}

/** Finds out all that can be known of a revert before anything is stored. */
export async function planRevert(
  collaborators: Collaborators,
  task: Task,
  actor: Actor,
): Promise<RevertPlan> {
  const { store, repository } = collaborators;
  const accept = store.accepts.lastLanded(task.id);
  if (!accept?.squash) throw new Error(`${task.code} is complete without a commit.`);
  const { squash } = accept;
  const reverted = revertOf(store, task);
  if (reverted !== null) {
    const message = `${task.code} has been reverted already, by ${reverted.task} (${reverted.commit.slice(0, 7)}).`;
    throw new Refusal('already_reverted', message, offerToReopen(task));
  }
  if (squash === accept.head && accept.request === null) throw mergedByHand(task);

  const found = await whereIsWork(collaborators, task, accept);
  if (found.kind !== 'live') throw await notThere(repository, task, found);
  const { place } = found;
  const parent = place.parent === null ? null : store.tasks.withCode(place.parent);
  const problem = parent === null ? null : receivingProblem(store, parent, task, actor);
  if (problem !== null) throw Refusal.from(problem);
  const tip = await repository.branchTip(place.target);
  if (tip === null) throw targetGone({ ...task, ...place });

  const message = `Revert ${task.code}`;
  const files = filesBefore(accept, squash);
  const head = await makeCommit(repository, { files, parents: [squash], message });
  const merged = await mergeOnBase(repository, { base: squash, ours: tip, theirs: head });
  if (merged.isClean && merged.tree === merged.oursTree) {
    throw nothingToRevert(task, `Later commits on ${place.target} have undone it.`);
  }
  return { accept, squash, place, tip, head, conflicts: merged.conflicts };
}

export function offerToReopen({ code }: Task): Remedy {
  return {
    next: 'To go on with its work, reopen it.',
    command: `lazy reopen ${code}`,
    action: { title: `Reopen ${code}`, method: 'lazy/tasks/reopen', params: { task: code } },
  };
}

async function notThere(
  repository: Repository,
  task: Task,
  { kind, lostWith }: Exclude<Whereabouts, { kind: 'live' }>,
): Promise<Refusal> {
  if (kind !== 'dropped') {
    return nothingToRevert(task, `It went into ${lostWith.code}, which has been ${kind}.`);
  }
  const isGone = lostWith.parent === null && (await repository.branchTip(lostWith.target)) === null;
  return isGone
    ? targetGone(lostWith)
    : nothingToRevert(task, `${lostWith.target} no longer has the commit of ${lostWith.code}.`);
}

function nothingToRevert({ code }: Task, why: string): Refusal {
  return new Refusal('nothing_to_revert', `The work of ${code} is not there to revert. ${why}`, {
    next: 'Nothing was changed. To see what had landed:',
    command: `lazy diff ${code}`,
  });
}

function mergedByHand({ code, target }: Task): Refusal {
  const message = `${target} was fast-forwarded to ${code} by hand, so no one commit holds its work.`;
  return new Refusal('merged_by_hand', message, {
    next: 'Take its commits back with "git revert".',
    command: `lazy show ${code}`,
  });
}
