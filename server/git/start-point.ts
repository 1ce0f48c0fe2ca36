import type { BranchName, CommitId } from '../../shared/ids';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { isBranchName } from './branch-name';
import { createBranch } from './create-branch';
import { fetchBranch, trackingRef } from './fetch-branch';
import type { Repository } from './repository';

export interface StartPoint {
  commit: CommitId;
  source: 'local' | 'remote';
  notice: string | null;
}

/** Merges that the local branch may lack, and what the task in question is built on. */
export interface AwaitedMerges {
  commits: readonly CommitId[];
  base: CommitId | null;
}

interface StartRequest {
  target: BranchName;
  remote: string | null;
  signal: AbortSignal;
  /** The words with which a notice names the chosen tip. */
  opening?: string;
  awaited?: AwaitedMerges;
}

/** Picks the commit that a task starts from. An existing local branch is never moved. */
export async function chooseStartPoint(
  repo: Repository,
  { target, remote, signal, opening = 'Starting from', awaited }: StartRequest,
): Promise<StartPoint> {
  if (!isBranchName(target)) throw unknownTarget(target, null);
  if (remote === null) return localOnly(target, await repo.branchTip(target), null, opening);

  const fetch = await fetchBranch(repo, { remote, branch: target, signal });
  const failure =
    fetch.kind === 'failed' ? `Could not fetch ${target} from ${remote}: ${fetch.reason}.` : null;
  const [local, fetched] = await Promise.all([
    repo.branchTip(target),
    fetch.kind === 'not_on_remote' ? null : repo.resolve(trackingRef(remote, target)),
  ]);
  if (fetched === null) return localOnly(target, local, failure, opening);

  const theirs = `${remote}/${target}`;
  if (local === null) {
    await createBranch(repo, target, fetched);
    const created = `Created the local branch ${target} at ${theirs}`;
    const notice = failure === null ? `${created}.` : `${failure} ${created}, as last fetched.`;
    return { commit: fetched, source: 'remote', notice };
  }
  if (await standsIn(repo, { local, fetched }, awaited)) {
    const notice = `${opening} ${theirs}, which has a merge that your local ${target} lacks.`;
    return { commit: fetched, source: 'remote', notice };
  }
  if (failure !== null || fetched === local) return localOnly(target, local, failure, opening);

  const git = await repo.git();
  const counts = await git.text(['rev-list', '--left-right', '--count', `${local}...${fetched}`]);
  const [ahead = 0, behind = 0] = counts.split('\t').map(Number);
  if (ahead === 0) {
    const notice = `${opening} ${theirs}, which is ${counted(behind, 'commit')} ahead of your local ${target}.`;
    return { commit: fetched, source: 'remote', notice };
  }
  const relation = `${counted(ahead, 'commit')} ahead of${behind > 0 ? ` and ${counted(behind, 'commit')} behind` : ''}`;
  const notice = `${opening} your local ${target}, which is ${relation} ${theirs}.`;
  return { commit: local, source: 'local', notice };
}

/** The same choice without a fetch or a notice. Null if there is no local branch. */
export async function newestTip(
  repo: Repository,
  { target, remote, awaited }: Pick<StartRequest, 'target' | 'remote' | 'awaited'>,
): Promise<(Omit<StartPoint, 'notice'> & { name: string }) | null> {
  const [local, fetched] = await Promise.all([
    repo.branchTip(target),
    remote === null ? null : repo.resolve(trackingRef(remote, target)),
  ]);
  if (local === null) return null;
  return fetched !== null &&
    fetched !== local &&
    ((await repo.isAncestor(local, fetched)) || (await standsIn(repo, { local, fetched }, awaited)))
    ? { commit: fetched, source: 'remote', name: `${remote ?? ''}/${target}` }
    : { commit: local, source: 'local', name: target };
}

/** Whether only the remote has an awaited merge. A task that is built on local commits keeps to them. */
async function standsIn(
  repo: Repository,
  { local, fetched }: { local: CommitId; fetched: CommitId },
  { commits, base }: AwaitedMerges = { commits: [], base: null },
): Promise<boolean> {
  const isOnlyOn = async (commit: CommitId, one: CommitId, other: CommitId): Promise<boolean> =>
    (await repo.isAncestor(commit, one)) && !(await repo.isAncestor(commit, other));
  for (const commit of commits) {
    if (await isOnlyOn(commit, fetched, local)) {
      return base === null || !(await isOnlyOn(base, local, fetched));
    }
  }
  return false;
}

function localOnly(
  target: BranchName,
  tip: CommitId | null,
  failure: string | null,
  opening: string,
): StartPoint {
  if (tip === null) throw unknownTarget(target, failure);
  const notice = failure === null ? null : `${failure} ${opening} your local ${target}.`;
  return { commit: tip, source: 'local', notice };
}

function unknownTarget(target: string, failure: string | null): Refusal {
  const message = `There is no branch ${JSON.stringify(target)} to start from.`;
  return new Refusal('unknown_target', failure === null ? message : `${message} ${failure}`, {
    next: 'Create that branch, or give the task a target that exists.',
    command: 'git branch --all',
  });
}
