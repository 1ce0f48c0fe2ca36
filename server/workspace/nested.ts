import { realpath, rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { someNames } from '../../shared/some-names';
import { entryAt, entryInside, namesIn, textAt, unlessMissing } from '../git/disk';
import { splitNul, toRawPath, toRepoPath, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { SUBMODULE_MODE } from '../git/tree-changes';
import { BOUNDED, withScratchIndex, type Worktree } from './worktree';

/** A repository inside the worktree. `pinned` is null unless it is a submodule. */
export interface Nested {
  path: RawPath;
  pinned: CommitId | null;
}

export interface NestedListing {
  /** From the nested repository's own root: its tracked files, and others that are not ignored. */
  files: RawPath[];
  /** Those that differ from the pinned commit. */
  edited: RawPath[];
  /** From the worktree's root. */
  submodules: Nested[];
}

/** The submodules in an index, with `prefix` before each path. */
export async function submodulesIn(git: Git, prefix = ''): Promise<Nested[]> {
  const { stdout } = await git.run(['ls-files', '--stage', '-z']);
  const entry = new RegExp(`(?:^|\\0)${SUBMODULE_MODE} (\\w+) \\d\\t([^\\0]+)`, 'g');
  return [...stdout.toString('latin1').matchAll(entry)].map(([, pinned = '', path = '']) => ({
    path: prefix + path,
    pinned,
  }));
}

/** Every edited file in the submodules and in theirs, from the worktree's root. */
export async function editsInside(worktree: Worktree, submodules: Nested[]): Promise<RawPath[]> {
  const edits: RawPath[][] = [];
  for (const submodule of submodules) {
    const listing = await listNested(worktree, submodule);
    edits.push(listing.edited.map((file) => `${submodule.path}/${file}`));
    edits.push(await editsInside(worktree, listing.submodules));
  }
  return edits.flat();
}

/** Looks at the files through the task's git dir, so the repository's own config is never used. */
export async function listNested(worktree: Worktree, nested: Nested): Promise<NestedListing> {
  const { site } = worktree;
  const { path, pinned } = nested;
  const inside = await gitInside(worktree, path);
  if (inside === null) return { files: [], edited: [], submodules: [] };

  const cache = site.submoduleRecord(path, 'index');
  return withScratchIndex(site, pinned === null ? null : cache, async (index) => {
    const git = inside.withIndex(index).with({ env: await objectsOf(worktree, inside.cwd) });
    if (pinned !== null) {
      // If the commit is gone from it, the last known index is the best there is to go by.
      await git.run(['read-tree', '--reset', pinned], { ...BOUNDED, expect: [0, 128] });
      await git.run(['update-index', '-q', '--ignore-submodules', '--refresh'], BOUNDED);
    }
    const list = async (...flags: string[]): Promise<RawPath[]> => {
      const { stdout } = await git.run(['ls-files', '-z', '--exclude-standard', ...flags], BOUNDED);
      return splitNul(stdout).map((file) => file.replace(/\/$/, ''));
    };
    const [tracked, edited, submodules] = await Promise.all([
      list('--cached'),
      list('--modified', '--others'),
      submodulesIn(git, `${path}/`),
    ]);
    if (pinned !== null) await unlessMissing(rename(index, cache));
    return { files: [...new Set([...tracked, ...edited])], edited, submodules };
  });
}

/** The task's git with a folder of the worktree as its root. Null unless it has something in it. */
export async function gitInside({ site, git }: Worktree, path: RawPath): Promise<Git | null> {
  if ((await entryInside(site.path, path))?.isDirectory() !== true) return null;
  const name = toRepoPath(path);
  if (toRawPath(name) !== path) {
    throw new Refusal(
      'worktree_unreadable',
      `The name of the repository at ${someNames([name])} in ${site.path} is not valid UTF-8.`,
      { next: 'Rename that folder, then try again.', files: [name] },
    );
  }
  const folder = join(site.path, name);
  if ((await namesIn(folder)).length === 0) return null;
  return git.with({
    cwd: folder,
    env: { GIT_WORK_TREE: folder },
    config: { 'core.sparseCheckout': 'false' },
  });
}

/** Lends git a nested repository's objects, unless the way to them leads somewhere else. */
async function objectsOf({ site }: Worktree, folder: string): Promise<Record<string, string>> {
  const dotGit = join(folder, '.git');
  const entry = await entryAt(dotGit);
  // On the host, `git submodule update` leaves a file that points into the task's git dir.
  const link = entry?.isFile() && entry.size < 4096 ? await textAt(dotGit) : null;
  const gitDir = link === null ? dotGit : resolve(folder, link.slice('gitdir:'.length).trim());
  const objects = await realpath(join(gitDir, 'objects')).catch(() => {
    // Whatever is wrong with it, there are no objects to lend.
    return '';
  });
  const homes = await Promise.all([realpath(site.path), realpath(site.gitDir)]);
  if (!homes.some((home) => objects.startsWith(`${home}/`))) return {};
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, '\\$&')}"` };
}
