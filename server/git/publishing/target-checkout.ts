import { join } from 'node:path';
import type { BranchName } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { branchRef } from '../branch-name';
import { checkoutPath, listCheckouts, operationHolding, type Checkout } from '../checkouts';
import { entryAt, mapInBatches, namesIn } from '../disk';
import { DURABLE } from '../environment';
import type { Repository } from '../repository';
import type { Git } from '../run-git';
import { openUntrustedTree } from '../untrusted-tree';

export interface OpenCheckout {
  gitDir: string;
  path: string;
  git: Git;
}

/** What git leaves in a git dir during each operation. */
const OPERATION_FILES = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'am',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
};

/** The one checkout whose files must follow the target, if any. Refuses if that is not safe. */
export async function findTargetCheckout(
  repo: Repository,
  target: BranchName,
): Promise<OpenCheckout | null> {
  const checkouts = await listCheckouts(repo);
  await mapInBatches(checkouts, async (checkout) => {
    const operation = await operationHolding(checkout, target);
    if (operation) throw busy(await checkoutPath(repo, checkout.gitDir), target, operation);
  });

  const [checkout, ...others] = checkouts.filter(({ ref }) => ref === branchRef(target));
  if (checkout === undefined) return null;
  if (others.length > 0) {
    const all = [checkout, ...others];
    const paths = await Promise.all(all.map(({ gitDir }) => checkoutPath(repo, gitDir)));
    throw new Refusal(
      'target_checked_out_twice',
      `${target} is checked out in more than one place: ${paths.join(', ')}.`,
      { next: 'Switch all but one to another branch.', command: 'git worktree list' },
    );
  }

  const opened = await openCheckout(repo, checkout);
  // A task's worktree is rebuilt from its branch, but the user's may be on a drive that is away.
  if (opened !== null || checkout.isTask) return opened;
  const path = await checkoutPath(repo, checkout.gitDir);
  throw new Refusal('checkout_missing', `${target} is checked out in ${path}, which is missing.`, {
    next: 'Bring that folder back, or have git forget it if it is gone for good.',
    command: 'git worktree prune',
  });
}

/** Null if its folder is gone. */
export async function openCheckout(
  repo: Repository,
  { gitDir, isTask }: Checkout,
): Promise<OpenCheckout | null> {
  const path = await checkoutPath(repo, gitDir);
  if ((await entryAt(isTask ? path : join(path, '.git'))) === null) return null;
  const git = isTask
    ? (await openUntrustedTree(repo, { gitDir, path, filterRoot: repo.root })).git
    : (await repo.git()).with({ cwd: path, env: { GIT_DIR: gitDir, GIT_WORK_TREE: path } });
  return { gitDir, path, git: git.with({ config: DURABLE }) };
}

export async function requireIdle(
  repo: Repository,
  { gitDir, path, git }: OpenCheckout,
  target: BranchName,
): Promise<void> {
  const names = await namesIn(gitDir);
  if ((await repo.settings()).usesReftable) {
    for (const name of ['CHERRY_PICK_HEAD', 'REVERT_HEAD']) {
      const found = await git.text(['rev-parse', '--verify', '--quiet', name], { expect: [0, 1] });
      if (found !== '') names.push(name);
    }
  }
  const operation = Object.entries(OPERATION_FILES).find(([file]) => names.includes(file))?.[1];
  if (operation !== undefined) throw busy(path, target, operation);
}

function busy(path: string, target: BranchName, operation: string): Refusal {
  return new Refusal(
    'checkout_busy',
    `A git ${operation} that involves ${target} is in progress in ${path}.`,
    {
      next: `Finish or abort the ${operation}, then try again.`,
      command: `git -C ${shellQuote(path)} status`,
    },
  );
}
