import type { BranchName, CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { fetchBranch, trackingRef } from '../../git/fetch-branch';
import type { Repository } from '../../git/repository';
import type { Look } from '../follow/look';

/** Fetches a branch from the forge. Null if it is not there. Git knows of a push before the API does. */
export async function remoteTip(
  repository: Repository,
  request: { remote: string; branch: BranchName; ref?: string; signal: AbortSignal },
): Promise<CommitId | null> {
  const { remote, branch } = request;
  const fetch = await fetchBranch(repository, request);
  if (fetch.kind === 'failed') {
    const message = `Could not fetch ${branch} from ${remote}: ${fetch.reason}.`;
    throw new Refusal('remote_unreachable', message, {
      next: 'Check your connection to the forge.',
      command: 'lazy doctor',
    });
  }
  return fetch.kind === 'fetched' ? repository.resolve(trackingRef(remote, branch)) : null;
}

/** A fork's branch is reached through the ref that the forge keeps for its request. */
export function forkTip(
  repository: Repository,
  { remote, seen: { headRef: ref }, signal }: Look,
): Promise<CommitId | null> {
  return remoteTip(repository, { remote, branch: ref.replace(/^refs\//, ''), ref, signal });
}
