import { SYSTEM } from '../../../shared/call';
import type { CommitId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { isOccupied } from '../../../shared/task-actions';
import { ENDED, isActive } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { JobQueue, Watcher } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { enqueueSync } from '../sync/enqueue-sync';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  repository: Repository;
}

/** Has a parent take in what a forge has merged into its branch there, by a sync with that branch. */
export async function updateParent(
  collaborators: Collaborators,
  { id, code, origin }: Task,
  merge: CommitId,
  watcher: Watcher,
): Promise<void> {
  const { store, queue, repository } = collaborators;
  const isSettled = async (): Promise<boolean> => {
    const { status, branch } = store.tasks.get(id);
    const tip = await repository.branchTip(branch);
    return ENDED.includes(status) || (tip !== null && (await repository.isAncestor(merge, tip)));
  };
  const requireIdle = (): void => {
    const parent = store.tasks.get(id);
    if (!isActive(parent) && !isOccupied(parent)) return;
    throw new Refusal('parent_busy', `${code} is busy, and takes the merge in when it rests.`, {
      next: 'Wait for it.',
      command: `lazy wait ${code}`,
    });
  };
  if (await isSettled()) return;
  requireIdle();
  if (store.syncs.unfinishedMerge(id) === null) {
    const source = origin?.kind === 'link' ? 'link' : 'branch';
    await queue.follow(enqueueSync(collaborators, { id }, SYSTEM, { source }).job, watcher);
    if (await isSettled()) return;
    requireIdle();
  }
  throw new Refusal('parent_behind', `${code} could not take in what was merged into its branch.`, {
    next: 'A sync says what is in the way, and has its agent resolve any conflict.',
    command: `lazy sync ${code}`,
    action: { title: `Sync ${code}`, method: 'lazy/sync/run', params: { task: code } },
  });
}
