import { mkdir, rename, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import {
  blockingParent,
  copyIndex,
  entryAt,
  mapInBatches,
  removeEmptyFolders,
  unlessMissing,
} from '../disk';
import { explainOutput } from '../explain-output';
import { joinNul, onDisk, toRepoPath, type RawPath } from '../raw-path';
import type { Repository } from '../repository';
import { ABSENT_MODE, indexChanges, treeChanges, type TreeChange } from '../tree-changes';
import type { DetachedShell } from './detached-shell';
import type { PublishIntent } from './intent';
import type { Journal } from './journal';
import { judgeAtSight, judgeByComparing } from './judge-files';
import { pathsOutsideSparseCheckout } from './obstacles';
import type { Originals } from './originals';
import type { OpenCheckout } from './target-checkout';

/** A checkout whose index lock is held. */
export interface LockedCheckout extends OpenCheckout {
  repo: Repository;
  shell: DetachedShell;
  journal: Journal;
  originals: Originals;
}

/**
 * Takes back whatever an unfinished `read-tree -u` wrote, and gives the files that were left as
 * they are because the user has edited them since. Repeatable.
 */
export async function undoFiles(
  checkout: LockedCheckout,
  { from, to }: Pick<PublishIntent, 'from' | 'to'>,
): Promise<RawPath[]> {
  const { git, path: root, originals } = checkout;
  // What the user has staged since, after removing the lock by hand, is theirs.
  const staged = new Set((await indexChanges(git, from)).map(({ path }) => path));
  const changes = (await treeChanges(git, from, to)).filter(({ path }) => !staged.has(path));

  const remove = (files: TreeChange[]): Promise<unknown> =>
    mapInBatches(files, ({ path }) => unlink(onDisk(root, path)));
  // The plain cases go first, which on a full disk makes room for the rest.
  const atSight = await mapInBatches(changes, (change) => judgeAtSight(checkout, change));
  await remove(changes.filter((_, index) => atSight[index] === 'written'));
  const unclear = changes.filter((_, index) => atSight[index] === null);
  const verdicts = await judgeByComparing(checkout, { from, to }, unclear);
  await remove(unclear.filter((_, index) => verdicts[index] === 'written'));

  const oldPaths = changes.filter((c) => c.oldMode !== ABSENT_MODE).map(({ path }) => path);
  const newPaths = changes.filter((c) => c.newMode !== ABSENT_MODE).map(({ path }) => path);
  await removeEmptyFolders(root, newPaths);
  await originals.putBack(oldPaths);
  await restoreMissing(checkout, oldPaths);
  return unclear.filter((_, index) => verdicts[index] === 'edited').map(({ path }) => path);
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

  const missing = await findMissing();
  if (missing.length === 0) return;
  const inputFile = join(journal.scratch, 'missing');
  await mkdir(journal.scratch, { recursive: true });
  await writeFile(inputFile, joinNul(missing));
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
