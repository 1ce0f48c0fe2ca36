import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { Store } from '../store/store';

export interface ManualTurn {
  from: CommitId;
  to: CommitId;
  actor: Actor;
  /** What they committed, in Markdown. Its first line sums it up. */
  account: string;
}

/** Records a person's move of a task's branch, and gives the turn's number. Hold the task's lane. */
export function recordManualTurn(
  store: Store,
  task: TaskId,
  { from, to, actor, account }: ManualTurn,
): number {
  return store.transaction(() => {
    const number = store.tasks.get(task).turnCount + 1;
    const promptVersion = store.prompts.latest(task).version;
    store.turns.addManual(
      { task, number, promptVersion, commitBefore: from, commitAfter: to },
      { actor, content: account },
    );
    store.tasks.update(task, { turnCount: number, head: to });
    return number;
  });
}
