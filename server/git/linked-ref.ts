import type { BranchName } from '../../shared/ids';
import type { LinkedBranch } from '../../shared/task-origin';
import { branchRef } from './branch-name';
import { fetchBranch, type FetchOutcome, trackingRef } from './fetch-branch';
import type { Repository } from './repository';

/** The ref that holds a linked branch here. */
export function linkedRef(source: LinkedBranch): string {
  const { branch, remote } = source;
  return remote === null ? branchRef(branch) : trackingRef(remote, trackedAs(source));
}

export function fetchLinked(
  repo: Repository,
  source: LinkedBranch & { remote: string },
  signal: AbortSignal,
): Promise<FetchOutcome> {
  const ref = source.request?.forkRef ?? undefined;
  return fetchBranch(repo, { remote: source.remote, branch: trackedAs(source), ref, signal });
}

/** A fork's branch goes by its request's ref, since the remote may have a branch of the same name. */
function trackedAs({ branch, request }: LinkedBranch): BranchName {
  return request?.forkRef?.replace(/^refs\//, '') ?? branch;
}
