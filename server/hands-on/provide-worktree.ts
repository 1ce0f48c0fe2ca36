import type { Call } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import type { Result } from '../../shared/protocol/methods';
import { findTask } from '../tasks/find-task';
import { ensureWorktree } from '../turns/workplace';
import { type EntryCollaborators, requireEntry } from './enter-task';

/** A task's worktree for use on the host, rebuilt from its branch if someone has deleted it. */
export async function provideWorktree(
  collaborators: EntryCollaborators,
  name: string,
  { progress }: Call,
): Promise<Result<'lazy/tasks/worktree'>> {
  const { store, queue, configFile, workspaceOf } = collaborators;
  const task = requireEntry(findTask(store, name));
  const workspace = workspaceOf(task);
  if (!(await workspace.exists())) {
    await queue.hold(taskLane(task.id), async () => {
      requireEntry(store.tasks.get(task.id));
      const { filled } = await ensureWorktree(collaborators, task, configFile.require(), progress);
      await filled;
    });
  }
  return { task: task.code, worktree: workspace.path };
}
