import { NO_CREDENTIAL } from '../../shared/credential-variables';
import type { Payer } from '../../shared/payer';
import { type Profile, resolveProfile } from '../agents/profiles';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Credential } from '../proxy/credentials';
import type { Fallback, Upstream } from '../proxy/grants';
import { unlessAborted } from '../runner/environment-life';
import type { Task } from '../store/task-table';
import type { Payers } from '../usage/payers/payers';

/** What a turn runs with, read afresh for each turn. */
export interface TurnPlan {
  config: Config;
  profile: Profile;
  payer: Payer;
  /** Reads the secrets, which may be in a keychain. Null for a profile without an endpoint. */
  upstream: (signal: AbortSignal) => Promise<Upstream | null>;
}

/** Refuses a broken configuration, an unknown agent or a payer without the credential. */
export function planTurn(
  { configFile, payers }: { configFile: ConfigFile; payers: Payers },
  task: Pick<Task, 'agent' | 'type'> & { code?: string },
  payer: Payer,
): TurnPlan {
  const config = configFile.require();
  const profile = resolveProfile(config, task);
  payers.requireStanding(payer, task.code);
  const credentials = payers.credentialsOf(payer);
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
  async function upstream(signal: AbortSignal): Promise<Upstream | null> {
    const read = await unlessAborted(readUpstream(), signal);
    // A set-up can take minutes, and a grant that is issued after a removal would outlive it.
    payers.requireStanding(payer, task.code);
    return read;
  }
  return { config, profile, payer, upstream };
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
