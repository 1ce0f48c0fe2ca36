import { type Actor, SYSTEM } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { taskLane } from '../../shared/jobs';
import type { ReportProgress } from '../../shared/progress';
import { messageOf, problemOf, Refusal } from '../../shared/refusal';
import { ENDED } from '../../shared/task-status';
import { despiteOwnLocks, lockRefusal } from '../git/ref-locks';
import { FAILURES_BEFORE_MESSAGE } from '../jobs/back-off';
import type { JobQueue, JobRun } from '../jobs/queue';
import type { Environments } from '../runner/environments';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { acceptSubject } from './accept-subject';
import type { WorkspaceOf } from './current-head';
import { postMessage } from './messages/post';

interface Collaborators {
  store: Store;
  environments: Environments;
  workspaceOf: WorkspaceOf;
}

export function enqueueCleanup(queue: JobQueue, task: Task, onBehalfOf: Actor): void {
  const lane = taskLane(task.id);
  queue.enqueue({ kind: 'cleanup', task: task.id, lane, payload: {}, actor: SYSTEM, onBehalfOf });
}

/** The job for a task that was closed or rejected. After an accept it is a follow-through step. */
export async function cleanUpJob(
  collaborators: Collaborators & { queue: JobQueue },
  job: Job<'cleanup'>,
  { progress }: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const subject = `cleanup:${job.task}`;
  store.messages.resolve(acceptSubject({ id: job.task }));
  try {
    await cleanUp(collaborators, job.task, progress);
    store.messages.resolve(subject);
  } catch (error) {
    if (job.attempts + 1 >= FAILURES_BEFORE_MESSAGE) {
      const title = `${store.tasks.get(job.task).code} cannot be cleaned up`;
      postMessage(collaborators, { task: job.task, subject, title, problem: problemOf(error) });
    }
    throw error;
  }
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
    const { head } = await environments.whilePaused(id, () =>
      despiteOwnLocks(`refs/lazy/tasks/${id}/`, () => workspaceOf(task).retire()),
    );
    // An accepted task keeps the head that was accepted.
    const last = task.status === 'abandoned' ? (head ?? task.head) : task.head;
    store.tasks.update(id, { head: last, problem: null, setupFingerprint: null });
  } catch (error) {
    const failure = new Refusal(
      'cleanup_failed',
      `The worktree or container of ${task.code} could not be removed: ${messageOf(error)}`,
      lockRefusal(error)?.remedy ?? {
        next: 'lazy keeps trying, so removing the cause is enough.',
        command: `lazy status ${task.code}`,
      },
    );
    store.tasks.update(id, { problem: failure.toProblem() });
    throw failure;
  }
}
