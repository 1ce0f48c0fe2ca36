import { readdir } from 'node:fs/promises';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import { blockingParent, entryAt, mapInBatches } from '../disk';
import { onDisk, parentsOf, splitNul, toRepoPath, type RawPath } from '../raw-path';
import { ABSENT_MODE, SUBMODULE_MODE, type TreeChange } from '../tree-changes';
import type { OpenCheckout } from './target-checkout';

/**
 * The user's work that `read-tree` would destroy without complaint: ignored files, deletions,
 * a submodule's files, and staged files where the change needs a folder, or the reverse.
 */
export async function findObstacles(
  checkout: OpenCheckout,
  { changes, staged }: { changes: TreeChange[]; staged: TreeChange[] },
): Promise<RawPath[]> {
  const missing: RawPath[] = [];
  const occupants = await mapInBatches(changes, async (change): Promise<RawPath[]> => {
    const { path, oldMode, newMode } = change;
    if (isRemoval(change)) return [];
    const parent = await blockingParent(checkout.path, path);
    if (parent !== null) return [parent];
    const entry = await entryAt(onDisk(checkout.path, path));
    if (entry === null) {
      if (oldMode !== ABSENT_MODE && oldMode !== SUBMODULE_MODE) missing.push(path);
      return [];
    }
    if (!entry.isDirectory()) return oldMode === ABSENT_MODE ? [path] : [];
    // Git leaves a submodule's folder as it is.
    return newMode === SUBMODULE_MODE ? [] : filesUnder(checkout.path, path);
  });

  const sparse = missing.length > 0 ? await pathsOutsideSparseCheckout(checkout) : new Set();
  return [
    ...overlapping(staged, changes),
    ...(await staying(checkout.path, occupants.flat(), changes)),
    ...missing.filter((path) => !sparse.has(path)),
  ];
}

export async function pathsOutsideSparseCheckout({ git }: OpenCheckout): Promise<Set<RawPath>> {
  const entries = splitNul((await git.run(['ls-files', '-t', '-z'])).stdout);
  return new Set(entries.filter((entry) => entry.startsWith('S ')).map((entry) => entry.slice(2)));
}

export function obstacleRefusal(checkout: OpenCheckout, paths: readonly RawPath[]): Refusal {
  const files = [...new Set(paths)].sort().map(toRepoPath);
  return new Refusal(
    'checkout_dirty',
    `Accepting would overwrite uncommitted work in ${checkout.path}: ${someNames(files)}.`,
    {
      next: 'Commit, stash or move those files, then accept again.',
      command: `git -C ${shellQuote(checkout.path)} status --ignored`,
      files,
    },
  );
}

/** Those of the paths that the change does not remove. On some disks a file has several spellings. */
async function staying(root: string, paths: RawPath[], changes: TreeChange[]): Promise<RawPath[]> {
  const fold = (path: RawPath): string => toRepoPath(path).normalize().toLowerCase();
  const leaving = new Set(changes.filter(isRemoval).map(({ path }) => path));
  const spellings = new Map([...leaving].map((path) => [fold(path), path]));
  const found = await mapInBatches(paths, async (path) => {
    if (leaving.has(path)) return [];
    const twin = spellings.get(fold(path));
    if (twin === undefined) return [path];
    // Not core.ignoreCase, which goes along when a repository is copied to another kind of disk.
    const [one, other] = await Promise.all([path, twin].map((p) => entryAt(onDisk(root, p))));
    return one?.ino === other?.ino ? [] : [path];
  });
  return found.flat();
}

function isRemoval(change: TreeChange): boolean {
  return change.newMode === ABSENT_MODE;
}

function overlapping(staged: TreeChange[], changes: TreeChange[]): RawPath[] {
  const touched = new Set(changes.map(({ path }) => path));
  const folders = new Set(changes.flatMap(({ path }) => parentsOf(path)));
  return staged
    .map(({ path }) => path)
    .filter((path) => folders.has(path) || [path, ...parentsOf(path)].some((p) => touched.has(p)));
}

async function filesUnder(root: string, folder: RawPath): Promise<RawPath[]> {
  const found: RawPath[][] = [];
  for (const name of await readdir(onDisk(root, folder), { encoding: 'latin1' })) {
    const path = `${folder}/${name}`;
    const isFolder = name !== '.git' && (await entryAt(onDisk(root, path)))?.isDirectory();
    found.push(isFolder ? await filesUnder(root, path) : [path]);
  }
  return found.flat();
}
