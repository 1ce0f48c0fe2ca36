import type { AgentProfile } from '../../shared/protocol/choices';
import type { Result } from '../../shared/protocol/methods';
import { TASK_TYPES } from '../../shared/task-type';
import { profileNameOf, resolveProfile } from '../agents/profiles';
import { BUILT_IN_PROFILES } from '../agents/registry';
import type { ConfigFile } from '../config/config-file';
import { type Config, defaultConfig } from '../config/schema';
import { type ListedBranch, recentBranches } from '../git/recent-branches';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import { taskOfBranch } from './find-task';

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
    taskOfBranch(store, isRemote ? name.slice(name.indexOf('/') + 1) : name) !== null;
  const branches: ListedBranch[] = [];
  for (const branch of await recentBranches(repository)) {
    if (branches.length === MOST_BRANCHES) break;
    if (!isOfTask(branch)) branches.push(branch);
  }
  return { branches };
}

export function listAgents({ configFile }: { configFile: ConfigFile }): Result<'lazy/agents/list'> {
  const { config, errors } = configFile.read();
  const [problem] = errors;
  return {
    agents: profilesOf(config),
    defaults: Object.fromEntries(
      TASK_TYPES.map((type) => [type, profileNameOf(config, { agent: null, type })]),
    ),
    unreadable: problem === undefined ? null : { problem, builtIn: profilesOf(defaultConfig()) },
  };
}

function profilesOf(config: Config): AgentProfile[] {
  return [...new Set([...Object.keys(config.agents), ...BUILT_IN_PROFILES])].map((name) => {
    const profile = resolveProfile(config, { agent: name, type: 'task' });
    return {
      name,
      harness: profile.harnessName,
      model: profile.model,
      description: config.agents[name]?.description ?? null,
      endpoint: profile.endpoint,
      credential: profile.credential,
      isConfigured: Object.hasOwn(config.agents, name),
    };
  });
}
