import type { CommitId } from '../../../shared/ids';
import type { ConfigFile } from '../../config/config-file';
import { detectRemote } from '../../git/detect';
import type { Repository } from '../../git/repository';
import { newestTip } from '../../git/start-point';
import { RecentValues } from '../../../shared/recent-values';
import type { Store } from '../../store/store';
import type { TargetTip } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { awaitedMerges } from '../../tasks/awaited-merges';

export interface TipCollaborators {
  repository: Repository;
  configFile: ConfigFile;
}

const COUNTS_KEPT = 2000;

/** Every key is made of object ids, so nothing here is invalidated. */
const memories = new WeakMap<Repository, RecentValues<number | null>>();

export async function projectRemote({
  repository,
  configFile,
}: TipCollaborators): Promise<string | null> {
  return configFile.read().config.remote.git_remote ?? (await detectRemote(repository));
}

/** The tip of a task's target, as last fetched. A parent's branch is only ever taken from here. */
export async function knownTip(
  collaborators: TipCollaborators & { store: Store },
  { target, parent, base }: Pick<Task, 'target' | 'parent' | 'base'>,
): Promise<TargetTip | null> {
  const remote = parent === null ? await projectRemote(collaborators) : null;
  const awaited = awaitedMerges(collaborators.store, { target, base });
  return newestTip(collaborators.repository, { target, remote, awaited });
}

/** Stores how many commits of `tip` the task lacks, unless its head has moved on meanwhile. */
export async function recountBehind(
  { store, repository }: { store: Store; repository: Repository },
  task: Task,
  tip: CommitId | null,
): Promise<number | null> {
  const behind = await countBehind(repository, task, tip);
  const now = store.tasks.get(task.id);
  if (now.head === task.head && now.behind !== behind) store.tasks.update(task.id, { behind });
  return behind;
}

async function countBehind(
  repository: Repository,
  { base, head }: Task,
  tip: CommitId | null,
): Promise<number | null> {
  if (tip === null || base === null || head === null) return null;
  if (tip === base) return 0;
  const counts = memories.get(repository) ?? new RecentValues<number | null>(COUNTS_KEPT, () => 1);
  memories.set(repository, counts);
  const count = async (from: CommitId): Promise<number | null> => {
    const git = await repository.git();
    // Git no longer has the head of a branch that was deleted by hand long ago.
    const args = ['rev-list', '--count', tip, `^${from}`, '--'];
    const output = await git.text(args, { expect: [0, 128] });
    return output === '' ? null : Number(output);
  };

  // Tasks share a few bases, so a move of the target takes a run of git for each base, not each
  // task. Whether a head has more of the target than its base, by a merge by hand, is asked once.
  const ofBase = await counts.get(`${base}..${tip}`, () => count(base));
  if (ofBase === null || head === base) return ofBase;
  const mergedByHand = await counts.get(`${base} ${head}`, async () => {
    const ofHead = await count(head);
    return ofHead === null ? null : ofBase - ofHead;
  });
  if (mergedByHand === null) return null;
  return mergedByHand === 0 ? ofBase : counts.get(`${head}..${tip}`, () => count(head));
}
