import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import { copyIndex, entryAt } from '../disk';
import { diskRefusal, unexplainedWriteFailure } from '../disk-faults';
import { withConfig } from '../environment';
import { explainOutput } from '../explain-output';
import { filterRefusal } from '../filters';
import { missingObjectsRefusal } from '../partial-clone';
import { toRepoPath } from '../raw-path';
import {
  ABSENT_MODE,
  indexChanges,
  indexChangesCommand,
  parseChanges,
  type TreeChange,
} from '../tree-changes';
import { editedByContent, editedByStatus, hiddenEditRefusal } from './edits';
import { nestedRepositories, requireWritableFolders } from './folders';
import type { PublishIntent } from './intent';
import { findObstacles, obstacleRefusal } from './obstacles';
import { rollBack } from './settle';
import type { LockedCheckout } from './undo-files';

/** Brings the checkout's files and index to `to`, or refuses with both as they were. */
export async function updateCheckout(
  checkout: LockedCheckout,
  intent: PublishIntent,
  changes: TreeChange[],
): Promise<void> {
  const { shell, journal, originals } = checkout;
  const staged = await requireClearWay(checkout, intent, changes);
  // Git takes a staged file off the disk if it lies outside a sparse checkout's patterns.
  const isSparse = (await entryAt(join(checkout.gitDir, 'info/sparse-checkout'))) !== null;
  const atRisk = isSparse ? staged.map(({ path }) => path) : [];
  const replaced = changes.filter(({ oldMode }) => oldMode !== ABSENT_MODE).map(({ path }) => path);

  const marker = journal.marker(intent);
  await allFinished([
    originals.keep([...replaced, ...atRisk]),
    copyIndex(journal.index, journal.indexBefore),
  ]);
  await rename(journal.draft, marker);
  const written = await shell.git(['read-tree', '-m', '-u', intent.from, intent.to], {
    env: {
      // Keeping a file changed its ctime.
      ...withConfig(checkout.git.env, { 'core.trustCtime': 'false' }),
      GIT_INDEX_FILE: marker,
    },
  });
  await originals.putBack(atRisk);
  if (!written.succeeded) {
    // Before the undo frees the space again.
    const full = await unexplainedWriteFailure(written.output, checkout.path);
    await rollBack(checkout, intent);
    throw full ?? writeRefusal(checkout, written.output);
  }
  await rename(marker, journal.index);
}

/** Refuses if anything of the user's is in the way. Gives what they have staged. */
async function requireClearWay(
  checkout: LockedCheckout,
  intent: PublishIntent,
  changes: TreeChange[],
): Promise<TreeChange[]> {
  if ((await copyIndex(checkout.journal.index, checkout.journal.draft)) === 'no_index') {
    throw noIndex(checkout);
  }
  const [{ complaint, staged }, edited, nested] = await allFinished([
    rehearse(checkout, intent),
    editedByContent(checkout, changes),
    nestedRepositories(checkout, changes, intent.from),
    requireWritableFolders(checkout, changes),
  ]);
  requireNoConflicts(checkout, staged);
  const obstacles = [...nested, ...(await findObstacles(checkout, { changes, staged }))];
  if (complaint !== null) obstacles.push(...(await editedByStatus(checkout, changes, complaint)));

  if (obstacles.length > 0 || (complaint !== null && edited.length > 0)) {
    throw obstacleRefusal(checkout, [...obstacles, ...edited]);
  }
  if (edited.length > 0) throw hiddenEditRefusal(checkout, edited);
  if (complaint !== null) throw writeRefusal(checkout, complaint);
  return staged;
}

/** Unlike `Promise.all`, leaves nothing running when one fails and the lock is about to go. */
async function allFinished<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** What git would object to, if anything, and what the user has staged. */
async function rehearse(
  { git, shell, journal }: LockedCheckout,
  { from, to }: PublishIntent,
): Promise<{ complaint: string | null; staged: TreeChange[] }> {
  const onDraft = { env: { GIT_INDEX_FILE: journal.draft } };
  const dryRun = ['read-tree', '-n', '-m', '-u', from, to];
  const query = { args: indexChangesCommand(from), file: journal.staged };
  const first = await shell.gitAndQuery(dryRun, onDraft, query);
  const staged = first.answer === null ? await indexChanges(git, from) : parseChanges(first.answer);
  // A refresh looks at every file of the checkout, and can only turn a no into a yes.
  if (first.succeeded) return { complaint: null, staged };
  await shell.git(['update-index', '-q', '--ignore-submodules', '--refresh'], onDraft);
  const { succeeded, output } = await shell.git(dryRun, onDraft);
  return { complaint: succeeded ? null : output, staged };
}

function noIndex({ path }: LockedCheckout): Refusal {
  return new Refusal('checkout_busy', `${path} has no index, so git knows none of its files.`, {
    next: 'Rebuild the index, which changes no file, or switch that checkout to another branch.',
    command: `git -C ${shellQuote(path)} reset`,
  });
}

function requireNoConflicts({ path }: LockedCheckout, staged: TreeChange[]): void {
  const files = staged.filter(({ status }) => status === 'U').map((c) => toRepoPath(c.path));
  if (files.length === 0) return;
  throw new Refusal('checkout_busy', `${path} has unresolved conflicts: ${someNames(files)}.`, {
    next: 'Resolve them, then try again.',
    command: `git -C ${shellQuote(path)} status`,
    files,
  });
}

function writeRefusal({ path }: LockedCheckout, output: string): Refusal {
  return (
    filterRefusal(output) ??
    missingObjectsRefusal(output) ??
    diskRefusal(output, path) ??
    new Refusal('checkout_not_updated', `git could not update ${path}: ${explainOutput(output)}.`, {
      next: 'Remove the cause, then try again.',
    })
  );
}
