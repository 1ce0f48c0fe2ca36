import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { branchRef, isBranchName } from '../git/branch-name';
import { otherCheckoutUsing } from '../git/checkouts';
import { createBranch } from '../git/create-branch';
import { DURABLE } from '../git/environment';
import { keptRef, updateKept } from './kept-refs';
import type { Site } from './site';

export async function currentHead(site: Site): Promise<CommitId | null> {
  return (await site.repo.branchTip(site.branch)) ?? site.repo.resolve(keptRef(site, 'head'));
}

/** Gives the branch's tip, after making the branch at the kept head if it is gone. */
export async function restoreKeptBranch(site: Site): Promise<CommitId> {
  const { repo, branch } = site;
  const tip = await repo.branchTip(branch);
  if (tip !== null) return tip;
  const kept = await repo.resolve(keptRef(site, 'head'));
  if (kept !== null) return (await createBranch(repo, branch, kept)).tip;
  throw new Refusal('branch_missing', `The task's branch, ${branch}, no longer exists.`, {
    next: "Make it again at the task's last commit, or close the task and create a new one.",
    command: `git branch ${shellQuote(branch)} COMMIT`,
  });
}

/** Puts the branch at `commit`. If it was somewhere else, that commit stays reachable. */
export async function placeBranch(site: Site, commit: CommitId): Promise<void> {
  const { repo, branch } = site;
  const { tip } = await createBranch(repo, branch, commit);
  if (tip === commit) return;
  await requireNotUsedElsewhere(site);
  await updateKept(site, {}, [tip]);
  const git = (await repo.git()).with({ config: DURABLE });
  await git.run(['update-ref', '-m', 'lazy: reopen', branchRef(branch), commit, tip]);
}

/** Deletes the branch if it is still at `tip` and the user is not on it somewhere. */
export async function deleteBranch({ repo, branch, gitDir }: Site, tip: CommitId): Promise<void> {
  if ((await otherCheckoutUsing(repo, branch, gitDir)) !== null) return;
  await (await repo.git()).run(['update-ref', '-d', branchRef(branch), tip]);
}

export async function requireNotUsedElsewhere({ repo, branch, gitDir }: Site): Promise<void> {
  const checkout = await otherCheckoutUsing(repo, branch, gitDir);
  if (checkout === null) return;
  throw new Refusal('branch_checked_out', `${branch} is checked out in ${checkout}.`, {
    next: 'Switch that checkout to another branch, then try again.',
    command: `git -C ${shellQuote(checkout)} switch --detach`,
  });
}

export function requireBranchName({ branch }: Site): void {
  if (isBranchName(branch)) return;
  throw new Refusal('invalid_branch', `${JSON.stringify(branch)} is not a valid branch name.`, {
    next: "Change git.default_branch_prefix in lazy.toml, or the task's code.",
  });
}
