import { readFile } from 'node:fs/promises';
import type { CommitId } from '../../shared/ids';
import { entryInside, mapInBatches, unlessMissing } from '../git/disk';
import { joinNul, splitNul, type RawPath } from '../git/raw-path';
import type { Git } from '../git/run-git';
import { includedPaths } from './include';
import { submodulesIn, type Nested } from './nested';
import { BOUNDED, indexFile, withScratchIndex, type Worktree } from './worktree';

/** How a worktree differs from its HEAD. Ignored and included files are not changes. */
export interface Changes {
  /** New or edited files and links. */
  files: RawPath[];
  removed: RawPath[];
  /** Repositories inside the worktree: new ones, and submodules whose HEAD has moved. */
  repositories: RawPath[];
  /** What git cannot store: a pipe in place of a file, or a name that it forbids. */
  unstorable: RawPath[];
}

export interface Scan {
  changes: Changes;
  submodules: Nested[];
  /** Git on a private index that matches HEAD, for staging into. */
  git: Git;
  index: string;
}

/** Mode 160000 as an index stores it, and the extensions of a split and of a sparse index. */
const INDEX_SIGNS = [Buffer.from([0, 0, 0xe0, 0]), Buffer.from('link\0'), Buffer.from('sdir\0')];

/** Other spellings of `.git`, which git refuses so that no checkout can be tricked. */
const FORBIDDEN_NAME = /(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)/i;

/**
 * What is staged is disregarded: it is left from a crash or from an agent on the host, and only
 * the files count. With `against`, that commit takes the place of HEAD.
 */
export function scanWorktree<T>(
  worktree: Worktree,
  work: (scan: Scan) => Promise<T>,
  against?: CommitId,
): Promise<T> {
  const { site } = worktree;
  return withScratchIndex(site, indexFile(site), async (index) => {
    const git = worktree.git.withIndex(index);
    if (against !== undefined) await git.run(['read-tree', '--reset', against]);
    let [entries, submodules] = await Promise.all([status(git), submodulesOf(git, index)]);
    if (against !== undefined) {
      entries = entries.filter((entry) => entry[1] !== ' ');
    } else if (entries.some((entry) => !/^[ ?][^A]/.test(entry))) {
      await git.run(['read-tree', '--reset', (await headOf(worktree)) ?? '--empty']);
      [entries, submodules] = await Promise.all([status(git), submodulesOf(git, index)]);
    }
    return work({ changes: await classify(worktree, entries), submodules, git, index });
  });
}

/** Null if someone deleted the branch under the worktree. */
export async function headOf({ git }: Worktree): Promise<CommitId | null> {
  return (await git.text(['rev-parse', '--verify', '--quiet', 'HEAD'], { expect: [0, 1] })) || null;
}

/** Not `git add`, which runs git inside each nested repository, with that repository's config. */
export async function stage(
  git: Git,
  { files, removed }: Pick<Changes, 'files' | 'removed'>,
): Promise<void> {
  const update = async (flags: string[], paths: RawPath[]): Promise<void> => {
    if (paths.length === 0) return;
    const args = ['update-index', ...flags, '-z', '--stdin'];
    await git.run(args, { ...BOUNDED, input: joinNul(paths) });
  };
  await update(['--force-remove'], removed);
  await update(['--add', '--remove', '--replace'], files);
}

/** What is at a path now, without following any link on the way. */
export async function kindOf(root: string, path: RawPath): Promise<keyof Changes> {
  const entry = await entryInside(root, path);
  if (entry === null) return 'removed';
  if (FORBIDDEN_NAME.test(path)) return 'unstorable';
  if (entry.isDirectory()) {
    return (await entryInside(root, `${path}/.git`)) === null ? 'removed' : 'repositories';
  }
  if (entry.isSymbolicLink()) return /(^|\/)\.gitmodules$/i.test(path) ? 'unstorable' : 'files';
  return entry.isFile() ? 'files' : 'unstorable';
}

/** Spares a process when the index cannot hold a submodule: it is whole, and lacks their mode. */
async function submodulesOf(git: Git, index: string): Promise<Nested[]> {
  const bytes = await unlessMissing(readFile(index));
  const mayHold = bytes === null || INDEX_SIGNS.some((sign) => bytes.includes(sign));
  return mayHold ? submodulesIn(git) : [];
}

async function status(git: Git): Promise<string[]> {
  // With anything less than `dirty`, git would run inside each submodule.
  const flags = ['--ignore-submodules=dirty', '--untracked-files=all', '--no-renames'];
  return splitNul((await git.run(['status', '--porcelain', '-z', ...flags], BOUNDED)).stdout);
}

async function classify({ site }: Worktree, entries: string[]): Promise<Changes> {
  const included = new Set(await includedPaths(site));
  const listed = entries
    .filter((entry) => !(entry.startsWith('??') && included.has(entry.slice(3))))
    .map((entry) => entry.slice(3).replace(/\/$/, ''));
  const paths = [...new Set(listed)];
  const kinds = await mapInBatches(paths, (path) => kindOf(site.path, path));

  const changes: Changes = { files: [], removed: [], repositories: [], unstorable: [] };
  paths.forEach((path, index) => changes[kinds[index] ?? 'unstorable'].push(path));
  return changes;
}
