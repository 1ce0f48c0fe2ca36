import type { Actor, Call } from '../../shared/call';
import { oneLine } from '../../shared/plain-text';
import { PROJECT_SETTING_KEYS, type ProjectSettingKey } from '../../shared/project-settings';
import type { Params, Result } from '../../shared/protocol/methods';
import type { ProjectSetting } from '../../shared/protocol/project-settings';
import { Refusal } from '../../shared/refusal';
import { REVIEW_GATES } from '../../shared/review';
import { REVIEW_MODES } from '../../shared/turn';
import { BUILT_IN_PROFILES } from '../agents/registry';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import { listSettings } from '../config/settings';
import type { Store } from '../store/store';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
}

export function listProjectSettings(
  { store, configFile }: Collaborators,
  { member }: Actor,
): Result<'lazy/settings/list'> {
  const reading = configFile.readFileAlone();
  const inFile = listSettings(reading);
  const allSaved = store.savedSettings.list();
  const settings = PROJECT_SETTING_KEYS.map((key): ProjectSetting => {
    const listed = inFile.find((each) => each.key === key);
    const source = listed?.source === 'file' ? 'file' : 'default';
    const unsaved = { value: String(listed?.value), source } as const;
    const saved = allSaved.find((each) => each.key === key);
    return {
      key,
      description: listed?.description ?? '',
      ...(saved ? { value: saved.value, source: 'saved' } : unsaved),
      choices: choicesOf(reading.config, key),
      unsaved,
      saved: saved
        ? {
            actor: saved.actor.kind,
            actorName: saved.actor.name,
            actorMember: saved.actor.member,
            at: new Date(saved.at).toISOString(),
          }
        : null,
    };
  });
  const isAdmin = member === undefined || store.members.active(member)?.role === 'admin';
  return { settings, canChange: isAdmin && store.members.isTeam() };
}

export function saveProjectSetting(
  collaborators: Collaborators,
  { key, value }: Params<'lazy/settings/save'>,
  call: Call,
): Result<'lazy/settings/save'> {
  const { store, configFile } = collaborators;
  if (!store.members.isTeam()) {
    throw new Refusal('not_a_team', 'Only a team keeps settings outside lazy.toml.', {
      next: 'Change it in the file.',
      command: `lazy config set ${key} VALUE`,
    });
  }
  const choices = choicesOf(configFile.readFileAlone().config, key);
  if (value !== null && !choices.includes(value)) {
    throw new Refusal('invalid_setting', `${key} cannot be "${oneLine(value)}".`, {
      next: `Choose one of ${choices.join(', ')}.`,
    });
  }
  store.transaction(() => {
    store.requests.claim(call);
    if (value === null) store.savedSettings.clear(key);
    else store.savedSettings.save(key, value, call.actor);
  });
  configFile.override(store.savedSettings.list());
  // Only now does a reader of the config get the new value.
  store.announce({ area: 'config', task: null });
  return listProjectSettings(collaborators, call.actor);
}

function choicesOf(config: Config, key: ProjectSettingKey): string[] {
  if (key === 'review.mode') return [...REVIEW_MODES];
  if (key === 'review.gate') return [...REVIEW_GATES];
  return [...new Set([...Object.keys(config.agents), ...BUILT_IN_PROFILES])];
}
