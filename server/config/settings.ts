import type { ConfigReading } from './config-file';
import { dotted, valueAt } from './key-path';
import { knownSettings } from './known-keys';
import { BUILT_IN_PROFILE } from './schema';

export interface ListedSetting {
  key: string;
  /** Null when unset. */
  value: unknown;
  source: 'file' | 'default';
  description: string;
}

/** Every setting in force, those of the built-in profile included. */
export function listSettings({ config, setKeys }: ConfigReading): ListedSetting[] {
  const agents = { [BUILT_IN_PROFILE]: { harness: BUILT_IN_PROFILE, env: {} }, ...config.agents };
  return knownSettings(Object.keys(agents)).map(({ path, description }) => {
    const key = dotted(path);
    const isSet = setKeys.some((set) => set === key || set.startsWith(`${key}.`));
    const value = valueAt({ ...config, agents }, path) ?? null;
    return { key, value, source: isSet ? 'file' : 'default', description };
  });
}
