import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BranchName } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { branchRef } from '../branch-name';
import { checkoutPath, listCheckouts, operationHolding, type Checkout } from '../checkouts';
import { entryAt, mapInBatches, namesIn, textAt, unlessMissing } from '../disk';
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

const WAIT_FOR_SWITCH_MS = 2000;
const POLL_MS = 100;

/** The one checkout whose files must follow the target, if any. Refuses if that is not safe. */
export async function findTargetCheckout(
  repo: Repository,
  target: BranchName,
): Promise<OpenCheckout | null> {
  const checkouts = await listAfterSwitches(repo, target);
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
  const isLocked = (await entryAt(join(checkout.gitDir, 'locked'))) !== null;
  throw new Refusal(
    'checkout_missing',
    `${target} is checked out in ${path}, which is missing or no longer that checkout.`,
    {
      next: 'Bring that folder back. If it has moved, run "git worktree repair" in its new place. If it is gone for good, have git forget it.',
      command: `${isLocked ? `git worktree unlock ${shellQuote(path)} && ` : ''}git worktree prune`,
    },
  );
}

/** A `git switch` to the target writes the files first and HEAD last, so it is given time to end. */
async function listAfterSwitches(repo: Repository, target: BranchName): Promise<Checkout[]> {
  const started = performance.now();
  let wasQuiet = true;
  for (;;) {
    const checkouts = await listCheckouts(repo);
    if (checkouts.some(({ ref }) => ref === branchRef(target))) return checkouts;
    const theirs = checkouts.filter(({ isTask }) => !isTask);
    const locks = await mapInBatches(theirs, ({ gitDir }) => entryAt(join(gitDir, 'index.lock')));
    const isQuiet = locks.every((lock) => lock === null);
    // Git lets go of the index a moment before it writes HEAD.
    if (isQuiet && wasQuiet) return checkouts;
    if (performance.now() - started > WAIT_FOR_SWITCH_MS) return checkouts;
    wasQuiet = isQuiet;
    await sleep(POLL_MS);
  }
}

/** Null if its folder is gone. */
export async function openCheckout(
  repo: Repository,
  { gitDir, isTask }: Checkout,
): Promise<OpenCheckout | null> {
  const path = await checkoutPath(repo, gitDir);
  // A task's `.git` file is never read, since its agent could have written it.
  if (isTask ? (await entryAt(path)) === null : !(await belongsTo(path, gitDir))) return null;
  const git = isTask
    ? (await openUntrustedTree(repo, { gitDir, path, filterRoot: repo.root })).git
    : (await repo.git()).with({ cwd: path, env: { GIT_DIR: gitDir, GIT_WORK_TREE: path } });
  return { gitDir, path, git: git.with({ config: DURABLE }) };
}

/** The folder that git has on record may hold another repository by now. */
async function belongsTo(path: string, gitDir: string): Promise<boolean> {
  const dotGit = join(path, '.git');
  if (dotGit === gitDir) return true;
  const pointer = (await entryAt(dotGit))?.isFile() ? await textAt(dotGit) : null;
  const named = pointer === null ? dotGit : resolve(path, pointer.slice('gitdir:'.length).trim());
  return (await unlessMissing(realpath(named))) === (await realpath(gitDir));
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
