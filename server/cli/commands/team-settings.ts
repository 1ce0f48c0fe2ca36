import { oneLine } from '../../../shared/plain-text';
import { PROJECT_SETTING_KEYS, SOURCE_NAMES } from '../../../shared/project-settings';
import type { ProjectSetting } from '../../../shared/protocol/project-settings';
import { Refusal } from '../../../shared/refusal';
import { ago } from '../../../shared/time-text';
import { renderTable } from '../output/table';
import type { Register } from '../session';

/** Registers on the `team` command. */
export const teamSettingsCommand: Register = (team, action) => {
  team
    .command('settings')
    .description('show or save the settings that win over lazy.toml')
    .argument('[key]', PROJECT_SETTING_KEYS.join(', '))
    .argument('[value]', 'save this; admins only')
    .option('--clear', 'let lazy.toml decide again')
    .action(
      action(
        async (
          session,
          name: string | undefined,
          value: string | undefined,
          { clear }: { clear?: true },
        ) => {
          const key = PROJECT_SETTING_KEYS.find((each) => each === name);
          if (key === undefined && (name !== undefined || clear)) {
            const message =
              name === undefined
                ? '--clear needs a key.'
                : `${oneLine(name)} is not a project setting.`;
            throw new Refusal('unknown_setting', message, {
              next: `Name one of ${PROJECT_SETTING_KEYS.join(', ')}. The rest are in lazy.toml.`,
            });
          }
          if (clear && value !== undefined) {
            throw new Refusal('conflicting_options', 'A setting is either saved or cleared.', {
              next: 'Give a value, or --clear.',
            });
          }
          const view =
            key !== undefined && (clear || value !== undefined)
              ? await session.call('lazy/settings/save', { key, value: value ?? null })
              : await session.call('lazy/settings/list', {});
          const settings = view.settings.filter((each) => key === undefined || each.key === key);
          await session.print({ ...view, settings }, () =>
            renderTable(
              ['KEY', 'VALUE', 'SOURCE', 'CHOICES'],
              settings.map((each) => [
                each.key,
                each.value,
                sourceOf(each),
                each.choices.join(', '),
              ]),
            ),
          );
        },
      ),
    );
};

function sourceOf({ source, saved }: ProjectSetting): string {
  if (saved === null) return SOURCE_NAMES[source];
  return `saved by ${oneLine(saved.actorName ?? saved.actor)}, ${ago(saved.at)}`;
}
