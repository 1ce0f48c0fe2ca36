import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { mkdir, readlink, rename, rm, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import {
  blockingParent,
  copyIndex,
  entryAt,
  entryInside,
  mapInBatches,
  removeEmptyFolders,
  unlessMissing,
} from '../disk';
import { explainOutput } from '../explain-output';
import { joinNul, onDisk, toRepoPath, type RawPath } from '../raw-path';
import type { Repository } from '../repository';
import { ABSENT_MODE, indexChanges, treeChanges, type TreeChange } from '../tree-changes';
import { openUntrustedTree } from '../untrusted-tree';
import type { DetachedShell } from './detached-shell';
import type { PublishIntent } from './intent';
import type { Journal } from './journal';
import { pathsOutsideSparseCheckout } from './obstacles';
import type { OpenCheckout } from './target-checkout';

/** A checkout whose index lock is held. */
export interface LockedCheckout extends OpenCheckout {
  repo: Repository;
  shell: DetachedShell;
  journal: Journal;
}

/**
 * Takes back whatever an unfinished `read-tree -u` wrote, and gives the files that were left as
 * they are because the user has edited them since. Repeatable.
 */
export async function undoFiles(
  checkout: LockedCheckout,
  { from, to }: Pick<PublishIntent, 'from' | 'to'>,
): Promise<RawPath[]> {
  const { git, path: root, journal } = checkout;
  // What the user has staged since, after removing the lock by hand, is theirs.
  const staged = new Set((await indexChanges(git, from)).map(({ path }) => path));
  const changes = (await treeChanges(git, from, to)).filter(({ path }) => !staged.has(path));

  await rm(journal.scratch, { recursive: true, force: true });
  const oldPaths = changes.filter((c) => c.oldMode !== ABSENT_MODE).map(({ path }) => path);
  const newPaths = changes.filter((c) => c.newMode !== ABSENT_MODE).map(({ path }) => path);
  const versions = {
    old: await writeVersion(checkout, from, oldPaths),
    new: await writeVersion(checkout, to, newPaths),
  };

  const verdicts = await mapInBatches(changes, (change) => judge(root, change, versions));
  const judged = (verdict: Verdict): RawPath[] =>
    changes.filter((_, index) => verdicts[index] === verdict).map(({ path }) => path);
  await mapInBatches(judged('written'), (path) => unlink(onDisk(root, path)));
  await removeEmptyFolders(root, newPaths);
  await restoreMissing(checkout, oldPaths);
  return judged('edited');
}

type Verdict = 'untouched' | 'written' | 'edited';

async function judge(
  root: string,
  { path }: TreeChange,
  versions: { old: string; new: string },
): Promise<Verdict> {
  const entry = await entryInside(root, path);
  if (entry === null || entry.isDirectory()) return 'untouched';
  const toOld = await compare(root, path, entry, versions.old);
  if (toOld === 'same') return 'untouched';
  if (toOld === 'prefix') return 'written';
  return (await compare(root, path, entry, versions.new)) === 'different' ? 'edited' : 'written';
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
  if ((await digest(actual, entry.size)) !== (await digest(expected, entry.size))) {
    return 'different';
  }
  const isSameMode = (entry.mode & 0o100) === (other.mode & 0o100);
  return entry.size === other.size && isSameMode ? 'same' : 'prefix';
}

async function digest(file: Buffer, length: number): Promise<string> {
  const hash = createHash('sha256');
  if (length > 0) {
    for await (const chunk of createReadStream(file, { end: length - 1 })) {
      hash.update(chunk as Buffer);
    }
  }
  return hash.digest('hex');
}

/** Checks a commit's files out into a scratch folder, filters and line endings applied. */
async function writeVersion(
  { repo, gitDir, journal }: LockedCheckout,
  commit: string,
  paths: RawPath[],
): Promise<string> {
  const folder = join(journal.scratch, commit);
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
  await git.run(['checkout-index', '--force', '-z', '--stdin'], {
    input: joinNul(paths),
    expect: [0, 1, 128],
  });
  return folder;
}

async function restoreMissing(checkout: LockedCheckout, paths: RawPath[]): Promise<void> {
  const { path: root, journal, shell } = checkout;
  const sparse = await pathsOutsideSparseCheckout(checkout);
  const findMissing = async (): Promise<RawPath[]> => {
    const found = await mapInBatches(paths, async (path) => {
      if (sparse.has(path) || (await blockingParent(root, path)) !== null) return [];
      return (await entryAt(onDisk(root, path))) === null ? [path] : [];
    });
    return found.flat();
  };

  const inputFile = join(journal.scratch, 'missing');
  await writeFile(inputFile, joinNul(await findMissing()));
  // The index learns the new sizes, or a file with converted line endings would look modified.
  const index = join(journal.scratch, 'index');
  await copyIndex(journal.index, index);
  const { succeeded, output } = await shell.git(['checkout-index', '-z', '--index', '--stdin'], {
    env: { GIT_INDEX_FILE: index },
    inputFile,
  });
  if (succeeded) {
    await unlessMissing(rename(index, journal.index));
    return;
  }
  throw new Refusal(
    'checkout_not_restored',
    `The merge did not land, and files in ${root} could not be put back: ${explainOutput(output)}.`,
    {
      next: 'Remove the cause, then try again. The files are safe in git, and are put back first.',
      command: `git -C ${shellQuote(root)} status`,
      files: (await findMissing()).map(toRepoPath),
    },
  );
}
