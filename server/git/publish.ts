import { branchRef } from './branch-name';
import { currentRef, isTaskGitDir, listCheckouts, realBranch } from './checkouts';
import { mapInBatches } from './disk';
import { downloadChange } from './partial-clone';
import type { PublishIntent } from './publishing/intent';
import { Journal } from './publishing/journal';
import { branchLock, withBranchLock, withCheckoutLock } from './publishing/locking';
import { moveBranch, targetState } from './publishing/move-branch';
import { lockOwner } from './publishing/owned-lock';
import { finish, indexHolds } from './publishing/settle';
import { findTargetCheckout, openCheckout, requireIdle } from './publishing/target-checkout';
import { updateCheckout } from './publishing/update-checkout';
import type { Repository } from './repository';
import { commitChanges } from './tree-changes';

export type { PublishIntent };

/**
 * Moves the target, and with it the files of the checkout that is on it. `git merge` is never
 * used for this: it overwrites ignored files, obeys settings that stash or skip the merge, and
 * cannot be resumed once killed. After an error that is not a `Refusal`, call `recoverPublish`.
 */
export async function publish(
  repo: Repository,
  asked: PublishIntent,
): Promise<'published' | 'target_moved'> {
  const intent = await onRealBranch(repo, asked);
  const checkout = await findTargetCheckout(repo, intent.target);
  if (checkout === null) {
    return withBranchLock(repo, intent, (shell) => moveBranch(repo, shell, intent));
  }

  if (isTaskGitDir(checkout.gitDir)) await downloadChange(repo, intent);
  // This needs no lock, so it runs while the lock is being taken.
  const changes = commitChanges(repo, intent.from, intent.to);
  const outcome = await withCheckoutLock(repo, checkout, intent, async (locked) => {
    const [state, ref] = await Promise.all([
      targetState(repo, intent),
      currentRef(repo, locked.gitDir),
      requireIdle(repo, locked, intent.target),
    ]);
    if (state !== 'unmoved') return state;
    if (ref !== branchRef(intent.target)) return 'switched_branch';
    await updateCheckout(locked, intent, await changes);
    return finish(locked, intent);
  });
  return outcome === 'switched_branch' ? publish(repo, intent) : outcome;
}

/** Finishes or undoes a publish that was cut short at any point, and says which. Repeatable. */
export async function recoverPublish(
  repo: Repository,
  asked: PublishIntent,
): Promise<'landed' | 'not_landed'> {
  const intent = await onRealBranch(repo, asked);
  // Taking a lock waits for a survivor and settles what it left, so there is no more to do.
  const nothing = (): Promise<void> => Promise.resolve();
  if (await lockOwner(branchLock(repo, intent))) await withBranchLock(repo, intent, nothing);

  const checkouts = await listCheckouts(repo);
  await mapInBatches(checkouts, async (checkout) => {
    const journal = new Journal(checkout.gitDir);
    const isOnTarget = checkout.ref === branchRef(intent.target);
    const hasOurLock = (await lockOwner(journal.lock))?.target === intent.target;
    const opened = isOnTarget || hasOurLock ? await openCheckout(repo, checkout) : null;
    if (opened === null) return;

    if (hasOurLock || (await journal.markedSpan()) !== null) {
      await withCheckoutLock(repo, opened, intent, nothing);
    } else if (await journal.hasIndexBefore()) {
      // The user removed lazy's lock by hand, and may have gone on working since.
      await withCheckoutLock(repo, opened, intent, async (locked) => {
        const isUnmoved = (await targetState(repo, intent)) === 'unmoved';
        if (isUnmoved && (await indexHolds(locked, intent))) {
          await moveBranch(repo, locked.shell, intent);
        }
      });
    }
  });
  return (await targetState(repo, intent)) === 'published' ? 'landed' : 'not_landed';
}

async function onRealBranch(repo: Repository, intent: PublishIntent): Promise<PublishIntent> {
  return { ...intent, target: await realBranch(repo, intent.target) };
}
