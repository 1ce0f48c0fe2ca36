import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultConfig } from '../../server/config/schema';
import { changedFiles } from '../../server/git/diff';
import { Repository } from '../../server/git/repository';
import { pathMatcher } from '../../server/workspace/path-patterns';
import { onlyEndsLastLine } from '../../server/review/protected/last-line';
import { protectionOf } from '../../server/review/protected/protection';
import { violationsIn } from '../../server/review/protected/violations';
import { sandbox, writeFiles } from '../support/sandbox';

test.each([
  ['*.snap', 'x.snap', true],
  ['*.snap', 'deep/.hidden/x.snap', true],
  ['*.snap', 'line\nbreak/x\n.snap', true],
  ['README.md', 'docs/README.md', true],
  ['./README.md', 'docs/README.md', false],
  ['fixtures', 'test/fixtures/one/two', true],
  ['fixtures/', 'test/fixtures/one', true],
  ['test/*.ts', 'test/a.ts', true],
  ['test/*.ts', 'lib/test/a.ts', false],
  ['test/** !*.md', 'test/deep/notes.md', false],
])('%j matches %j: %s', (patterns, path, expected) => {
  expect(pathMatcher(patterns.split(' '))(path)).toBe(expected);
});

function changed(before: Record<string, string | Buffer>, edit: (root: string) => void) {
  const box = sandbox();
  const { root, git } = box.repository({ files: before });
  edit(root);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Edit');
  const repository = new Repository({ root, commonDir: join(root, '.git'), env: box.env });
  return { root, repository, changes: changedFiles(repository, 'HEAD^', 'HEAD') };
}

test('adding is allowed, and every other change to a protected file is a violation', async () => {
  const names = ['extended', 'changed', 'deleted', 'leaves', 'mode', 'type'];
  const files = Object.fromEntries(names.map((name) => [`t/${name}`, `${name}\n`]));
  const others = { 't/binary': '\0one', arrives: 'arrives\n', free: 'free\n' };
  const { changes } = changed({ ...files, ...others }, (root) => {
    for (const path of ['t/deleted', 't/leaves', 't/type', 'arrives']) rmSync(join(root, path));
    writeFiles(root, {
      ...{ 't/extended': 'first\nextended\nlast\n', 't/new': 'new\n', 't/arrives': 'arrives\n' },
      ...{ 't/changed': 'other\n', 't/binary': '\0one, two', left: 'leaves\n', free: 'other\n' },
    });
    chmodSync(join(root, 't/mode'), 0o755);
    symlinkSync('new', join(root, 't/type'));
  });

  const found = violationsIn(await changes, { patterns: ['t/**'], always: [] });
  expect(Object.fromEntries(found.map(({ change, kind }) => [change.path, kind]))).toEqual({
    ...{ left: 'renamed', 't/binary': 'changed', 't/changed': 'changed' },
    ...{ 't/deleted': 'deleted', 't/mode': 'mode', 't/type': 'type' },
  });
});

test('the settings and the Dockerfiles are protected even from additions', async () => {
  const { root, changes } = changed({ 'shared.toml': '# one\n' }, (root) => {
    writeFiles(root, {
      'shared.toml': '# one\n# two\n',
      'DOCKERFILE.lazy': 'x\n',
      'a/lazy.toml': '',
    });
    mkdirSync(join(root, 'elsewhere'));
    symlinkSync('elsewhere', join(root, 'ci'));
    symlinkSync('shared.toml', join(root, 'lazy.toml'));
  });
  const config = defaultConfig();
  config.docker.dockerfile = './ci/Dockerfile';

  const found = violationsIn(await changes, await protectionOf(root, config));
  expect(found.map(({ change }) => change.path)).toEqual([
    ...['DOCKERFILE.lazy', 'ci', 'lazy.toml', 'shared.toml'],
  ]);
});

test.each([
  ['one\ntwo', 'one\ntwo\nthree\n', true],
  ['one\r\ntwo', 'one\r\ntwo\r\nthree', true],
  ['one\ntwo', 'one\ntwo and more\nthree\n', false],
  ['one\ntwo\n', 'one\nthree\nfour\n', false],
])('%j to %j only ends the last line: %s', async (before, after, expected) => {
  const { repository, changes } = changed({ a: before }, (root) => writeFiles(root, { a: after }));
  expect(await onlyEndsLastLine(repository, (await changes)[0])).toBe(expected);
});
