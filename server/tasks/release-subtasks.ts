import { type Actor, type Call, SYSTEM } from '../../shared/call';
import { READING_JOBS, taskLane } from '../../shared/jobs';
import { isOccupied } from '../../shared/task-actions';
import { isActive } from '../../shared/task-status';
import type { JobQueue } from '../jobs/queue';
import type { Wish } from '../store/move-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { moveUnstartedSubtasksUp, openChildren } from './tree';

interface Collaborators {
  store: Store;
  queue: JobQueue;
}

/**
 * Has every open subtask moved off `parent`. Call it in the transaction that ends the parent, or
 * later; it can be repeated. Returns the subtasks whose work has yet to be moved.
 */
export function releaseSubtasks(collaborators: Collaborators, parent: Task, actor: Actor): Task[] {
  const { store } = collaborators;
  return store.transaction(() => {
    moveUnstartedSubtasksUp(store, parent);
    return bringSubtasksAlong(collaborators, parent, actor);
  });
}

/** Has the started subtasks follow a parent that has ended or been moved. Call it in a transaction. */
export function bringSubtasksAlong(
  collaborators: Collaborators,
  parent: Task,
  actor: Actor,
): Task[] {
  const { store } = collaborators;
  const started = openChildren(store, parent).filter(
    ({ status, base }) => status !== 'backlog' || base !== null,
  );
  for (const child of started) {
    if (!store.moves.isMoving(child.id)) enqueueMove(collaborators, child, null, actor);
  }
  return started;
}

/** Call it in a transaction. Without a wish, the task follows wherever its parent has gone. */
export function enqueueMove(
  { store, queue }: Collaborators,
  { id }: Task,
  wish: Wish | null,
  onBehalfOf: Actor,
): { move: number; job: number } {
  const actor = wish === null ? SYSTEM : onBehalfOf;
  const move = store.moves.insert(id, wish, actor);
  const lane = taskLane(id);
  const job = queue.enqueue({
    kind: 'reparent',
    task: id,
    lane,
    payload: { move },
    actor,
    onBehalfOf,
  });
  return { move, job };
}

/** Waits for the moves of those tasks that nothing else keeps busy. Call it right after storing them. */
export async function awaitMoves(
  { queue }: Collaborators,
  tasks: readonly Task[],
  watcher: Pick<Call, 'progress' | 'signal'>,
): Promise<void> {
  await Promise.all(
    tasks.map(async (task) => {
      // A person can keep its lane for hours without changing its status.
      const isBusy = isActive(task) || isOccupied(task);
      if (!isBusy && !queue.has(task.id, 'turn', ...READING_JOBS)) {
        await queue.firstRunOf(task.id, 'reparent', watcher);
        return;
      }
      const message = `${task.code} is busy, and is moved off ${task.parent ?? task.target} afterwards.`;
      watcher.progress({ kind: 'notice', message });
    }),
  );
}
