import { expect, test } from 'vitest';
import type { FileChange } from '../../shared/file-change';
import { byKind } from '../../webviews/changes/entries';

function openOf(paths: string[], maintained: string[] = []) {
  const changes = paths.map((path) => ({ path, kind: path === 'a.png' ? 'image' : 'text' }));
  return byKind(changes as FileChange[], maintained).flatMap((entry) =>
    entry.kind === 'file' && !entry.startsFolded ? entry.change.path : [],
  );
}

test('of the files by kind, only documentation and code start open', () => {
  const paths = ['README.md', 'a.ts', 'test/a.ts', 'test/list.txt', 'yarn.lock', 'a.png'];
  expect(openOf(paths, ['test/list.txt'])).toEqual(['README.md', 'test/list.txt', 'a.ts']);
});

test('with neither, the next kind starts open, unless it is generated', () => {
  expect(openOf(['a.png', 'yarn.lock', 'test/a.ts'])).toEqual(['test/a.ts']);
  expect(openOf(['a.png', 'yarn.lock'])).toEqual(['a.png']);
  expect(openOf(['yarn.lock'])).toEqual([]);
});
