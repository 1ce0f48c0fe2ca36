import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import type { Result } from '../../shared/protocol/methods';
import { findTask } from '../tasks/find-task';
import { type EntryCollaborators, requireEntry } from './enter-task';

/** A task's worktree for use on the host, rebuilt from its branch if someone has deleted it. */
export async function provideWorktree(
  { store, queue, environments, configFile, workspaceOf }: EntryCollaborators,
  name: string,
  { progress }: Call,
): Promise<Result<'lazy/tasks/worktree'>> {
  const task = requireEntry(findTask(store, name));
  const workspace = workspaceOf(task);
  if (!(await workspace.exists())) {
    await queue.hold(taskLane(task.id), async () => {
      requireEntry(store.tasks.get(task.id));
      if (await workspace.exists()) return;
      progress({
        kind: 'step',
        step: 'worktree',
        message: `Preparing a worktree on ${task.branch}`,
      });
      // A running container would still have the old folder mounted.
      await environments.destroy(task.id);
      store.tasks.update(task.id, { setupFingerprint: null });
      const { include } = configFile.require().worktree;
      await (
        await workspace.create({ startPoint: null, include, progress })
      ).filled;
    });
  }
  return { task: task.code, worktree: workspace.path };
}
