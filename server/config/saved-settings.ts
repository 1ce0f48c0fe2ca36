import type { ProjectSettingKey } from '../../shared/project-settings';
import { hasProfile } from '../agents/profiles';
import type { ConfigReading } from './config-file';
import type { Config } from './schema';

/** Checked when they were saved. */
export type SavedValues = readonly { key: ProjectSettingKey; value: string }[];

/** The file's reading with the saved settings laid over it. */
export function withSaved(reading: ConfigReading, saved: SavedValues): ConfigReading {
  const config = saved.reduce(
    (sofar, { key, value }) => withValue(sofar, key, value),
    reading.config,
  );
  const overridden = saved.map(({ key }) => key);
  const warnings = overridden
    .filter((key) => reading.setKeys.includes(key))
    .map(
      (key) =>
        `${key} in lazy.toml has no effect, because a saved project setting overrides it. "lazy team settings ${key} --clear" brings the file's value back.`,
    );
  const agent = config.agent.agent_id;
  // A file with errors may have lost the profile only for the moment.
  const isGone = reading.errors.length === 0 && !hasProfile(config, agent);
  if (isGone && overridden.includes('agent.agent_id')) {
    warnings.push(
      `The saved default agent "${agent}" is no longer a profile in lazy.toml. Choose another with "lazy team settings agent.agent_id NAME".`,
    );
  }
  return {
    ...reading,
    config,
    savedKeys: overridden,
    warnings: [...reading.warnings, ...warnings],
  };
}

function withValue(config: Config, key: ProjectSettingKey, value: string): Config {
  const { agent, review } = config;
  switch (key) {
    case 'review.mode':
      return { ...config, review: { ...review, mode: value as typeof review.mode } };
    case 'review.gate':
      return { ...config, review: { ...review, gate: value as typeof review.gate } };
    case 'agent.agent_id':
      return { ...config, agent: { ...agent, agent_id: value } };
  }
}
