import type { TaskId } from '../../../shared/ids';
import { ENDED } from '../../../shared/task-status';
import type { Log } from '../../home/log';
import type { VariableFile } from '../../home/variable-file';
import type { Store } from '../../store/store';

interface Collaborators {
  store: Store;
  variableFile: VariableFile;
  log: Log;
}

/**
 * Deletes a task's variables right after the commit that ends it, however it ends. A crash can part
 * the two, so call this before serving: a reopen must not find them.
 */
export function expireVariables({ store, variableFile, log }: Collaborators): void {
  let isFailing = false;
  const sweep = (isSuspect: (task: TaskId) => boolean): void => {
    try {
      for (const id of variableFile.tasks().filter((task) => isFailing || isSuspect(task))) {
        const [task] = store.tasks.withIdPrefix(id, 1);
        // One that a restore made unknown comes back if that is undone.
        if (task === undefined || !ENDED.includes(task.status)) continue;
        variableFile.replace(id, new Map());
        store.announce({ area: 'env', task: id });
      }
      isFailing = false;
    } catch (error) {
      // The task has ended all the same. The next change to any task tries again.
      if (!isFailing) log.error('The variables of ended tasks could not be deleted', error);
      isFailing = true;
    }
  };

  variableFile.removeDrafts();
  sweep(() => true);
  store.onChange((changes) => {
    const tasks = changes.filter(({ area }) => area === 'task').map(({ task }) => task);
    if (tasks.length > 0) sweep((task) => tasks.includes(task));
  });
}
