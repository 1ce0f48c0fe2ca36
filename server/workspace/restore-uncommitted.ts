import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { someNames } from '../../shared/some-names';
import { blockingParent, entryInside, mapInBatches, removeEmptyFolders } from '../git/disk';
import { mergeOnBase } from '../git/merge-trees';
import { joinNul, onDisk, toRepoPath, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { ABSENT_MODE, treeChanges } from '../git/tree-changes';
import { KEPT_HISTORY } from './snapshot';
import { withScratchIndex, type Worktree } from './worktree';

/** Puts a snapshot's changes into a fresh worktree that is at `head`, leaving them uncommitted. */
export async function restoreUncommitted(
  worktree: Worktree,
  { snapshot, head }: { snapshot: CommitId; head: CommitId },
  progress: ReportProgress,
): Promise<void> {
  const { site } = worktree;
  const base = (await site.repo.resolve(`${snapshot}^`)) ?? head;
  const { tree, conflicts } = await mergeOnBase(site.repo, { base, ours: head, theirs: snapshot });
  const git = worktree.git.with({ config: { 'core.sparseCheckout': 'false' } });
  const changes = await treeChanges(git, head, tree);
  const removed = changes.filter((c) => c.newMode === ABSENT_MODE).map(({ path }) => path);
  const written = changes.filter((c) => c.newMode !== ABSENT_MODE).map(({ path }) => path);

  await removePaths(site.path, removed);
  const files = written.filter((path) => repositoryKeptIn(path) === null);
  await checkOut(worktree, git, tree, files);
  for (const repository of new Set(written.flatMap((path) => repositoryKeptIn(path) ?? []))) {
    await restoreHistory(worktree, git, tree, repository);
  }

  const conflict = `They conflict with the branch as it is now in ${someNames(conflicts)}.`;
  const message = 'Put back the files that were uncommitted when the task ended.';
  progress({ kind: 'notice', message: conflicts.length > 0 ? `${message} ${conflict}` : message });
}

/** The nested repository whose history a path is part of, if any. */
function repositoryKeptIn(path: RawPath): RawPath | null {
  const index = path.indexOf(`/${KEPT_HISTORY}/`);
  return index === -1 ? null : path.slice(0, index);
}

async function removePaths(root: string, paths: RawPath[]): Promise<void> {
  await mapInBatches(paths, async (path) => {
    if ((await entryInside(root, path)) !== null) await rm(onDisk(root, path), { recursive: true });
  });
  await removeEmptyFolders(root, paths);
}

async function restoreHistory(
  worktree: Worktree,
  git: Git,
  tree: string,
  repository: RawPath,
): Promise<void> {
  const { site } = worktree;
  const dotGit = `${toRepoPath(repository)}/.git`;
  if ((await blockingParent(site.path, `${repository}/.git/refs`)) !== null) return;
  const folder = join(site.path, dotGit);
  await rm(folder, { recursive: true, force: true });
  // Git needs these even when they are empty, and a tree cannot hold an empty folder.
  await mkdir(join(folder, 'refs'), { recursive: true });
  await mkdir(join(folder, 'objects'));
  const inside = git.with({
    cwd: folder,
    env: { GIT_WORK_TREE: folder },
    config: { 'core.autocrlf': 'false' },
  });
  await checkOut(worktree, inside, `${tree}:${toRepoPath(repository)}/${KEPT_HISTORY}`, 'all');
}

function checkOut(
  { site }: Worktree,
  git: Git,
  tree: string,
  paths: RawPath[] | 'all',
): Promise<void> {
  return withScratchIndex(site, null, async (index) => {
    const scratch = git.withIndex(index);
    await scratch.run(['read-tree', tree]);
    if (paths === 'all') await scratch.run(['checkout-index', '--force', '--all']);
    else
      await scratch.run(['checkout-index', '--force', '-z', '--stdin'], { input: joinNul(paths) });
  });
}
