import { rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import { entryAt, textAt } from '../git/disk';
import { deleteBranch } from './branch';
import { headOf } from './changes';
import { grantOwnerAccess, isIntact, markDisposable, removeFolder } from './folder';
import { readKept, updateKept, type Kept } from './kept-refs';
import { unregisterWorktree } from './registration';
import type { Site } from './site';
import { filesInSnapshot, snapshotDespiteFilters } from './snapshot';
import { openWorktree } from './worktree';

export interface Retired {
  head: CommitId | null;
  keptFiles: RepoPath[];
}

/** Nothing is removed until all of it is kept, so this can be repeated after a crash anywhere. */
export async function retireWorktree(site: Site): Promise<Retired> {
  if (!(await wasEverMade(site))) return { head: null, keptFiles: [] };
  const tip = await site.repo.branchTip(site.branch);
  const { head, uncommitted } = await keep(site, tip);
  await remove(site, tip);
  return { head, keptFiles: uncommitted === null ? [] : await filesInSnapshot(site, uncommitted) };
}

/** For a start that never launched. Unless its branch is as that start made it, all is kept. */
export async function discardWorktree(site: Site): Promise<void> {
  if (!(await wasEverMade(site))) return;
  const tip = await site.repo.branchTip(site.branch);
  if (tip === null || tip !== (await textAt(site.startRecord))) await keep(site, tip);
  await remove(site, tip);
}

/** If not, a branch with the task's name is the user's own, and must stay. */
async function wasEverMade(site: Site): Promise<boolean> {
  const traces = await Promise.all([site.state, site.gitDir, site.path].map(entryAt));
  return traces.some((trace) => trace !== null) || (await readKept(site)).head !== null;
}

async function keep(site: Site, tip: CommitId | null): Promise<Kept> {
  const head = tip === null ? {} : { head: tip };
  if (!(await isIntact(site))) return updateKept(site, head);

  // Git passes over a folder that it cannot read with only a warning.
  await grantOwnerAccess(site.path);
  const worktree = await openWorktree(site);
  const parent = await headOf(worktree);
  const uncommitted = await snapshotDespiteFilters(worktree, parent);
  // An agent on the host can commit on a detached HEAD.
  const offBranch = parent === null || parent === tip ? [] : [parent];
  return updateKept(site, { ...head, uncommitted }, offBranch);
}

async function remove(site: Site, tip: CommitId | null): Promise<void> {
  await markDisposable(site);
  await removeFolder(site.path);
  await unregisterWorktree(site);
  if (tip !== null) await deleteBranch(site, tip);
  await removeFolder(site.state);
  await rmdir(dirname(site.state)).catch(() => {
    // The task has other files there.
  });
}
