import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUNDLES } from '../support/project';

/** An `import()` is built as a `require` inside a `then`. */
const STATIC_IMPORT = /(?<!\.then\(\(\)=>[\w$]+\()require\("\.\/(daemon-\w+\.cjs)"/g;
const ANY_IMPORT = /"\.\/(daemon-\w+\.cjs)"/g;

/** The daemon's bundle, with every chunk that such imports lead to. */
function codeReachedBy(imports: RegExp): string {
  const files = new Set(['daemon-main.cjs']);
  let code = '';
  for (const file of files) {
    const text = readFileSync(join(BUNDLES, file), 'utf8');
    for (const [, chunk] of text.matchAll(imports)) files.add(chunk!);
    code += text;
  }
  return code;
}

test.each([
  ['the drivers', 'takes no more requests with this token'],
  ['the follow job', 'is out of step with its pull request'],
  ['submitting', 'lazy rewrites what is between these two lines'],
  ['linking', 'so it cannot link a pull request'],
])("a daemon's start reads nothing of %s", (_part, words) => {
  expect(codeReachedBy(ANY_IMPORT).includes(words)).toBe(true);
  expect(codeReachedBy(STATIC_IMPORT).includes(words)).toBe(false);
});
