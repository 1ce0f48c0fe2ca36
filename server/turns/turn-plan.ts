import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { type Profile, resolveProfile } from '../agents/profiles';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Credential, Credentials } from '../proxy/credentials';
import type { Fallback, Upstream } from '../proxy/grants';
import { unlessAborted } from '../runner/environment-life';
import type { Task } from '../store/task-table';

/** What a turn runs with, read afresh for each turn. */
export interface TurnPlan {
  config: Config;
  profile: Profile;
  /** Reads the secrets, which may be in a keychain. Null for a profile without an endpoint. */
  upstream: (signal: AbortSignal) => Promise<Upstream | null>;
}

/** Refuses a broken configuration, an unknown agent or a missing credential. */
export function planTurn(
  { configFile, credentials }: { configFile: ConfigFile; credentials: Credentials },
  task: Pick<Task, 'agent' | 'type'>,
): TurnPlan {
  const config = configFile.require();
  const profile = resolveProfile(config, task);
  const fallbacks = profile.endpoint === null ? [] : fallbacksOf(config, profile.name);
  if (profile.credential !== null) credentials.requirePresent(profile.credential, profile.name);
  for (const { credentialName: name } of fallbacks) {
    if (name !== null) credentials.requirePresent(name, { fallbackOf: profile.name });
  }

  async function withSecret<Place extends { credentialName: string | null }>(
    place: Place,
  ): Promise<Place & { credential: Credential | null }> {
    const name = place.credentialName;
    return {
      ...place,
      credential: name === null ? null : await credentials.require(name, profile.name),
    };
  }
  async function readUpstream(): Promise<Upstream | null> {
    if (profile.endpoint === null) return null;
    return withSecret({
      profile: profile.name,
      endpoint: profile.endpoint,
      credentialName: profile.credential,
      fallbacks: await Promise.all(fallbacks.map(withSecret)),
      timeoutMs: config.proxy.upstream_timeout * 1000,
      isCursor:
        profile.harnessName === 'cursor' ||
        /\.cursor\.sh\.?$/.test(new URL(profile.endpoint).hostname),
    });
  }
  return { config, profile, upstream: (signal) => unlessAborted(readUpstream(), signal) };
}

function fallbacksOf(config: Config, profile: string): Omit<Fallback, 'credential'>[] {
  return config.proxy.fallback
    .filter(({ agents = [config.agent.agent_id] }) => agents.includes(profile))
    .map(({ endpoint, model = null, credential }) => ({
      endpoint,
      model,
      credentialName: credential === NO_CREDENTIAL ? null : credential,
    }));
}
