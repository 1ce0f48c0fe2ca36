import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { branchRef } from '../../git/branch-name';
import { obtainCommit, remoteRef } from '../../git/fetch-commit';
import { keepCommit } from '../../git/keep-commit';
import { landedCommits } from '../../git/landed-commits';
import { mergeOnBase } from '../../git/merge-trees';
import type { Repository } from '../../git/repository';
import type { ForgeMerge } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { ForgeRequest } from '../drivers/forge';
import { remoteTip } from '../push/remote-tip';

interface From {
  remote: string;
  signal: AbortSignal;
}

/** Fetches all that a merged request consists of, and keeps it for `why`, revert and reopen. */
export async function fetchMerge(
  { store, repository }: { store: Store; repository: Repository },
  task: Task,
  seen: ForgeRequest,
  { remote, signal }: From,
): Promise<ForgeMerge> {
  // A forge that only fast-forwards names no commit.
  const squash = seen.mergeCommit ?? seen.head;
  const tip = await remoteTip(repository, { remote, branch: seen.base, signal });
  const has = (commit: CommitId, ...refs: string[]): Promise<boolean> =>
    obtainCommit(repository, { remote, commit, refs, signal });
  if (!(await has(squash)) || !(await has(seen.head, seen.headRef, branchRef(seen.branch))))
    throw notFetched(seen, remote);
  if (tip !== null && !(await repository.isAncestor(squash, tip))) {
    // The fetch may have been one that began before the merge, and was only joined.
    const again = await remoteTip(repository, { remote, branch: seen.base, signal });
    const isThere = again !== null && (await repository.isAncestor(squash, again));
    if (!isThere && seen.mergeCommit === null) throw notFetched(seen, remote);
  }
  const head = await mergedHead(repository, seen, squash, { remote, signal });
  for (const commit of [head, squash]) await keepCommit(repository, task.id, commit);

  const known = [...(task.base === null ? [] : [task.base]), ...store.moves.formerBases(task.id)];
  const { commits, before } = await landedCommits(repository, { head, known, last: squash });
  return { head, targetBefore: before, squash, rebased: squash === head ? [] : commits.slice(1) };
}

/**
 * Gitea goes on giving the tip of the branch as the head, even if that was pushed after the merge.
 * The request's own ref can lag instead, so when they differ, the merge's files decide.
 */
async function mergedHead(
  repository: Repository,
  { head, headRef }: ForgeRequest,
  squash: CommitId,
  from: From,
): Promise<CommitId> {
  const pinned = await remoteRef(repository, { ...from, ref: headRef });
  if (pinned === null || pinned === head) return head;
  if (!(await obtainCommit(repository, { ...from, commit: pinned, refs: [headRef] }))) return head;
  const rest = await mergeOnBase(repository, { base: pinned, ours: squash, theirs: head });
  return rest.isClean && rest.tree === rest.oursTree ? head : pinned;
}

function notFetched({ url }: ForgeRequest, remote: string): Refusal {
  return new Refusal('fetch_failed', `${url} is merged, but ${remote} did not give its commits.`, {
    next: 'lazy keeps trying. See that git can reach the remote.',
    command: 'lazy doctor',
  });
}
