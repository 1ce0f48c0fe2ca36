import type { ConfigFile } from '../../config/config-file';
import { detectRemote } from '../../git/detect';
import type { Repository } from '../../git/repository';
import { newestTip } from '../../git/start-point';
import type { Store } from '../../store/store';
import type { TargetTip } from '../../store/sync-table';
import type { Task } from '../../store/task-table';
import { awaitedMerges } from '../../tasks/awaited-merges';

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
  collaborators: TipCollaborators & { store: Store },
  { target, parent, base }: Pick<Task, 'target' | 'parent' | 'base'>,
): Promise<TargetTip | null> {
  const remote = parent === null ? await projectRemote(collaborators) : null;
  const awaited = awaitedMerges(collaborators.store, { target, base });
  return newestTip(collaborators.repository, { target, remote, awaited });
}
