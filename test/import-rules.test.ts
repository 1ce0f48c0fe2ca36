import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder, writeFiles } from './support/sandbox';

const ROOT = join(import.meta.dirname, '..');
const LAYERS = join(ROOT, '.ci/import-layers.mjs');
const OXLINT = join(ROOT, 'node_modules/oxlint/bin/oxlint');

function check(program: string, file: string, text: string) {
  const cwd = temporaryFolder();
  writeFiles(cwd, { '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')), [file]: text });
  const run = spawnSync(process.execPath, [program], { cwd, env: {}, encoding: 'utf8' });
  return { status: run.status, output: run.stdout + run.stderr };
}

const importing = (source: string) =>
  `import * as other from '${source}';\nexport const used = other;\n`;

test.each([
  ['an adapter from a use case', 'server/store/store.ts', '../tasks/summary'],
  ['a use case from one to its right', 'server/tasks/edit.ts', '../turns/history'],
  ['the CLI from the store', 'server/cli/main.ts', '../store/store'],
  ['a folder without a place from every other', 'server/new/file.ts', '../home/log'],
  ['shared code from the server', 'shared/ids.ts', '../server/home/log'],
  ['the extension from the store', 'extension/main.ts', '../server/store/store'],
  ['a page from the client', 'webviews/main.tsx', '../server/client/connect'],
  ['the source from the tests', 'server/home/log.ts', '../../test/support/sandbox'],
])('the check of layers keeps %s', (_name, file, source) => {
  expect(check(LAYERS, file, importing(source))).toEqual({
    status: 1,
    output: expect.stringContaining(`${file} may not import`),
  });
});

test.each([
  ['of a type', "import type { A } from '../tasks/a';", 1],
  ['that is passed on', "export * from '../tasks/a';", 1],
  ['at run time', "void import('../tasks/a');", 1],
  ['of another adapter', "import '../git/a';", 0],
  ['of its own folder that has the name of a layer', "import './tasks/a';", 0],
])("the check of layers judges an adapter's import %s", (_name, text, status) => {
  expect(check(LAYERS, 'server/store/store.ts', text).status).toBe(status);
});

test.each([
  [
    'a client from the schemas',
    'server/cli/main.ts',
    '../../shared/protocol/methods',
    'no-restricted-imports',
  ],
  ['shared code from Node', 'shared/ids.ts', 'node:fs', 'no-nodejs-modules'],
  ['shared code from VS Code', 'shared/ids.ts', 'vscode', 'no-restricted-imports'],
])('the linter keeps %s', (_name, file, source, rule) => {
  expect(check(OXLINT, file, importing(source))).toEqual({
    status: 1,
    output: expect.stringContaining(rule),
  });
});

test.each([
  ['source', 'server/home/a.ts', 'export function a() {}', 'explicit-function-return-type'],
  ['tests', 'test/a.test.ts', 'const a = 1;\nexport {};', 'no-unused-vars'],
  ['scripts', '.ci/a.mjs', 'missing();', 'no-undef'],
])('the linter reads the %s', (_name, file, text, rule) => {
  expect(check(OXLINT, file, text)).toEqual({ status: 1, output: expect.stringContaining(rule) });
});
