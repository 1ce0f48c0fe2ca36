import { counted } from '../../../shared/plain-text';
import type { ConfigView } from '../../../shared/protocol/setup';
import { SOURCE_NAMES } from '../../../shared/project-settings';
import { Refusal } from '../../../shared/refusal';
import { exampleConfigPath } from '../../home/example-config';
import { renderTable } from '../output/table';
import type { Register, Session } from '../session';

export const configCommands: Register = (program, action, bundles) => {
  const config = program
    .command('config')
    .description('read, check and change lazy.toml')
    .addHelpText(
      'after',
      `\nAn edit applies to the next operation. This file explains every key:\n  ${exampleConfigPath(bundles)}`,
    );

  config
    .command('list', { isDefault: true })
    .description('list every setting in force; exits 1 if the file is wrong')
    .action(
      action(async (session) => {
        const view = checked(session, await session.call('lazy/config/get', {}));
        await session.print(view, () =>
          renderTable(
            ['KEY', 'SOURCE', 'VALUE'],
            view.settings.map(({ key, value, source }) => [
              key,
              source === 'default' ? { text: source, colour: 'dim' } : SOURCE_NAMES[source],
              value === null ? { text: 'not set', colour: 'dim' } : JSON.stringify(value),
            ]),
          ),
        );
      }),
    );

  config
    .command('check')
    .description('name each mistake in lazy.toml; exits 1 if one is an error')
    .action(
      action(async (session) => {
        const { warnings } = checked(session, await session.call('lazy/config/get', {}));
        await session.print({ valid: true, warnings }, () =>
          warnings.length === 0
            ? 'lazy.toml is valid.'
            : `lazy.toml is valid, with ${counted(warnings.length, 'warning')}.`,
        );
      }),
    );

  config
    .command('get')
    .description("print one setting's value")
    .argument('<key>', 'such as runner.network')
    .action(
      action(async (session, key: string) => {
        const view = await session.call('lazy/config/get', {});
        for (const { message } of view.errors) session.notice(message);
        const setting = settingOf(view, key);
        const { value } = setting;
        await session.print(setting, () => {
          if (value === null) return '';
          return typeof value === 'string' ? value : JSON.stringify(value);
        });
      }),
    );

  config
    .command('set')
    .description("change one setting, keeping the file's comments")
    .argument('<key>')
    .argument('<value>')
    .action(
      action(async (session, key: string, value: string) => {
        const view = await session.call('lazy/config/set', { key, value });
        const found = view.settings.find((candidate) => candidate.key === key);
        const setting = found ?? { key, value };
        if (found?.source === 'saved') {
          const message = `lazy.toml is changed, but a saved project setting overrides ${key}. "lazy team settings ${key} --clear" lets the file decide.`;
          session.notice(message);
        }
        await session.print(setting, () =>
          setting.value === null
            ? `${key} is not set.`
            : `${key} = ${JSON.stringify(setting.value)}`,
        );
      }),
    );
};

function checked(session: Session, view: ConfigView): ConfigView {
  for (const message of view.warnings) session.notice(message);
  const [first] = view.errors;
  if (first === undefined) return view;
  throw new Refusal(first.code, view.errors.map(({ message }) => message).join('\n'), first.remedy);
}

function settingOf({ settings }: ConfigView, key: string): ConfigView['settings'][number] {
  const setting = settings.find((candidate) => candidate.key === key);
  if (setting !== undefined) return setting;
  throw new Refusal('unknown_setting', `There is no setting ${key}.`, {
    next: 'Look it up in the list.',
    command: 'lazy config',
  });
}
