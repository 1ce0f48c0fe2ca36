import { type Actor, SYSTEM } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import type { ReportProgress } from '../../shared/progress';
import { messageOf, Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import type { JobQueue } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { WorkspaceOf } from './current-head';

interface Collaborators {
  store: Store;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

export function enqueueCleanup(queue: JobQueue, task: Task, onBehalfOf: Actor): void {
  const lane = taskLane(task.id);
  queue.enqueue({ kind: 'cleanup', task: task.id, lane, payload: {}, actor: SYSTEM, onBehalfOf });
}

/** Removes an ended task's environment, worktree and branch, and keeps its work. */
export async function cleanUp(
  { store, environments, workspaceOf }: Collaborators,
  id: TaskId,
  progress: ReportProgress,
): Promise<void> {
  const task = store.tasks.get(id);
  if (!ENDED.includes(task.status) || task.base === null) return;

  progress({ kind: 'step', step: 'cleanup', message: 'Removing the worktree' });
  try {
    await environments.destroy(id);
    // Nothing is left to pause; this waits for a commit that the agent had already asked for.
    const { head } = await environments.whilePaused(id, () => workspaceOf(task).retire());
    // An accepted task keeps the head that was accepted.
    const last = task.status === 'abandoned' ? (head ?? task.head) : task.head;
    store.tasks.update(id, { head: last, problem: null, setupFingerprint: null });
  } catch (error) {
    const failure = new Refusal(
      'cleanup_failed',
      `The worktree or container of ${task.code} could not be removed: ${messageOf(error)}`,
      {
        next: 'lazy keeps trying, so removing the cause is enough.',
        command: `lazy status ${task.code}`,
      },
    );
    store.tasks.update(id, { problem: failure.toProblem() });
    throw failure;
  }
}
