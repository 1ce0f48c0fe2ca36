import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { branchRef } from '../git/branch-name';
import { currentRef } from '../git/checkouts';
import { entryInside } from '../git/disk';
import { publish, recoverPublish } from '../git/publish';
import { obstacleRefusal } from '../git/publishing/obstacles';
import { toRepoPath, type RawPath } from '../git/raw-path';
import { SUBMODULE_MODE, treeChanges } from '../git/tree-changes';
import { isIntact, markDisposable, removeFolder } from './folder';
import { editsInside, submodulesIn } from './nested';
import type { Site } from './site';
import { hasNewHistory } from './snapshot';
import { fillSubmodules } from './submodules';
import { openWorktree, type Worktree } from './worktree';

/** Move the task's branch from one commit to a descendant of it. */
export interface Advance {
  from: CommitId;
  to: CommitId;
}

/**
 * Moves the branch and its files as an accept moves the user's checkout: uncommitted work stays as
 * it is, and work that is in the way is refused as `checkout_dirty`.
 */
export async function advanceWorktree(
  site: Site,
  advance: Advance,
  progress: ReportProgress,
): Promise<'published' | 'target_moved'> {
  const intent = { ...advance, target: site.branch };
  if (!(await isIntact(site))) {
    // What is left of it would pass for deleted files. The next turn rebuilds it from the branch.
    await markDisposable(site);
    await removeFolder(site.path);
    return publish(site.repo, intent);
  }

  const worktree = await openWorktree(site);
  await requireOnBranch(site);
  const changes = await treeChanges(worktree.git, advance.from, advance.to);
  const repinned = changes
    .filter(({ oldMode, newMode }) => [oldMode, newMode].includes(SUBMODULE_MODE))
    .map(({ path }) => path);
  if (repinned.length === 0) return publish(site.repo, intent);

  // A submodule left at its old commit would take the change back with the agent's next commit.
  await emptySubmodules(worktree, new Set(repinned));
  const outcome = await publish(site.repo, intent).catch(async (error: unknown) => {
    if (error instanceof Refusal) await fillSubmodules(worktree, progress);
    throw error;
  });
  await fillSubmodules(worktree, progress);
  return outcome;
}

/** Finishes or undoes an advance that was cut short, and says which. Repeatable. */
export async function recoverAdvance(
  site: Site,
  advance: Advance,
  progress: ReportProgress,
): Promise<'landed' | 'not_landed'> {
  const outcome = await recoverPublish(site.repo, { ...advance, target: site.branch });
  if (await isIntact(site)) await fillSubmodules(await openWorktree(site), progress);
  return outcome;
}

async function requireOnBranch({ repo, gitDir, branch, path }: Site): Promise<void> {
  if ((await currentRef(repo, gitDir)) === branchRef(branch)) return;
  throw new Refusal('worktree_off_branch', `${path} is not on its branch, ${branch}.`, {
    next: 'Finish or abort any rebase there, and switch back to that branch.',
    command: `git -C ${shellQuote(path)} -c core.hooksPath=/dev/null switch ${shellQuote(branch)}`,
  });
}

async function emptySubmodules(worktree: Worktree, paths: Set<RawPath>): Promise<void> {
  const { site, git } = worktree;
  const submodules = (await submodulesIn(git)).filter(({ path }) => paths.has(path));
  const work = await editsInside(worktree, submodules);
  for (const submodule of submodules) {
    if (await hasNewHistory(worktree, submodule)) work.push(submodule.path);
  }
  if (work.length > 0) throw obstacleRefusal({ gitDir: site.gitDir, path: site.path, git }, work);

  for (const { path } of submodules) {
    if ((await entryInside(site.path, path))?.isDirectory() !== true) continue;
    const folder = join(site.path, toRepoPath(path));
    await removeFolder(folder);
    await mkdir(folder);
  }
}
