import { expect, test } from 'vitest';
import type { FileChange } from '../../shared/file-change';
import { byKind } from '../../webviews/changes/entries';

test('of the files by kind, only documentation and code start open', () => {
  const paths = ['README.md', 'a.ts', 'test/a.ts', 'test/list.txt', 'yarn.lock', 'a.png'];
  const changes = paths.map((path) => ({ path, kind: path === 'a.png' ? 'image' : 'text' }));
  const open = byKind(changes as FileChange[], ['test/list.txt']).flatMap((entry) =>
    entry.kind === 'file' && !entry.startsFolded ? entry.change.path : [],
  );
  expect(open).toEqual(['README.md', 'test/list.txt', 'a.ts']);
});
