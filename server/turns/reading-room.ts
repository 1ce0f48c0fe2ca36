import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { Environments } from '../runner/environments';
import { showHead } from './git-view';
import { attachmentsOf, launchSpec } from './launch-spec';
import type { TurnContext, Workplace } from './turn-context';
import type { WorkplaceCollaborators } from './workplace';

export interface ReadingRoomCollaborators extends WorkplaceCollaborators {
  /** Kept apart from the writers' environments, so that a question never replaces one. */
  readers: Environments;
}

/**
 * Runs `work` in an environment of its own, in which the worktree is read-only. A task with no
 * worktree gets an empty folder in its place.
 */
export async function inReadingRoom<T>(
  collaborators: ReadingRoomCollaborators,
  context: TurnContext,
  work: (workplace: Workplace, contents: 'worktree' | 'nothing') => Promise<T>,
): Promise<T> {
  const { store, layout, environments, readers, workspaceOf, runnerFor } = collaborators;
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
  const worktree = hasWorktree ? workspace.path : join(layout.taskFolder(task.id), 'no-worktree');
  await mkdir(worktree, { recursive: true });

  const runner = await runnerFor(config).prepare(progress, signal);
  if (config.runner.type !== 'host') store.facts.set('engine_in_use', config.runner.type);
  try {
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
          gitMounts: async () =>
            hasWorktree
              ? environments.whilePaused(task.id, () => workspace.gitMounts('reader'))
              : [],
        }),
    });
    if (hasWorktree) await showHead({ environment, workspace }, head, signal);
    const attachments = attachmentsOf(layout, task.id, environment);
    const runnerFingerprint = runner.fingerprint;
    const workplace = { workspace, environment, attachments, runnerFingerprint, head, release };
    return await work(workplace, hasWorktree ? 'worktree' : 'nothing');
  } finally {
    await readers.destroy(task.id).catch((error: unknown) => {
      // The answer stands. The pool tries again before the task's next reader, and at shutdown.
      context.output.note(`The reader's container was not removed: ${messageOf(error)}`);
    });
  }
}
