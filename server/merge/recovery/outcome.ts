import type { ReportProgress } from '../../../shared/progress';
import { recoverPublish } from '../../git/publish';
import type { Task } from '../../store/task-table';
import { parentOf } from '../../tasks/tree';
import { recoverTask, type TaskBranchCollaborators } from '../task-branch';
import { isOnTarget } from './find-landing';

/** Finishes or undoes whatever a publish left in the target's checkout. True if the work landed. */
export async function repair(
  collaborators: TaskBranchCollaborators,
  task: Task,
  accept: number,
  progress: ReportProgress,
): Promise<boolean> {
  const { store, repository } = collaborators;
  const { targetBefore: from, squash: to } = store.accepts.get(accept);
  if (from === null || to === null) return false;
  const parent = parentOf(store, task);
  const outcome = await (parent === null
    ? recoverPublish(repository, { target: task.target, from, to })
    : recoverTask(collaborators, parent, { from, to }, progress));
  return outcome === 'landed';
}

/** Asks the branch alone, for when the checkout is beyond repair. Throws if git cannot say. */
export async function branchHas(
  { store, repository }: Pick<TaskBranchCollaborators, 'store' | 'repository'>,
  task: Task,
  accept: number,
): Promise<boolean> {
  const { squash } = store.accepts.get(accept);
  return squash !== null && isOnTarget(repository, squash, await repository.branchTip(task.target));
}
