import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import { messageOf, Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { Environments } from '../runner/environments';
import { CheckCheckout } from '../workspace/check-checkout';
import { showHead } from './git-view';
import { attachmentsOf, launchSpec } from './launch-spec';
import type { PlaceContext, Workplace } from './turn-context';
import type { WorkplaceCollaborators } from './workplace';

export interface ReadingRoomCollaborators extends WorkplaceCollaborators {
  /** Kept apart from the writers' environments, so that a question never replaces one. */
  readers: Environments;
}

/**
 * Runs `work` in an environment of its own, in which the worktree is read-only. A task with no
 * worktree gets `otherwise` in its place: an empty folder, or a checkout of its last head.
 */
export async function inReadingRoom<T>(
  collaborators: ReadingRoomCollaborators,
  context: PlaceContext,
  work: (workplace: Workplace, contents: 'worktree' | 'nothing') => Promise<T>,
  otherwise: 'nothing' | 'checkout' = 'nothing',
): Promise<T> {
  const { store, repository, layout, environments, readers, workspaceOf, runnerFor } =
    collaborators;
  const { task, progress, signal } = context;
  const { config } = context.plan;
  const workspace = workspaceOf(task);
  const hasWorktree = !ENDED.includes(task.status) && (await workspace.exists());
  const head = (hasWorktree ? await workspace.head() : null) ?? task.head;
  if (head === null) {
    throw new Refusal('not_started', `${task.code} has not run, so there is nothing to read.`, {
      next: 'Start it first.',
      command: `lazy start ${task.code}`,
    });
  }
  const folder = layout.taskFolder(task.id);
  const checkout = new CheckCheckout(repository, join(folder, 'last-head'), task);

  const runner = await runnerFor(config).prepare(progress, signal);
  if (config.runner.type !== 'host') store.facts.set('engine_in_use', config.runner.type);
  try {
    const hasCheckout =
      !hasWorktree && otherwise === 'checkout' && (await checkOut(checkout, head, progress));
    const standIn = hasCheckout ? checkout.path : join(folder, 'no-worktree');
    const worktree = hasWorktree ? workspace.path : standIn;
    await mkdir(worktree, { recursive: true });
    const { environment, release } = await readers.acquire({
      task: task.id,
      runner,
      network: config.runner.network,
      idleTimeoutMs: 0,
      signal,
      spec: () =>
        launchSpec(collaborators, context, {
          purpose: 'reader',
          worktree,
          async hideFromGit(path) {
            if (hasWorktree) await workspace.hideFromGit(path);
            if (hasCheckout) await checkout.hideFromGit(path);
          },
          whileWriterPaused: (launch) => environments.whilePaused(task.id, launch),
          gitMounts: async () =>
            hasWorktree
              ? environments.whilePaused(task.id, () => workspace.gitMounts('reader'))
              : hasCheckout
                ? checkout.gitMounts()
                : [],
        }),
    });
    if (hasWorktree) await showHead({ environment, workspace }, head, signal);
    if (hasCheckout) await showHead({ environment, workspace: checkout }, head, signal);
    const attachments = attachmentsOf(layout, task.id, environment);
    const runnerFingerprint = runner.fingerprint;
    const workplace = { workspace, environment, attachments, runnerFingerprint, head, release };
    return await work(workplace, hasWorktree ? 'worktree' : 'nothing');
  } finally {
    try {
      await readers.destroy(task.id);
      // Also one that a crash has left.
      if (!hasWorktree) await checkout.remove();
    } catch (error) {
      // The answer stands. The task's next reader tries again, and so does the pool at shutdown.
      const message = `The reader's container was not removed: ${messageOf(error)}`;
      progress({ kind: 'notice', message });
    }
  }
}

async function checkOut(
  checkout: CheckCheckout,
  head: CommitId,
  progress: ReportProgress,
): Promise<boolean> {
  progress({ kind: 'step', step: 'worktree', message: `Checking out ${head.slice(0, 7)}` });
  try {
    await checkout.create(head, [], progress);
    return true;
  } catch (error) {
    progress({ kind: 'notice', message: `Going on without the files: ${messageOf(error)}` });
    return false;
  }
}
