import type { TaskId } from '../../../shared/ids';
import { ENDED } from '../../../shared/task-status';
import type { Store } from '../../store/store';

/** Calls `listener` once, when the task is complete or abandoned. Returns the way to stop. */
export function onTaskEnd(store: Store, id: TaskId, listener: () => void): () => void {
  const stop = store.onChange((changes) => {
    if (!changes.some(({ area, task }) => area === 'task' && task === id)) return;
    if (!ENDED.includes(store.tasks.get(id).status)) return;
    stop();
    listener();
  });
  return stop;
}
