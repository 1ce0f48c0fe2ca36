import { rename, rm } from 'node:fs/promises';
import type { CommitId, RepoPath } from '../../shared/ids';
import { mapInBatches, removeEmptyFolders } from '../git/disk';
import { DURABLE } from '../git/environment';
import { LAZY_IDENTITY } from '../git/identity';
import { findObstacles, obstacleRefusal } from '../git/publishing/obstacles';
import { joinNul, onDisk, splitNul, toRepoPath, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { treeChanges } from '../git/tree-changes';
import type { Advance } from './advance';
import { kindOf, type Scan, scanWorktree, stage } from './changes';
import { updateKept } from './kept-refs';
import { requireOnBranch } from './on-branch';
import type { Site } from './site';
import { BOUNDED, indexFile, withScratchIndex, type Worktree } from './worktree';

/** Make `paths` on top of `head` what they are in `base`, where they may be absent. */
export interface RestoreRequest {
  base: CommitId;
  head: CommitId;
  paths: readonly RepoPath[];
}

export interface RestorePlan extends Advance {
  /** A commit under `refs/lazy/` with the uncommitted work that was in the way. */
  kept: CommitId | null;
}

/**
 * Builds the commit, and clears its way in the worktree. Other uncommitted work stays as it is.
 * `onPlanned` is called before any file changes.
 */
export async function prepareRestore(
  original: Worktree,
  request: RestoreRequest,
  onPlanned: (plan: RestorePlan) => void,
): Promise<Advance> {
  const { site } = original;
  const worktree = { ...original, git: original.git.with({ env: LAZY_IDENTITY, config: DURABLE }) };
  const from = request.head;
  // The advance reports a branch that has moved, and nothing may be cleared for it.
  const isCurrent = (await requireOnBranch(worktree)) === from;
  const to = await buildCommit(site, request);
  if (!isCurrent) return { from, to };

  await scanWorktree(worktree, async (scan) => {
    const { files, removed } = await workInTheWay(worktree, scan, { from, to });
    const kept = files.length === 0 ? null : await keep(site, scan, from, files);
    onPlanned({ from, to, kept });
    await putBack(site, scan.git, files, removed);
    await rename(scan.index, indexFile(site));
  });
  return { from, to };
}

async function buildCommit(site: Site, { base, head, paths }: RestoreRequest): Promise<CommitId> {
  const repoGit = (await site.repo.git()).with({ env: LAZY_IDENTITY, config: DURABLE });
  const wanted = new Set(paths);
  // Names are taken from git, since one that is not UTF-8 is known here only roughly.
  const entries = (await treeChanges(repoGit, head, base))
    .filter(({ path }) => wanted.has(toRepoPath(path)))
    .map(({ newMode, newId, path }) => `${newMode} ${newId}\t${path}`);

  const tree = await withScratchIndex(site, null, async (index) => {
    const git = repoGit.withIndex(index).with({ config: { 'core.sparseCheckout': 'false' } });
    await git.run(['read-tree', head]);
    await git.run(['update-index', '-z', '--index-info'], { input: joinNul(entries) });
    return git.text(['write-tree']);
  });
  const list = paths.map((path) => JSON.stringify(path)).join('\n');
  return repoGit.text(['commit-tree', '--no-gpg-sign', '-p', head, tree], {
    input: `Restore protected files\n\nThe reviewer rejected the changes to:\n${list}\n`,
  });
}

async function workInTheWay(
  { site }: Worktree,
  { git, changes: uncommitted }: Scan,
  { from, to }: Advance,
): Promise<{ files: RawPath[]; removed: RawPath[] }> {
  const checkout = { gitDir: site.gitDir, path: site.path, git };
  const changes = await treeChanges(git, from, to);
  const touched = new Set(changes.map(({ path }) => path));
  const paths = [
    ...new Set([
      ...(await findObstacles(checkout, { changes, staged: [] })),
      ...[...uncommitted.files, ...uncommitted.removed].filter((path) => touched.has(path)),
    ]),
  ];
  const kinds = await mapInBatches(paths, (path) => kindOf(site.path, path));
  const unkeepable = paths.filter((_, i) => kinds[i] !== 'files' && kinds[i] !== 'removed');
  if (unkeepable.length > 0) throw obstacleRefusal(checkout, unkeepable);
  return {
    files: paths.filter((_, i) => kinds[i] === 'files'),
    removed: paths.filter((_, i) => kinds[i] === 'removed'),
  };
}

async function keep(site: Site, scan: Scan, head: CommitId, files: RawPath[]): Promise<CommitId> {
  const commit = await withScratchIndex(site, scan.index, async (index) => {
    const git = scan.git.withIndex(index);
    await stage(git, { files, removed: [] });
    const tree = await git.text(['write-tree']);
    return git.text(['commit-tree', '--no-gpg-sign', '-p', head, tree], {
      input: 'Keep uncommitted files that were in the way of a restore\n',
    });
  });
  await updateKept(site, {}, [commit]);
  return commit;
}

/** Makes these paths what the index, which matches HEAD, says that they are. */
async function putBack(site: Site, git: Git, files: RawPath[], removed: RawPath[]): Promise<void> {
  if (files.length + removed.length === 0) return;
  await mapInBatches(files, (path) => rm(onDisk(site.path, path)));
  await removeEmptyFolders(site.path, [...files, ...removed]);
  const tracked = new Set(splitNul((await git.run(['ls-files', '-z'])).stdout));
  const wanted = [...files, ...removed].filter((path) => tracked.has(path));
  // Not forced: git exits 1 for a path that something still occupies, and the advance names it.
  await git.run(['checkout-index', '--index', '--quiet', '-z', '--stdin'], {
    ...BOUNDED,
    input: joinNul(wanted),
    expect: [0, 1, 128],
  });
}
