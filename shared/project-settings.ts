/** The keys of lazy.toml that a team's admin can set without the file. */
export const PROJECT_SETTING_KEYS = ['review.mode', 'review.gate', 'agent.agent_id'] as const;
export type ProjectSettingKey = (typeof PROJECT_SETTING_KEYS)[number];

export const PROJECT_SETTING_TITLES: Record<ProjectSettingKey, string> = {
  'review.mode': 'Review mode',
  'review.gate': 'Review gate',
  'agent.agent_id': 'Default agent',
};

export const SETTING_SOURCES = ['saved', 'file', 'default'] as const;

export const SOURCE_NAMES: Record<(typeof SETTING_SOURCES)[number], string> = {
  saved: 'saved setting',
  file: 'lazy.toml',
  default: 'default',
};
