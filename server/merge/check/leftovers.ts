import { join } from 'node:path';
import type { TaskId } from '../../../shared/ids';
import { namesIn } from '../../git/disk';
import type { Repository } from '../../git/repository';
import type { ProjectLayout } from '../../home/layout';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { CheckCheckout } from '../../workspace/check-checkout';

interface Collaborators {
  store: Store;
  repository: Repository;
  layout: ProjectLayout;
}

export function checkoutFor({ repository, layout }: Collaborators, task: Task): CheckCheckout {
  return new CheckCheckout(repository, join(checksFolder(layout), task.id), task);
}

/** Removes the checkouts of checks that a crash cut short. Call it before any job runs. */
export async function removeLeftoverChecks(collaborators: Collaborators): Promise<void> {
  const { store, layout } = collaborators;
  for (const name of await namesIn(checksFolder(layout))) {
    const [task] = store.tasks.withIdPrefix(name, 1);
    if (task?.id !== (name as TaskId)) continue;
    store.checks.forgetRunning(task.id);
    await checkoutFor(collaborators, task).remove();
  }
}

function checksFolder(layout: ProjectLayout): string {
  return join(layout.folder, 'checks');
}
