import type { ReportProgress } from '../../../shared/progress';
import type { JobQueue } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { awaitMoves, releaseSubtasks } from '../../tasks/release-subtasks';

/**
 * Moves an accepted task's subtasks to its target. Each move is a job of its own, which needs
 * only the parent's kept head, so this does not wait for a busy subtask and can be repeated.
 */
export async function reparentChildren(
  collaborators: { store: Store; queue: JobQueue },
  parent: Task,
  accept: Accept,
  progress: ReportProgress,
): Promise<void> {
  const children = releaseSubtasks(collaborators, parent, accept.actor);
  await awaitMoves(collaborators, children, { progress, signal: new AbortController().signal });
}
