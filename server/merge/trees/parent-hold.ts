import { taskLane } from '../../../shared/jobs';
import { isActive } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { JobQueue } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { parentOf } from '../../tasks/tree';

/**
 * Runs an accept's `work` while nothing else changes the branch of the task's parent. Call it in
 * the same tick as `treeGates`, which lets only two accepts through under a running parent: one by
 * that parent's agent, and one that a crash cut short. Both run inside the turn's hold, because
 * the agent may be waiting for the target's lane, which the caller has.
 */
export function withParentHeld<T>(
  { store, queue, repository }: { store: Store; queue: JobQueue; repository: Repository },
  task: Task,
  _accept: Accept,
  work: () => Promise<T>,
): Promise<T> {
  const parent = parentOf(store, task);
  if (parent === null) return work();
  const lane = taskLane(parent.id);
  if (!isActive(parent)) {
    return queue.hold(lane, async () => {
      // First, or the squash would hide what a person has committed to the parent.
      const tip = await repository.branchTip(parent.branch);
      await noticeHandCommits({ store, repository }, parent.id, tip);
      return work();
    });
  }

  const working = work();
  // If the turn ends first, its lane passes to this accept and not to the next job.
  void queue.hold(lane, () => Promise.allSettled([working]));
  return working;
}
