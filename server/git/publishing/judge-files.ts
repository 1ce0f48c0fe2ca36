import { createReadStream, type Stats } from 'node:fs';
import { mkdir, readlink, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { entryInside, mapInBatches } from '../disk';
import { diskRefusal } from '../disk-faults';
import { joinNul, onDisk, toRepoPath, type RawPath } from '../raw-path';
import { GitError } from '../run-git';
import { ABSENT_MODE, type TreeChange } from '../tree-changes';
import { openUntrustedTree } from '../untrusted-tree';
import { holdsBlob, isStartOf } from './file-content';
import type { PublishIntent } from './intent';
import type { LockedCheckout } from './undo-files';

/** Who made a file what it is: nobody, an unfinished publish, or the user since. */
export type Verdict = 'untouched' | 'written' | 'edited';

/** Null where that takes a look at what git would have written. Needs no disk space. */
export async function judgeAtSight(
  { path: root, originals }: LockedCheckout,
  { path, oldId, newId }: TreeChange,
): Promise<Verdict | null> {
  const entry = await entryInside(root, path);
  if (entry === null || entry.isDirectory()) return 'untouched';
  if (await originals.isOriginal(path, entry)) return 'untouched';
  return oldId !== newId && (await holdsBlob(onDisk(root, path), entry, newId)) ? 'written' : null;
}

/** A file counts as written if it is the new version, or the beginning of either version. */
export async function judgeByComparing(
  checkout: LockedCheckout,
  { from, to }: Pick<PublishIntent, 'from' | 'to'>,
  changes: TreeChange[],
): Promise<Verdict[]> {
  if (changes.length === 0) return [];
  const { path: root, journal } = checkout;
  const pathsIn = (mode: 'oldMode' | 'newMode'): RawPath[] =>
    changes.filter((change) => change[mode] !== ABSENT_MODE).map(({ path }) => path);
  await rm(journal.scratch, { recursive: true, force: true });
  const oldVersion = await writeVersion(checkout, from, pathsIn('oldMode'));
  const newVersion = await writeVersion(checkout, to, pathsIn('newMode'));

  const verdicts = await mapInBatches(changes, async (change): Promise<Verdict> => {
    const { path, oldId, newId } = change;
    const entry = await entryInside(root, path);
    if (entry === null) return 'untouched';
    const toOld = await compare(root, path, entry, oldVersion);
    if (toOld === 'same') return 'untouched';
    if (toOld === 'prefix') return 'written';
    if ((await compare(root, path, entry, newVersion)) !== 'different') return 'written';
    // On a full disk there was no room for the versions.
    if (oldId !== newId && (await holdsBlob(onDisk(root, path), entry, oldId))) return 'untouched';
    return (await isStartOfNewBlob(checkout, change, entry)) ? 'written' : 'edited';
  });
  await rm(journal.scratch, { recursive: true, force: true });
  return verdicts;
}

async function compare(
  root: string,
  path: RawPath,
  entry: Stats,
  version: string,
): Promise<'same' | 'prefix' | 'different'> {
  const [actual, expected] = [onDisk(root, path), onDisk(version, path)];
  const other = await entryInside(version, path);
  if (entry.isSymbolicLink() && other?.isSymbolicLink()) {
    return (await readlink(actual)) === (await readlink(expected)) ? 'same' : 'different';
  }
  if (!entry.isFile() || !other?.isFile() || entry.size > other.size) return 'different';
  if (!(await isStartOf(actual, entry.size, createReadStream(expected)))) return 'different';
  const isSameMode = (entry.mode & 0o100) === (other.mode & 0o100);
  return entry.size === other.size && isSameMode ? 'same' : 'prefix';
}

async function isStartOfNewBlob(
  { git, path: root }: LockedCheckout,
  { path, newMode, newId }: TreeChange,
  entry: Stats,
): Promise<boolean> {
  if (!entry.isFile() || !newMode.startsWith('100')) return false;
  const content = git.stream(['cat-file', '--filters', `--path=${toRepoPath(path)}`, newId]);
  return isStartOf(onDisk(root, path), entry.size, content).catch((error: unknown) => {
    // A filter that fails now did not write that file either.
    if (error instanceof GitError) return false;
    throw error;
  });
}

/** Checks a commit's files out into a scratch folder, filters and line endings applied. */
async function writeVersion(
  { repo, gitDir, journal }: LockedCheckout,
  commit: string,
  paths: RawPath[],
): Promise<string> {
  const folder = join(journal.scratch, commit);
  if (paths.length === 0) return folder;
  try {
    await mkdir(folder, { recursive: true });
    const tree = await openUntrustedTree(repo, { gitDir, path: folder, filterRoot: repo.root });
    const git = tree.git.withIndex(`${folder}.index`).with({
      config: {
        'core.sparseCheckout': 'false',
        // The filter that stopped the publish must not stop the other files from being written.
        ...Object.fromEntries(
          tree.settings.namesIn('filter').map((name) => [`filter.${name}.required`, 'false']),
        ),
      },
    });
    await git.run(['read-tree', commit]);
    // A file that cannot be written here matches nothing, so the checkout's copy is kept.
    const { stderr } = await git.run(['checkout-index', '--force', '-z', '--stdin'], {
      input: joinNul(paths),
      expect: [0, 1, 128],
    });
    // A version that is cut short must not vouch for a file that is.
    if (stderr.includes('unable to write file')) await rm(folder, { recursive: true });
  } catch (error) {
    if (diskRefusal(error, folder)?.code !== 'disk_full') throw error;
  }
  return folder;
}
