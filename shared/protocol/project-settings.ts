import { z } from 'zod';
import { PROJECT_SETTING_KEYS, SETTING_SOURCES } from '../project-settings';
import { method, nothing, PERSON, shortText, time } from './method';
import { byActor } from './tasks';

const key = z.enum(PROJECT_SETTING_KEYS);

const projectSetting = z.object({
  key,
  description: z.string(),
  /** The one in force. */
  value: z.string(),
  source: z.enum(SETTING_SOURCES),
  choices: z.array(z.string()),
  /** What holds while nothing is saved. */
  unsaved: z.object({ value: z.string(), source: z.enum(['file', 'default']) }),
  saved: z.object({ ...byActor, at: time }).nullable(),
});
export type ProjectSetting = z.infer<typeof projectSetting>;

const projectSettings = z.object({ settings: z.array(projectSetting), canChange: z.boolean() });

export const projectSettingMethods = {
  'lazy/settings/list': method({
    summary: "Lists the settings that a team's admin can save, and where each value comes from.",
    effect: 'read',
    callers: PERSON,
    params: nothing,
    result: projectSettings,
  }),
  'lazy/settings/save': method({
    summary: 'Saves a setting of a team, which then wins over lazy.toml. Null clears it.',
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({ key, value: shortText.nullable() }),
    result: projectSettings,
  }),
};
