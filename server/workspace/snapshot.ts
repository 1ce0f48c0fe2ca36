import type { CommitId, RepoPath } from '../../shared/ids';
import { mapInBatches } from '../git/disk';
import { DURABLE } from '../git/environment';
import { filterRefusal, filtersOff } from '../git/filters';
import { LAZY_IDENTITY } from '../git/identity';
import { splitNul, toRepoPath, type RawPath } from '../git/raw-path';
import { type Git, GitError } from '../git/run-git';
import { kindOf, scanWorktree, stage } from './changes';
import { editsInside, gitInside, listNested, type Nested } from './nested';
import type { Site } from './site';
import { hasOnlyCopiedHistory } from './submodules';
import { sortedPaths } from './uncommitted';
import { BOUNDED, withScratchIndex, type Worktree } from './worktree';

/** A tree cannot hold `.git`, so a nested repository's history is kept under this name. */
export const KEPT_HISTORY = '.lazy-kept-git';

/**
 * A commit on `parent` with everything uncommitted, or null if there is nothing. A nested
 * repository or a changed submodule is in it as plain files, its history included.
 */
export function snapshotUncommitted(
  original: Worktree,
  parent: CommitId | null,
): Promise<CommitId | null> {
  const config = { ...DURABLE, 'core.fsyncMethod': 'batch' };
  const worktree = { ...original, git: original.git.with({ env: LAZY_IDENTITY, config }) };

  return scanWorktree(worktree, async ({ changes, submodules, git }) => {
    const nested = new Map<RawPath, Nested>(
      changes.repositories.map((path) => [path, { path, pinned: null }]),
    );
    const paths = [...changes.files, ...changes.removed, ...changes.repositories];
    for (const submodule of submodules) {
      const edits = await editsInside(worktree, [submodule]);
      const hasHistory = await hasNewHistory(worktree, submodule);
      if (edits.length === 0 && !hasHistory && !nested.has(submodule.path)) continue;
      nested.set(submodule.path, submodule);
      paths.push(...(edits.length > 0 ? edits : [submodule.path]));
    }
    if (paths.length === 0) return null;

    await stage(git, { files: changes.files, removed: [...changes.removed, ...nested.keys()] });
    for (const repository of nested.values()) {
      await graft(git, repository.path, await nestedTree(worktree, repository));
    }
    const tree = await git.text(['write-tree']);
    const list = sortedPaths(paths).map((path) => JSON.stringify(path));
    const parents = parent === null ? [] : ['-p', parent];
    return git.text(['commit-tree', '--no-gpg-sign', ...parents, tree], {
      input: `Keep uncommitted files\n\n${list.join('\n')}\n`,
    });
  });
}

/** A broken filter must not make a task impossible to close, so the files are kept as they are. */
export async function snapshotDespiteFilters(
  worktree: Worktree,
  parent: CommitId | null,
): Promise<CommitId | null> {
  try {
    return await snapshotUncommitted(worktree, parent);
  } catch (error) {
    if (!(error instanceof GitError) || filterRefusal(error.stderr) === null) throw error;
    const git = worktree.git.with({ config: filtersOff(worktree.settings) });
    return snapshotUncommitted({ ...worktree, git }, parent);
  }
}

/** The paths that were uncommitted, which a snapshot lists in its message. */
export async function filesInSnapshot(site: Site, snapshot: CommitId): Promise<RepoPath[]> {
  const commit = await (await site.repo.git()).text(['cat-file', 'commit', snapshot]);
  const lines = commit.split('\n').filter((line) => line.startsWith('"'));
  return lines.map((line) => JSON.parse(line) as RepoPath);
}

/** Whether anything was committed in the submodule, or in one of its own, since it was filled. */
export async function hasNewHistory(worktree: Worktree, submodule: Nested): Promise<boolean> {
  if (!(await hasOnlyCopiedHistory(worktree.site, submodule.path))) return true;
  for (const inner of (await listNested(worktree, submodule)).submodules) {
    if (await hasNewHistory(worktree, inner)) return true;
  }
  return false;
}

async function nestedTree(worktree: Worktree, nested: Nested): Promise<string | null> {
  const git = await gitInside(worktree, nested.path);
  if (git === null) return null;
  const { files, submodules } = await listNested(worktree, nested);
  return folderTree(worktree, git, nested.path, { files, submodules });
}

async function historyTree(worktree: Worktree, repository: RawPath): Promise<string | null> {
  const folder = `${repository}/.git`;
  const git = (await gitInside(worktree, folder))?.with({ config: { 'core.autocrlf': 'false' } });
  if (git === undefined) return null;
  const { stdout } = await withScratchIndex(worktree.site, null, (index) =>
    git.withIndex(index).run(['ls-files', '--others', '-z'], BOUNDED),
  );
  const files = splitNul(stdout).map((file) => file.replace(/\/$/, ''));
  return folderTree(worktree, git, folder, { files, submodules: [] });
}

/** Starts from an empty index, so that every blob ends up in the project's own object store. */
function folderTree(
  worktree: Worktree,
  inside: Git,
  folder: RawPath,
  { files, submodules }: { files: RawPath[]; submodules: Nested[] },
): Promise<string> {
  return withScratchIndex(worktree.site, null, async (index) => {
    const git = inside.withIndex(index);
    const kinds = await mapInBatches(files, (file) => kindOf(git.cwd, file));
    await stage(git, { files: files.filter((_, i) => kinds[i] === 'files'), removed: [] });

    for (const [i, file] of files.entries()) {
      const path = `${folder}/${file}`;
      const submodule = submodules.find((candidate) => candidate.path === path);
      if (submodule === undefined && kinds[i] !== 'repositories') continue;
      await graft(git, file, await nestedTree(worktree, submodule ?? { path, pinned: null }));
    }
    await graft(git, KEPT_HISTORY, await historyTree(worktree, folder));
    return git.text(['write-tree']);
  });
}

async function graft(git: Git, folder: RawPath, tree: string | null): Promise<void> {
  if (tree !== null) await git.run(['read-tree', `--prefix=${toRepoPath(folder)}/`, tree]);
}
