import { setImmediate } from 'node:timers/promises';
import type { TaskId } from '../../../shared/ids';
import type { StatsScope } from '../../../shared/protocol/stats';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';

const TASKS_AT_ONCE = 200;

export interface Selection {
  root: Task;
  ids: TaskId[];
  scope: StatsScope;
}

export function selectTasks(
  store: Store,
  name: string,
  { subtree }: { subtree: boolean },
): Selection {
  const root = findTask(store, name);
  const below = store.stats.descendants(root.code);
  return {
    root,
    ids: subtree ? [root.id, ...below] : [root.id],
    scope: { task: root.code, subtree, descendants: below.length },
  };
}

/** Reads a few tasks at a time, so that the daemon answers others meanwhile. */
export async function readInSlices<Row>(
  ids: readonly TaskId[],
  read: (some: TaskId[]) => Row[],
): Promise<Row[]> {
  const slices: Row[][] = [];
  for (let from = 0; from < ids.length; from += TASKS_AT_ONCE) {
    if (from > 0) await setImmediate();
    slices.push(read(ids.slice(from, from + TASKS_AT_ONCE)));
  }
  return slices.flat();
}
