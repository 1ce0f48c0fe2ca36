import { rename, rm, writeFile } from 'node:fs/promises';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import { branchRef } from '../branch-name';
import { currentRef } from '../checkouts';
import { unlessMissing } from '../disk';
import { toRepoPath } from '../raw-path';
import { indexChanges, treeChanges } from '../tree-changes';
import type { PublishIntent } from './intent';
import { moveBranch, removeOwnRefLock, targetState } from './move-branch';
import { undoFiles, type LockedCheckout } from './undo-files';

/**
 * Finishes or undoes what an earlier publish left in a checkout. `interrupted` is the intent
 * whose lock was just taken over; since that lock was there all along, the index is as it left it.
 */
export async function settle(
  checkout: LockedCheckout,
  interrupted: PublishIntent | null,
): Promise<void> {
  const { repo, journal } = checkout;
  if (interrupted === null) await rm(journal.indexBefore, { force: true });
  else await removeOwnRefLock(repo, interrupted);

  const marked = await journal.markedSpan();
  if (marked !== null) {
    await rollBack(checkout, marked);
  } else if (interrupted !== null && (await journal.hasIndexBefore())) {
    const isLanded = (await targetState(repo, interrupted)) === 'published';
    if (!isLanded && (await indexHolds(checkout, interrupted))) await finish(checkout, interrupted);
  }
}

/** With files and index in place, moves the branch, or else puts both back. */
export async function finish(
  checkout: LockedCheckout,
  intent: PublishIntent,
): Promise<'published' | 'target_moved'> {
  const { repo, shell, gitDir } = checkout;
  let outcome: 'published' | 'target_moved' = 'target_moved';
  try {
    if ((await currentRef(repo, gitDir)) === branchRef(intent.target)) {
      outcome = await moveBranch(repo, shell, intent);
    }
  } catch (error) {
    if (error instanceof Refusal) await rollBack(checkout, intent);
    throw error;
  }
  if (outcome === 'target_moved') await rollBack(checkout, intent);
  return outcome;
}

/** Whether the index already has the new version of everything that the intent changes. */
export async function indexHolds(
  { repo, git }: LockedCheckout,
  intent: PublishIntent,
): Promise<boolean> {
  // Weeks after a crash, git may have collected the commit.
  if ((await repo.resolve(intent.to)) === null) return false;
  const changes = await treeChanges(git, intent.from, intent.to);
  const differing = new Set((await indexChanges(git, intent.to)).map(({ path }) => path));
  return changes.length > 0 && !changes.some(({ path }) => differing.has(path));
}

export async function rollBack(
  checkout: LockedCheckout,
  span: Pick<PublishIntent, 'from' | 'to'>,
): Promise<void> {
  const { repo, journal } = checkout;
  // The marker comes first and goes last, so that a crash in between leads back here.
  await writeFile(journal.marker(span), '');
  await unlessMissing(rename(journal.indexBefore, journal.index));
  const isKnown = (await repo.resolve(span.to)) !== null;
  const edited = isKnown ? (await undoFiles(checkout, span)).map(toRepoPath) : [];
  await rm(journal.marker(span));
  if (edited.length === 0) return;
  throw new Refusal(
    'checkout_edited',
    `A merge was interrupted and did not land. These files in ${checkout.path} were edited meanwhile, so they were kept, and may hold part of its change: ${someNames(edited)}.`,
    {
      next: 'Keep what is yours, restore the rest, then try again.',
      command: `git -C ${shellQuote(checkout.path)} status`,
      files: edited,
    },
  );
}
