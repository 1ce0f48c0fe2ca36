import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dotted, valueAt } from '../../server/config/key-path';
import { ANY_NAME, entrySettings, knownSettings } from '../../server/config/known-keys';
import { parseConfig } from '../../server/config/parse-config';
import { defaultConfig } from '../../server/config/schema';
import { formatPage } from '../support/format-page';

const ROOT = join(import.meta.dirname, '../..');
const example = readFileSync(join(ROOT, 'lazy.toml.example'), 'utf8');

it('has an example that sets only defaults', () => {
  expect(parseConfig(example)).toMatchObject({ errors: [], warnings: [] });
  expect(parseConfig(example).config).toEqual({
    ...defaultConfig(),
    agents: { 'claude-code': { harness: 'claude-code', env: {}, mcp_servers: {} } },
  });
});

it('has an example that covers every key once its comments are taken in', () => {
  const { document, errors, warnings } = parseConfig(example.replace(/^# (?=\w+ = |\[)/gm, ''));
  expect([...errors, ...warnings]).toEqual([]);
  const profiles = Object.keys(document.agents as object);
  const missing = knownSettings().filter(({ path }) =>
    profiles.every(
      (name) =>
        valueAt(
          document,
          path.map((key) => (key === ANY_NAME ? name : key)),
        ) === undefined,
    ),
  );
  expect(missing).toEqual([]);
});

it('documents every key as the schema describes it (vitest -u rewrites the page)', async () => {
  const page = join(ROOT, 'docs/configuration.md');
  const defaults = { ...defaultConfig(), agents: { [ANY_NAME]: { env: {}, mcp_servers: {} } } };
  const settings = knownSettings().flatMap((setting) => [setting, ...entrySettings(setting.path)]);
  const rows = settings.map(({ path, description, allowed }) => {
    const value = valueAt(defaults, path);
    const choices = allowed.startsWith('one of') ? ` It is ${allowed}.` : '';
    const meaning = `${description}${choices}`.replace(/"([^"]+)"/g, '`$1`');
    return `| \`${dotted(path)}\` | ${value === undefined ? '' : `\`${JSON.stringify(value)}\``} | ${meaning} |`;
  });
  const table = ['| Key | Default | Meaning |', '| - | - | - |', ...rows].join('\n');
  const text = readFileSync(page, 'utf8').replace(
    /(?<=<!-- keys -->).*(?=<!-- \/keys -->)/s,
    () => `\n\n${table}\n\n`,
  );
  await expect(await formatPage(text)).toMatchFileSnapshot(page);
});
