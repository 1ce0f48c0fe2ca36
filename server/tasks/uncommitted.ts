import type { RepoPath } from '../../shared/ids';
import type { Environments } from '../runner/environments';
import type { Task } from '../store/task-table';
import type { WorkspaceOf } from './current-head';

/** As many files as a refusal or a summary names. */
export const FILES_NAMED = 100;

export async function uncommittedFiles(
  { environments, workspaceOf }: { environments: Environments; workspaceOf: WorkspaceOf },
  task: Task,
): Promise<RepoPath[]> {
  if (task.base === null) return [];
  return environments.whilePaused(task.id, () => workspaceOf(task).uncommittedFiles());
}
