import { taskLane } from '../../../shared/jobs';
import type { Problem } from '../../../shared/refusal';
import { heldProblem } from '../../../shared/task-actions';
import { isActive } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { holdTaskUnless } from '../../tasks/hold-task';
import { parentOf } from '../../tasks/tree';

/**
 * Runs an accept's `work` while nothing else changes the branch of the task's parent. Call it in
 * the same tick as `treeGates`, which lets only two accepts through under a running parent: one by
 * that parent's agent, and one that a crash cut short. Both run inside the turn's hold, because
 * the agent may be waiting for the target's lane, which the caller has.
 *
 * Gives the reason if `work` was not run, because a person has taken the parent meanwhile.
 */
export async function withParentHeld(
  collaborators: { store: Store; queue: JobQueue; repository: Repository },
  task: Task,
  accept: Accept,
  work: () => Promise<void>,
): Promise<Problem | null> {
  const { store, queue, repository } = collaborators;
  const parent = parentOf(store, task);
  if (parent === null || isActive(parent)) {
    const working = work();
    // If the turn ends first, its lane passes to this accept and not to the next job.
    if (parent !== null) void queue.hold(taskLane(parent.id), () => Promise.allSettled([working]));
    await working;
    return null;
  }

  // One with a squash may have landed, so it cannot be handed back.
  const whyNot = accept.squash === null ? heldProblem : () => null;
  const held = await holdTaskUnless(collaborators, parent.id, whyNot, async () => {
    // First, or the squash would hide what a person has committed to the parent.
    await noticeHandCommits(collaborators, parent.id, await repository.branchTip(parent.branch));
    await work();
  });
  return held.kind === 'refused' ? held.problem : null;
}
