import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { parentOf } from './tree';

/** Whether `task` is `ancestor` or lies below it. */
export function isWithin(store: Store, task: Task, ancestor: Task): boolean {
  if (task.id === ancestor.id) return true;
  const parent = parentOf(store, task);
  return parent !== null && isWithin(store, parent, ancestor);
}
