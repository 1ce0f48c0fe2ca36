import type { TaskId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import type { Log } from '../home/log';
import { prepareChangeList } from '../review/diff/change-list';
import { refreshProtected } from '../review/protected/protected-files';
import type { Environments } from '../runner/environments';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { WorkspaceOf } from '../tasks/current-head';
import { explainOverwrite } from '../tasks/uncommitted';
import type { Advance } from '../workspace/workspace';

export interface TaskBranchCollaborators {
  store: Store;
  configFile: ConfigFile;
  repository: Repository;
  environments: Environments;
  workspaceOf: WorkspaceOf;
  log: Log;
}

/** Brings a merge into a task's branch and worktree. The caller holds the task's lane. */
export async function advanceTask(
  { environments, workspaceOf }: TaskBranchCollaborators,
  task: Task,
  advance: Advance,
  progress: ReportProgress,
): Promise<'published' | 'target_moved'> {
  try {
    return await environments.whilePaused(task.id, () =>
      workspaceOf(task).advance(advance, progress),
    );
  } catch (error) {
    explainOverwrite(task.code, error);
  }
}

/** Finishes or undoes an `advanceTask` that was cut short, and says which. */
export function recoverTask(
  { environments, workspaceOf }: TaskBranchCollaborators,
  task: Task,
  advance: Advance,
  progress: ReportProgress,
): Promise<'landed' | 'not_landed'> {
  return environments.whilePaused(task.id, () =>
    workspaceOf(task).recoverAdvance(advance, progress),
  );
}

/** Works out again what a review shows of a task whose head has moved. */
export async function refreshReview(
  collaborators: TaskBranchCollaborators,
  id: TaskId,
): Promise<void> {
  const { store, log } = collaborators;
  const task = store.tasks.get(id);
  try {
    await refreshProtected(collaborators, task);
    await prepareChangeList(collaborators, task);
  } catch (error) {
    // The merge stands, and both are worked out again whenever they are asked for.
    log.error(`The review of ${task.code} could not be refreshed`, error);
  }
}
