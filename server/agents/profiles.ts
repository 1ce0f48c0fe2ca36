import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { TaskType } from '../../shared/task-type';
import type { Config, ProfileConfig } from '../config/schema';
import type { Harness } from './harness';
import type { McpServer } from './mcp-server';
import type { ModelApi } from './model-api';
import { BUILT_IN_PROFILES, HARNESSES, type HarnessName, isBuiltInProfile } from './registry';

/** An `[agents.NAME]` table, with what its harness supplies filled in. */
export interface Profile {
  name: string;
  harnessName: HarnessName;
  harness: Harness;
  model: string | null;
  endpoint: string | null;
  api: ModelApi | undefined;
  /** A credential's name, or null when none is needed. */
  credential: string | null;
  command: string[] | null;
  env: Record<string, string>;
  mcpServers: McpServer[];
}

interface Chooser {
  agent: string | null;
  type: TaskType;
}

/** The profile that the task names, else that of its type, else the project's default. */
export function profileNameOf(config: Config, task: Chooser): string {
  return task.agent ?? config.agent.by_type[task.type] ?? config.agent.agent_id;
}

export function hasProfile(config: Config, name: string): boolean {
  return isBuiltInProfile(name) || Object.hasOwn(config.agents, name);
}

export function resolveProfile(config: Config, task: Chooser): Profile {
  const name = profileNameOf(config, task);
  const profiles = new Map<string, ProfileConfig>([
    ...BUILT_IN_PROFILES.map(
      (harness) => [harness, { harness, env: {}, mcp_servers: {} }] as const,
    ),
    ...Object.entries(config.agents),
  ]);
  const written = profiles.get(name);
  if (written === undefined) {
    const known = [...profiles.keys()].join(', ');
    throw new Refusal(
      'unknown_agent',
      `There is no agent profile "${oneLine(name)}". The profiles are: ${known}.`,
      { next: 'Choose one of them, or add an [agents.NAME] table to lazy.toml.' },
    );
  }
  const harness = HARNESSES[written.harness];
  const route = harness.route?.(written);
  const credential = route?.credential ?? written.credential ?? unnamedCredential(written);
  return {
    name,
    harnessName: written.harness,
    harness,
    model: written.model ?? null,
    endpoint: route?.endpoint ?? written.endpoint ?? harness.defaults.endpoint,
    api: route?.api,
    credential: credential === NO_CREDENTIAL ? null : credential,
    command: written.command ?? null,
    env: written.env,
    mcpServers: Object.entries(written.mcp_servers).map(
      ([name, { command, env = {}, url = '', headers = {} }]) =>
        command === undefined
          ? { name, kind: 'http', url, headers }
          : { name, kind: 'stdio', command, env },
    ),
  };
}

/** Whether a provider's credential goes to another's endpoint without the profile saying so. */
export function lendsCredential(written: ProfileConfig): boolean {
  return (
    written.credential === undefined &&
    hasOwnEndpoint(written) &&
    unnamedCredential(written) !== NO_CREDENTIAL
  );
}

/** Whether the profile names an API although its harness has no choice of one. */
export function ignoresApi({ api, harness }: ProfileConfig): boolean {
  return api !== undefined && HARNESSES[harness].route === undefined;
}

function unnamedCredential(written: ProfileConfig): string {
  // Existing claude-code profiles reach their gateways this way, so they get a warning instead.
  const staysHome = hasOwnEndpoint(written) && written.harness !== 'claude-code';
  return staysHome ? NO_CREDENTIAL : HARNESSES[written.harness].defaults.credential;
}

function hasOwnEndpoint({ harness, endpoint }: ProfileConfig): boolean {
  if (endpoint === undefined) return false;
  const usual = HARNESSES[harness].defaults.endpoint;
  return usual === null || new URL(usual).origin !== new URL(endpoint).origin;
}
