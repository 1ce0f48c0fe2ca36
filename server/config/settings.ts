import { BUILT_IN_PROFILES } from '../agents/registry';
import type { ConfigReading } from './config-file';
import { dotted, valueAt } from './key-path';
import { knownSettings } from './known-keys';
import { DEFAULT_PROFILE } from './schema';

export interface ListedSetting {
  key: string;
  /** Null when unset. */
  value: unknown;
  source: 'saved' | 'file' | 'default';
  description: string;
}

/** Every setting in force, those of the built-in profiles that the file chooses included. */
export function listSettings({ config, setKeys, savedKeys = [] }: ConfigReading): ListedSetting[] {
  const chosen = [DEFAULT_PROFILE, config.agent.agent_id, ...Object.values(config.agent.by_type)];
  const builtIn = BUILT_IN_PROFILES.filter((name) => chosen.includes(name)).map(
    (name) => [name, { harness: name, env: {}, mcp_servers: {} }] as const,
  );
  const agents = { ...Object.fromEntries(builtIn), ...config.agents };
  return knownSettings(Object.keys(agents)).map(({ path, description }) => {
    const key = dotted(path);
    const isSet = setKeys.some((set) => set === key || set.startsWith(`${key}.`));
    const value = valueAt({ ...config, agents }, path) ?? null;
    const source = savedKeys.includes(key) ? 'saved' : isSet ? 'file' : 'default';
    return { key, value, source, description };
  });
}
