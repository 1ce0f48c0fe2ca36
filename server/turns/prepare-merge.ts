import { problemOf, Refusal } from '../../shared/refusal';
import type { Store } from '../store/store';
import { filesOf } from '../tasks/pending-merge';
import { overwriteProblem } from '../tasks/uncommitted';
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

  try {
    await workplace.environment.whilePaused(async () => {
      // An abort may have had the worktree first.
      if (store.syncs.unfinishedMerge(task.id) === null) return;
      await workplace.workspace.writeMerge(filesOf(merge), progress);
    });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'checkout_dirty') throw error;
    throw Refusal.from(overwriteProblem(task.code, error.remedy.files ?? []));
  }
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
