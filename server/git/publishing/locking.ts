import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { diskRefusal } from '../disk-faults';
import { DURABLE } from '../environment';
import type { Repository } from '../repository';
import { DetachedShell } from './detached-shell';
import type { PublishIntent } from './intent';
import { Journal } from './journal';
import { removeOwnRefLock } from './move-branch';
import { Originals } from './originals';
import { releaseLock, renewLock, takeLock } from './owned-lock';
import { settle } from './settle';
import type { OpenCheckout } from './target-checkout';
import type { LockedCheckout } from './undo-files';

/** Runs `work` under the checkout's index lock, after settling what an earlier publish left. */
export async function withCheckoutLock<T>(
  repo: Repository,
  checkout: OpenCheckout,
  intent: PublishIntent,
  work: (checkout: LockedCheckout) => Promise<T>,
): Promise<T> {
  const journal = new Journal(checkout.gitDir);
  const shell = await DetachedShell.start(checkout.git);
  const owner = { ...intent, group: shell.group };
  const unlock = async (): Promise<void> => {
    await journal.sweep();
    await releaseLock(journal.lock, shell.group);
  };
  try {
    const interrupted = await takeLock(journal.lock, owner);
    const originals = new Originals(checkout.path, journal.originals);
    const locked = { ...checkout, repo, shell, journal, originals };
    try {
      await settle(locked, interrupted);
      await journal.sweep();
      if (interrupted !== null) await renewLock(journal.lock, owner);
      const result = await work(locked);
      await unlock();
      return result;
    } catch (error) {
      // After a fault with the index already replaced, only recovery knows what to do, and it
      // needs the lock to have stayed.
      if (error instanceof Refusal || !(await journal.hasIndexBefore())) await unlock();
      throw error;
    }
  } catch (error) {
    // A refusal would tell the caller that there is nothing to recover.
    if ((await journal.hasIndexBefore()) || (await journal.markedSpan()) !== null) throw error;
    throw diskRefusal(error, checkout.path) ?? error;
  } finally {
    shell.close();
  }
}

/** For a target that no checkout is on. The lock only makes a restart wait for a survivor. */
export async function withBranchLock<T>(
  repo: Repository,
  intent: PublishIntent,
  work: (shell: DetachedShell) => Promise<T>,
): Promise<T> {
  const lock = branchLock(repo, intent);
  const shell = await DetachedShell.start((await repo.git()).with({ config: DURABLE }));
  const owner = { ...intent, group: shell.group };
  try {
    const interrupted = await takeLock(lock, owner);
    if (interrupted !== null) {
      await removeOwnRefLock(repo, interrupted);
      await renewLock(lock, owner);
    }
    return await work(shell);
  } catch (error) {
    throw diskRefusal(error, repo.commonDir) ?? error;
  } finally {
    await releaseLock(lock, shell.group);
    shell.close();
  }
}

export function branchLock(repo: Repository, { target }: PublishIntent): string {
  const name = createHash('sha256').update(target).digest('hex').slice(0, 16);
  return join(repo.commonDir, `lazy-publish-${name}.lock`);
}
