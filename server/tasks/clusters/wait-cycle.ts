import { Refusal } from '../../../shared/refusal';
import { isActive } from '../../../shared/task-status';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

/** Refuses a wait that could end only after the waiter's own turn has. */
export function requireNoCycle(store: Store, waiter: Task, awaited: readonly Task[]): void {
  const seen = new Set<string>();
  for (const task of awaited) {
    if (task.id === waiter.id) {
      throw new Refusal(
        'wait_on_self',
        `${waiter.code} is your own task, and cannot wait for itself.`,
        {
          next: 'Name other tasks, or none to wait for your subtasks.',
        },
      );
    }
    if (!leadsTo(store, task, waiter, seen)) continue;
    throw new Refusal(
      'wait_cycle',
      `${task.code} is waiting for ${waiter.code}, so each would wait for the other.`,
      { next: 'Finish your own work, and end your turn.' },
    );
  }
}

function leadsTo(store: Store, from: Task, to: Task, seen: Set<string>): boolean {
  const queue = [from.code];
  for (const code of queue) {
    if (code === to.code) return true;
    const task = seen.has(code) ? null : store.tasks.withCode(code);
    seen.add(code);
    if (task !== null) queue.push(...awaitedBy(task));
  }
  return false;
}

/** A working cluster does not rest before its subtasks do, whether or not it has said so yet. */
function awaitedBy(task: Task): string[] {
  if (task.afterTask !== null) return [task.afterTask];
  return isActive(task) ? [...(task.waiting?.on ?? []), ...(task.cluster?.running ?? [])] : [];
}
