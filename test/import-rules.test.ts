import { join } from 'node:path';
import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const eslint = new ESLint({ cwd: ROOT });

test.each([
  [
    'an adapter from a use case',
    'server/store/store.ts',
    '../tasks/summary',
    'import-x/no-restricted-paths',
  ],
  [
    'a use case from one to its right',
    'server/tasks/edit.ts',
    '../turns/history',
    'import-x/no-restricted-paths',
  ],
  [
    'the CLI from the store',
    'server/cli/main.ts',
    '../store/store',
    'import-x/no-restricted-paths',
  ],
  [
    'a client from the schemas',
    'server/cli/main.ts',
    '../../shared/protocol/methods',
    '@typescript-eslint/no-restricted-imports',
  ],
  ['shared code from Node', 'shared/ids.ts', 'node:fs', 'import-x/no-nodejs-modules'],
])('the linter keeps %s', async (_name, file, source, rule) => {
  const text = `import * as forbidden from '${source}';\nexport const used = forbidden;\n`;
  const [{ messages }] = await eslint.lintText(text, { filePath: join(ROOT, file) });
  expect(messages.map(({ ruleId }) => ruleId)).toContain(rule);
});
