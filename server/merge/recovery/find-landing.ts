import type { CommitId } from '../../../shared/ids';
import { arrivalOf, commitsBetween, haveSameFiles } from '../../git/hand-merge';
import type { Repository } from '../../git/repository';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

interface Collaborators {
  store: Store;
  repository: Repository;
}

/** Work that is on its target although no accept says so. */
export interface Landing {
  targetBefore: CommitId;
  squash: CommitId;
  /** The accept that was given up, or null for a merge by hand. */
  earlier: Accept | null;
}

/** Null unless all of the task's work, up to `head`, is on its target. */
export async function findLanding(
  collaborators: Collaborators,
  task: Task,
  head: CommitId,
): Promise<Landing | null> {
  const tip = await collaborators.repository.branchTip(task.target);
  if (tip === null) return null;
  return (
    (await landedLate(collaborators, { ...task, head }, tip)) ??
    mergedByHand(collaborators, task, head, tip)
  );
}

/** Ancestry is the proof. A trailer is not, since it is still there after a revert. */
export async function isOnTarget(
  repository: Repository,
  commit: CommitId | null,
  tip: CommitId | null,
): Promise<boolean> {
  // A squash that never landed is unreachable, so git may have collected it.
  if (commit === null || tip === null || (await repository.resolve(commit)) === null) return false;
  return repository.isAncestor(commit, tip);
}

async function landedLate(
  collaborators: Collaborators,
  task: Task,
  tip: CommitId,
): Promise<Landing | null> {
  for (const earlier of collaborators.store.accepts.givenUp(task.id)) {
    const { targetBefore, squash } = earlier;
    // With newer work the task stays open, and its next accept lands the rest.
    if (!collaborators.store.syncs.followsCleanly(task, earlier.head)) continue;
    if (targetBefore === null || squash === null) continue;
    if (await isOnTarget(collaborators.repository, squash, tip)) {
      return { targetBefore, squash, earlier };
    }
  }
  return null;
}

async function mergedByHand(
  { store, repository }: Collaborators,
  { id, base, seedHead }: Task,
  head: CommitId,
  tip: CommitId,
): Promise<Landing | null> {
  if (base === null || base === head || !(await repository.isAncestor(head, tip))) return null;
  if (await haveSameFiles(repository, base, head)) return null;

  const squash = await arrivalOf(repository, head, tip);
  if (squash !== head) {
    const targetBefore = (await repository.resolve(`${squash}^`)) ?? base;
    return { targetBefore, squash, earlier: null };
  }
  // An empty task whose branch someone fast-forwarded to the target looks just the same.
  const commits = await commitsBetween(repository, base, head);
  const ownHeads = [...store.turns.headsMade(id), ...(seedHead === null ? [] : [seedHead])];
  const isOwn = ownHeads.some((own) => commits.has(own));
  return isOwn ? { targetBefore: base, squash, earlier: null } : null;
}
