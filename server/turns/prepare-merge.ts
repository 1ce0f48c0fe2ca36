import type { ReportProgress } from '../../shared/progress';
import { problemOf } from '../../shared/refusal';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { filesOf } from '../tasks/pending-merge';
import { explainOverwrite } from '../tasks/uncommitted';
import type { Workspace } from '../workspace/workspace';
import { runAutomation } from './automation';
import { showHead } from './git-view';
import type { TurnContext, Workplace } from './turn-context';

/** Writes the files of an unfinished merge, if there is one, and runs the project's commands. */
export async function prepareWorktree(
  store: Store,
  context: TurnContext,
  workplace: Workplace,
): Promise<void> {
  const { task, progress, signal } = context;
  const merge = store.syncs.unfinishedMerge(task.id);
  if (merge === null) return runAutomation(store, context, workplace);

  await workplace.environment.whilePaused(() =>
    writeUnfinishedMerge(store, task, workplace.workspace, progress),
  );
  await showHead(workplace, workplace.head, signal, merge.plan.to);
  try {
    await runAutomation(store, context, workplace);
  } catch (error) {
    signal.throwIfAborted();
    // Markers in a file that the set-up reads would otherwise keep out the agent that removes them.
    const message = `Going on with the merge, although ${problemOf(error).message}`;
    progress({ kind: 'notice', message });
  }
}

/** Whoever commits next makes the merge commit, so its files must be there first. Pause the task. */
export async function writeUnfinishedMerge(
  store: Store,
  task: Task,
  workspace: Workspace,
  progress: ReportProgress,
): Promise<void> {
  // Read here, since an abort may have had the worktree first.
  const merge = store.syncs.unfinishedMerge(task.id);
  if (merge === null) return;
  try {
    await workspace.writeMerge(filesOf(merge), progress);
  } catch (error) {
    explainOverwrite(task.code, error);
  }
}
