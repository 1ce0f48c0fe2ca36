import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { TaskType } from '../../shared/task-type';
import { BUILT_IN_PROFILE, type Config, type ProfileConfig } from '../config/schema';
import type { Harness } from './harness';
import type { McpServer } from './mcp-server';
import { HARNESSES, type HarnessName } from './registry';

/** An `[agents.NAME]` table, with what its harness supplies filled in. */
export interface Profile {
  name: string;
  harnessName: HarnessName;
  harness: Harness;
  model: string | null;
  endpoint: string | null;
  /** A credential's name, or null when none is needed. */
  credential: string | null;
  command: string[] | null;
  env: Record<string, string>;
  mcpServers: McpServer[];
}

/** The profile that the task names, else that of its type, else the project's default. */
export function resolveProfile(
  config: Config,
  task: { agent: string | null; type: TaskType },
): Profile {
  const name = task.agent ?? config.agent.by_type[task.type] ?? config.agent.agent_id;
  const profiles = new Map<string, ProfileConfig>([
    [BUILT_IN_PROFILE, { harness: BUILT_IN_PROFILE, env: {} }],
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
  const credential = written.credential ?? harness.defaults.credential;
  return {
    name,
    harnessName: written.harness,
    harness,
    model: written.model ?? null,
    endpoint: written.endpoint ?? harness.defaults.endpoint,
    credential: credential === NO_CREDENTIAL ? null : credential,
    command: written.command ?? null,
    env: written.env,
    mcpServers: [],
  };
}
