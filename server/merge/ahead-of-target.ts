import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Store } from '../store/store';
import type { TargetTip } from '../store/sync-table';
import type { Task } from '../store/task-table';
import { knownTip, type TipCollaborators } from './sync/known-tip';
import { moveAgain } from './trees/plan-move';

/**
 * Whether the task has all of its target, and is built on commits that the target lacks: the target
 * was set back, or a move is unfinished. A merge would take their files out and leave them in the
 * history, where git would see a deletion if the task's target ever came to have them.
 */
export async function isAheadOfTarget(
  collaborators: TipCollaborators & { store: Store },
  task: Task,
  head: CommitId,
  tip: TargetTip,
): Promise<boolean> {
  const { repository } = collaborators;
  const { base } = task;
  if (base === null || (await repository.mergeBase(tip.commit, head)) !== tip.commit) return false;
  if (await repository.isAncestor(base, tip.commit)) return false;
  // When a fetch fails, the tip is the local branch, which may only be behind the remote's.
  const known = await knownTip(collaborators, task);
  return known === null || !(await repository.isAncestor(base, known.commit));
}

export function aheadOfTarget(task: Task, { name }: TargetTip): Refusal {
  const message = `${task.code} is built on commits that ${name} does not have, and a merge cannot take those out.`;
  return new Refusal('ahead_of_target', message, {
    next: `Move it onto ${name} as that is now. Its own work is kept, and a conflict gets a turn.`,
    ...moveAgain(task, task, `Move it onto ${name}`, { resolve: true }),
  });
}
