import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder, writeFiles } from './sandbox';

const CHECK = resolve(import.meta.dirname, '../../.ci/import-cycles.mjs');

test.each([
  ['a value', "import { a } from './a'; export const c = () => a;", 1],
  ['a re-export', "export { a as c } from './a';", 1],
  ['a side effect', "import './a'; export const c = 1;", 1],
  ['a dynamic import', "export const c = () => import('./a');", 1],
  ['a type', "import type { A } from './a'; export const c: A = 1;", 0],
  ['an inline type', "import { type A } from './a'; export const c: A = 1;", 0],
])('the check for import cycles judges one that %s closes', (_kind, last, status) => {
  const cwd = temporaryFolder();
  writeFiles(cwd, {
    'src/a.ts': "import { b } from './deep/b'; export const a = b; export type A = number;",
    'src/deep/b.tsx': "import { c } from '../c'; export const b = c;",
    'src/c.ts': last,
  });
  const run = spawnSync(process.execPath, [CHECK, 'src'], { cwd, env: {}, encoding: 'utf8' });
  expect(run.status).toBe(status);
  expect(run.stderr).toEqual(status === 0 ? '' : expect.stringMatching(/^Import cycle: .*c\.ts/));
});
