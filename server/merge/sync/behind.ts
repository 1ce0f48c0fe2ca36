import type { CommitId } from '../../../shared/ids';
import { RecentValues } from '../../../shared/recent-values';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

/** How many commits each of two lacks of the other. Null if git no longer has one of them. */
type Distance = { ahead: number; behind: number } | null;

interface Memory {
  distances: RecentValues<Distance>;
  /** How much more of its target a head has than its base, by a merge by hand. */
  mergedByHand: RecentValues<number | null>;
}

const COUNTS_KEPT = 2000;

/** Every key is made of object ids, so nothing here is invalidated. */
const memories = new WeakMap<Repository, Memory>();

/** Stores how many commits of `tip` the task lacks, unless its head has moved on meanwhile. */
export async function recountBehind(
  { store, repository }: { store: Store; repository: Repository },
  task: Task,
  tip: CommitId | null,
): Promise<void> {
  const earlier = store.syncs.seenTip(task.id);
  const behind = tip === null ? null : await countBehind(repository, task, { tip, earlier });
  const now = store.tasks.get(task.id);
  if (now.head === task.head && now.behind !== behind) store.tasks.update(task.id, { behind });
}

/** `earlier` is a tip that the target had before, against which the task may have been counted. */
export async function countBehind(
  repository: Repository,
  { base, head }: Pick<Task, 'base' | 'head'>,
  { tip, earlier }: { tip: CommitId; earlier: CommitId | null },
): Promise<number | null> {
  if (base === null || head === null) return null;
  if (tip === base) return 0;
  const ofBase = await distanceOf(repository, base, tip, earlier);
  if (ofBase === null || head === base) return ofBase?.behind ?? null;

  const mergedByHand = await memoryOf(repository).mergedByHand.get(`${base} ${head}`, async () => {
    const ofHead = await distanceOf(repository, head, tip);
    return ofHead && ofBase.behind - ofHead.behind;
  });
  if (mergedByHand === null) return null;
  if (mergedByHand === 0) return ofBase.behind;
  return (await distanceOf(repository, head, tip))?.behind ?? null;
}

/** Through `earlier` where that is sound, so that one run of git serves all of a target's tasks. */
function distanceOf(
  repository: Repository,
  from: CommitId,
  tip: CommitId,
  earlier: CommitId | null = null,
): Promise<Distance> {
  return memoryOf(repository).distances.get(`${from}...${tip}`, async () => {
    if (earlier !== null && earlier !== from && earlier !== tip) {
      const [before, since] = await Promise.all([
        distanceOf(repository, from, earlier),
        distanceOf(repository, earlier, tip),
      ]);
      if (since?.ahead === 0 && (before === null || before.ahead === 0)) {
        return before && { ahead: 0, behind: before.behind + since.behind };
      }
    }
    const git = await repository.git();
    const args = ['rev-list', '--count', '--left-right', `${from}...${tip}`, '--'];
    const output = await git.text(args, { expect: [0, 128] });
    const [ahead, behind] = output.split('\t').map(Number);
    return ahead === undefined || behind === undefined ? null : { ahead, behind };
  });
}

function memoryOf(repository: Repository): Memory {
  const memory = memories.get(repository) ?? {
    distances: new RecentValues<Distance>(COUNTS_KEPT, () => 1),
    mergedByHand: new RecentValues<number | null>(COUNTS_KEPT, () => 1),
  };
  memories.set(repository, memory);
  return memory;
}
