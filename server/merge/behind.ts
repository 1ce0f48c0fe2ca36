import type { CommitId } from '../../shared/ids';
import type { ConfigFile } from '../config/config-file';
import { detectRemote } from '../git/detect';
import type { Repository } from '../git/repository';
import { newestTip } from '../git/start-point';
import type { Store } from '../store/store';
import type { TargetTip } from '../store/sync-table';
import type { Task } from '../store/task-table';

export interface TipCollaborators {
  repository: Repository;
  configFile: ConfigFile;
}

export async function projectRemote({
  repository,
  configFile,
}: TipCollaborators): Promise<string | null> {
  return configFile.read().config.remote.git_remote ?? (await detectRemote(repository));
}

/** The tip of a task's target, as last fetched. A parent's branch is only ever taken from here. */
export async function knownTip(
  collaborators: TipCollaborators,
  { target, parent }: Pick<Task, 'target' | 'parent'>,
): Promise<TargetTip | null> {
  const remote = parent === null ? await projectRemote(collaborators) : null;
  return newestTip(collaborators.repository, { target, remote });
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
  if (tip === null || head === null) return null;
  if (tip === base) return 0;
  const git = await repository.git();
  // Git no longer has the head of a branch that was deleted by hand long ago.
  const count = await git.text(['rev-list', '--count', tip, `^${head}`, '--'], {
    expect: [0, 128],
  });
  return count === '' ? null : Number(count);
}
