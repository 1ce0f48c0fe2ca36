import type { TaskId } from '../../../shared/ids';
import type { StatsOverview } from '../../../shared/protocol/stats';
import { RecentValues } from '../../../shared/recent-values';
import { ENDED } from '../../../shared/task-status';
import { countOwnCommits } from '../../git/own-commits';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { changeRange } from '../../tasks/change-range';

interface Collaborators {
  store: Store;
  repository: Repository;
}

/** An ended task's count stays as it is, and a large subtree is mostly ended tasks. */
const ofEndedTasks = new RecentValues<number | null>(5000, () => 1);

export async function countCommits(
  collaborators: Collaborators,
  ids: readonly TaskId[],
): Promise<StatsOverview['commits']> {
  const counts: number[] = [];
  for (const id of ids) {
    const task = collaborators.store.tasks.get(id);
    const read = (): Promise<number | null> => commitsOf(collaborators, task);
    const count = await (ENDED.includes(task.status)
      ? ofEndedTasks.get([id, task.base, task.head].join(), read)
      : read());
    if (count !== null) counts.push(count);
  }
  return {
    count: counts.length === 0 ? null : counts.reduce((sum, count) => sum + count),
    unknownTasks: ids.length - counts.length,
  };
}

async function commitsOf({ store, repository }: Collaborators, task: Task): Promise<number | null> {
  const range = await changeRange(repository, task);
  if (range === null || range.from === range.to) return 0;
  return countOwnCommits(repository, range, store.moves.formerBases(task.id));
}
