import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { type Profile, resolveProfile } from '../agents/profiles';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Credentials } from '../proxy/credentials';
import type { Fallback, Upstream } from '../proxy/grants';
import type { Task } from '../store/task-table';

/** What a turn runs with, read afresh for each turn. */
export interface TurnPlan {
  config: Config;
  profile: Profile;
  /** Null for a profile without an endpoint. */
  upstream: Upstream | null;
}

/** Refuses a broken configuration, an unknown agent or a missing credential. */
export function planTurn(
  { configFile, credentials }: { configFile: ConfigFile; credentials: Credentials },
  task: Pick<Task, 'agent' | 'type'>,
): TurnPlan {
  const config = configFile.require();
  const profile = resolveProfile(config, task);
  const credential =
    profile.credential === null ? null : credentials.require(profile.credential, profile.name);
  if (profile.endpoint === null) return { config, profile, upstream: null };
  const upstream = {
    profile: profile.name,
    endpoint: profile.endpoint,
    credential,
    credentialName: profile.credential,
    fallbacks: fallbacksOf(config, profile.name, credentials),
    timeoutMs: config.proxy.upstream_timeout * 1000,
  };
  return { config, profile, upstream };
}

function fallbacksOf(config: Config, profile: string, credentials: Credentials): Fallback[] {
  return config.proxy.fallback
    .filter(({ agents = [config.agent.agent_id] }) => agents.includes(profile))
    .map(({ endpoint, model = null, credential: name }) =>
      name === NO_CREDENTIAL
        ? { endpoint, model, credential: null, credentialName: null }
        : { endpoint, model, credential: credentials.require(name, profile), credentialName: name },
    );
}
