import type { Result } from '../../shared/protocol/methods';
import type { ConfigFile } from '../config/config-file';
import { BUILT_IN_PROFILE } from '../config/schema';
import { type ListedBranch, recentBranches } from '../git/recent-branches';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';

const MOST_BRANCHES = 1000;

/** What a task can land on or be linked to. */
export async function listBranches({
  store,
  repository,
}: {
  store: Store;
  repository: Repository;
}): Promise<Result<'lazy/branches/list'>> {
  const isOfTask = ({ name, isRemote }: ListedBranch): boolean =>
    store.tasks.withCode(name.slice(name.lastIndexOf('/') + 1))?.branch ===
    (isRemote ? name.slice(name.indexOf('/') + 1) : name);
  const branches: ListedBranch[] = [];
  for (const branch of await recentBranches(repository)) {
    if (branches.length === MOST_BRANCHES) break;
    if (!isOfTask(branch)) branches.push(branch);
  }
  return { branches };
}

export function listAgents({ configFile }: { configFile: ConfigFile }): Result<'lazy/agents/list'> {
  const { agents } = configFile.read().config;
  return {
    agents: [...new Set([...Object.keys(agents), BUILT_IN_PROFILE])].map((name) => ({
      name,
      harness: agents[name]?.harness ?? BUILT_IN_PROFILE,
      model: agents[name]?.model ?? null,
      description: agents[name]?.description ?? null,
    })),
  };
}
