import type { RepoPath } from '../../shared/ids';
import { Refusal, type Remedy } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { someNames } from '../../shared/some-names';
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

/** Rethrows what a merge into a task's worktree threw, in the task's terms if files were in its way. */
export function explainOverwrite(code: string, error: unknown): never {
  if (!(error instanceof Refusal) || error.code !== 'checkout_dirty') throw error;
  const { files = [] } = error.remedy;
  const message = `The merge would overwrite uncommitted work in the worktree of ${code}: ${someNames(files)}.`;
  throw new Refusal('dirty_worktree', message, {
    next: 'Have the agent commit or delete them.',
    ...askToCommit(code, files),
  });
}

export function askToCommit(code: string, files: readonly RepoPath[]): Omit<Remedy, 'next'> {
  const message = 'Commit the uncommitted files that belong to this task, and delete the rest.';
  return {
    command: `lazy unblock ${code} -m ${shellQuote(message)}`,
    action: {
      title: 'Ask the agent to commit',
      method: 'lazy/turns/unblock',
      params: { task: code, message },
    },
    files: files.slice(0, FILES_NAMED),
  };
}
