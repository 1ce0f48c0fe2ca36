import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import { entryInside, mapInBatches, removeEmptyFolders, replaceFile, textAt } from '../git/disk';
import { downloadChange } from '../git/partial-clone';
import { findObstacles, obstacleRefusal } from '../git/publishing/obstacles';
import {
  joinNul,
  onDisk,
  parentsOf,
  type RawPath,
  splitNul,
  toRawPath,
  toRepoPath,
} from '../git/raw-path';
import { SUBMODULE_MODE, type TreeChange, treeChanges } from '../git/tree-changes';
import { headOf, scanWorktree } from './changes';
import { removeFolder } from './folder';
import { keptRef, updateKept } from './kept-refs';
import { editsInside } from './nested';
import { requireOnBranch } from './on-branch';
import type { Site } from './site';
import { hasNewHistory, snapshotDespiteFilters } from './snapshot';
import { fillSubmodules } from './submodules';
import { allPaths, sortedPaths } from './uncommitted';
import { BOUNDED, indexFile, withScratchIndex, type Worktree } from './worktree';

/** A merge with conflicts. The branch stays at `from` while the files and the index hold `to`. */
export interface OpenMerge {
  from: CommitId;
  tip: CommitId;
  /** The commit that holds the conflict markers. */
  to: CommitId;
  conflicts: readonly RepoPath[];
}

/** `partly` is what a crash leaves, while the files were being written or put back. */
export async function mergeState(
  site: Site,
  { to }: OpenMerge,
): Promise<'absent' | 'partly' | 'written'> {
  const record = await textAt(site.mergeRecord);
  return record === `written ${to}` ? 'written' : record === `partly ${to}` ? 'partly' : 'absent';
}

/** The paths that belong to the merge, whatever has been made of them since. */
export async function pathsOfMerge(site: Site, merge: OpenMerge): Promise<RawPath[]> {
  const changes = await treeChanges(await site.repo.git(), merge.from, merge.to);
  return pathsOf(changes, merge);
}

/** Refuses work that the merge would overwrite as `checkout_dirty`, and gives the other work. */
export async function requireRoom(worktree: Worktree, merge: OpenMerge): Promise<RepoPath[]> {
  const { site } = worktree;
  if ((await requireOnBranch(worktree)) !== merge.from) {
    throw new Refusal('target_busy', `${site.branch} moved while it was being synced.`, {
      next: 'Sync it again.',
    });
  }
  return scanWorktree(worktree, async ({ git, changes: uncommitted, submodules }) => {
    const checkout = { gitDir: site.gitDir, path: site.path, git };
    const changes = await treeChanges(git, merge.from, merge.to);
    const touched = new Set(pathsOf(changes, merge));
    const work = [...allPaths(uncommitted), ...(await editsInside(worktree, submodules))];
    const inTheWay = [
      ...(await findObstacles(checkout, { changes, staged: [] })),
      ...work.filter((path) => [path, ...parentsOf(path)].some((each) => touched.has(each))),
    ];
    for (const submodule of submodules.filter(({ path }) => touched.has(path))) {
      if (await hasNewHistory(worktree, submodule)) inTheWay.push(submodule.path);
    }
    if (inTheWay.length > 0) throw obstacleRefusal(checkout, inTheWay);
    return sortedPaths(work);
  });
}

/** Writes the merge's files, unless they are there. Repeatable, and loses nothing. */
export async function writeMerge(
  worktree: Worktree,
  merge: OpenMerge,
  progress: ReportProgress,
): Promise<void> {
  const { site } = worktree;
  const state = await mergeState(site, merge);
  if (state === 'written') return;
  if (state === 'absent') await requireRoom(worktree, merge);
  else await keepFiles(worktree);
  await downloadChange(site.repo, merge);
  await place(worktree, merge, merge.to, progress);
  await replaceFile(site.mergeRecord, `written ${merge.to}`);
}

/** Puts the merge's paths back to HEAD. Gives the ref that keeps them as they were. Repeatable. */
export async function undoMerge(
  worktree: Worktree,
  merge: OpenMerge,
  progress: ReportProgress,
): Promise<string | null> {
  const { site } = worktree;
  if ((await mergeState(site, merge)) === 'absent') return null;
  const kept = await keepFiles(worktree);
  await place(worktree, merge, (await headOf(worktree)) ?? merge.from, progress);
  await rm(site.mergeRecord);
  return kept;
}

function pathsOf(changes: TreeChange[], { conflicts }: OpenMerge): RawPath[] {
  // A conflict that has no markers leaves the task's version in place, so it is not a change.
  return [...new Set([...changes.map(({ path }) => path), ...conflicts.map(toRawPath)])];
}

async function keepFiles(worktree: Worktree): Promise<string | null> {
  const snapshot = await snapshotDespiteFilters(worktree, await headOf(worktree));
  if (snapshot === null) return null;
  await updateKept(worktree.site, {}, [snapshot]);
  return keptRef(worktree.site, `earlier/${snapshot}`);
}

/** Makes the merge's paths, and the index, what they are in `commit`. */
async function place(
  worktree: Worktree,
  merge: OpenMerge,
  commit: CommitId,
  progress: ReportProgress,
): Promise<void> {
  const { site } = worktree;
  await replaceFile(site.mergeRecord, `partly ${merge.to}`);
  const changes = await treeChanges(worktree.git, merge.from, merge.to);
  const paths = pathsOf(changes, merge);
  const submodules = new Set(
    changes.filter((c) => [c.oldMode, c.newMode].includes(SUBMODULE_MODE)).map(({ path }) => path),
  );
  await mapInBatches(paths, async (path) => {
    const entry = await entryInside(site.path, path);
    if (entry?.isDirectory() === false) await rm(onDisk(site.path, path), { force: true });
    else if (entry && submodules.has(path)) await removeFolder(join(site.path, toRepoPath(path)));
  });
  await removeEmptyFolders(site.path, paths);

  await withScratchIndex(site, indexFile(site), async (index) => {
    const git = worktree.git.withIndex(index);
    await git.run(['read-tree', '--reset', commit]);
    const tracked = new Set(splitNul((await git.run(['ls-files', '-z'])).stdout));
    await git.run(
      ['checkout-index', '--force', '--index', '--ignore-skip-worktree-bits', '-z', '--stdin'],
      { ...BOUNDED, input: joinNul(paths.filter((path) => tracked.has(path))) },
    );
    await rename(index, indexFile(site));
  });
  if (submodules.size > 0) await fillSubmodules(worktree, progress);
}
