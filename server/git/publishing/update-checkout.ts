import { rename } from 'node:fs/promises';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { copyIndex } from '../disk';
import { explainOutput, nameSome } from '../explain-output';
import { filterRefusal } from '../filters';
import { splitNul, toRawPath, toRepoPath } from '../raw-path';
import { indexChanges, treeChanges, type TreeChange } from '../tree-changes';
import type { PublishIntent } from './intent';
import { findObstacles, obstacleRefusal } from './obstacles';
import { rollBack } from './settle';
import type { LockedCheckout } from './undo-files';

/** Brings the checkout's files and index to `to`, or refuses with both as they were. */
export async function updateCheckout(
  checkout: LockedCheckout,
  intent: PublishIntent,
): Promise<void> {
  const { repo, git, shell, journal } = checkout;
  const [complaint, changes, staged, settings] = await allFinished([
    rehearse(checkout, intent),
    treeChanges(git, intent.from, intent.to),
    indexChanges(git, intent.from),
    repo.settings(),
  ]);
  requireNoConflicts(checkout, staged);
  const ignoresCase = settings.isOn('core.ignorecase');
  const obstacles = await findObstacles(checkout, { changes, staged, ignoresCase });
  if (obstacles.length > 0 || complaint !== null) {
    const blocked = [...obstacles, ...(await editedFiles(checkout, changes, complaint ?? ''))];
    throw blocked.length > 0
      ? obstacleRefusal(checkout, blocked)
      : writeRefusal(checkout, complaint ?? '');
  }

  const marker = journal.marker(intent);
  await copyIndex(journal.index, journal.indexBefore);
  await rename(journal.draft, marker);
  const written = await shell.git(['read-tree', '-m', '-u', intent.from, intent.to], {
    env: { GIT_INDEX_FILE: marker },
  });
  if (!written.succeeded) {
    await rollBack(checkout, intent);
    throw writeRefusal(checkout, written.output);
  }
  await rename(marker, journal.index);
}

/** Unlike `Promise.all`, leaves nothing running when one fails and the lock is about to go. */
async function allFinished<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** What git would object to, or null. */
async function rehearse(
  { shell, journal }: LockedCheckout,
  { from, to }: PublishIntent,
): Promise<string | null> {
  await copyIndex(journal.index, journal.draft);
  const onDraft = { env: { GIT_INDEX_FILE: journal.draft } };
  const dryRun = ['read-tree', '-n', '-m', '-u', from, to];
  // A refresh looks at every file of the checkout, and can only turn a no into a yes.
  if ((await shell.git(dryRun, onDraft)).succeeded) return null;
  const refresh = ['update-index', '-q', '--ignore-submodules', '--refresh'];
  await shell.git(refresh, onDraft);
  const { succeeded, output } = await shell.git(dryRun, onDraft);
  return succeeded ? null : output;
}

/** `read-tree` names only the first edited file, but it does see through `assume-unchanged`. */
async function editedFiles(
  { git, journal }: LockedCheckout,
  changes: TreeChange[],
  complaint: string,
): Promise<string[]> {
  if (complaint === '') return [];
  const { stdout } = await git
    .withIndex(journal.draft)
    .run(['diff-files', '--name-only', '-z', '--ignore-submodules', '--diff-filter=d'], {
      // If a filter fails here too, the complaint already says so.
      expect: [0, 128],
    });
  const edited = new Set(splitNul(stdout));
  edited.add(toRawPath(/Entry '(.*)' /.exec(complaint)?.[1] ?? ''));
  return changes.map(({ path }) => path).filter((path) => edited.has(path));
}

function requireNoConflicts({ path }: LockedCheckout, staged: TreeChange[]): void {
  const files = staged.filter(({ status }) => status === 'U').map((c) => toRepoPath(c.path));
  if (files.length === 0) return;
  throw new Refusal('checkout_busy', `${path} has unresolved conflicts: ${nameSome(files)}.`, {
    next: 'Resolve them, then try again.',
    command: `git -C ${shellQuote(path)} status`,
    files,
  });
}

function writeRefusal({ path }: LockedCheckout, output: string): Refusal {
  return (
    filterRefusal(output) ??
    new Refusal('checkout_not_updated', `git could not update ${path}: ${explainOutput(output)}.`, {
      next: 'Remove the cause, then try again.',
    })
  );
}
