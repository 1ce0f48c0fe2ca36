import type { Actor } from '../../shared/call';
import { NO_CREDENTIAL } from '../../shared/credential-variables';
import type { Payer } from '../../shared/payer';
import { type Problem, Refusal } from '../../shared/refusal';
import { unlessAborted } from '../../shared/unless-aborted';
import { type Profile, resolveProfile } from '../agents/profiles';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Credential } from '../proxy/credentials';
import type { Fallback, Upstream } from '../proxy/grants';
import type { Task } from '../store/task-table';
import { payerOf } from '../tasks/payer';
import type { Payers } from '../usage/payers/payers';
import { isUnpaid } from '../usage/payers/standing';

export interface PlanningCollaborators {
  configFile: ConfigFile;
  payers: Payers;
}

type Planned = Pick<Task, 'agent' | 'type'> & { code?: string };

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
  { configFile, payers }: PlanningCollaborators,
  task: Planned,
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

/**
 * Why a member could not pay for a turn that is to come later. They are told now, while they are
 * there, since nobody else can connect their credential. Other faults are left to the launch.
 */
export function whyUnpaid(
  collaborators: PlanningCollaborators,
  task: Planned,
  actor: Actor,
): Problem | null {
  const payer = payerOf(actor);
  try {
    if (payer !== null) planTurn(collaborators, task, payer);
    return null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const problem = error.toProblem();
    return isUnpaid(problem) ? problem : null;
  }
}

/** The credentials that a turn of the project's default agent spends. */
export function usualCredentials(config: Config): string[] {
  const { name, endpoint, credential } = resolveProfile(config, { agent: null, type: 'task' });
  const fallbacks = endpoint === null ? [] : fallbacksOf(config, name);
  const names = [credential, ...fallbacks.map(({ credentialName }) => credentialName)];
  return [...new Set(names.filter((each) => each !== null))];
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
