import { expect, test } from 'vitest';
import { inTreeOrder } from '../../shared/task-tree';
import { isTaskCode, withSuffix } from '../../shared/task-code';
import { tagsFrom } from '../../shared/task-tag';

test('a tag is stored once, in lower case and without its #', () => {
  const given = ['#Bug', 'bug', ' v1.2/ui_x ', 'Cafe\u0301', '性能', 'x'.repeat(63)];
  expect(tagsFrom(given)).toEqual(['bug', 'v1.2/ui_x', 'café', '性能', 'x'.repeat(63)]);
});

test.each(['', '#', 'a b', 'a,b', '-a', 'a-', 'a\nb', 'a\x1b[2J', 'tag:x', 'x'.repeat(64)])(
  '%j is not a tag',
  (name) => expect(() => tagsFrom([name])).toThrow('is not a tag'),
);

test.each([
  ['login', 'login-redo'],
  ['login-redo', 'login-redo'],
  ['login-redo-2', 'login-redo'],
  [`${'a'.repeat(57)}-bcdef`, `${'a'.repeat(57)}-redo`],
])('the redo of %s is called %s', (code, expected) => {
  expect(withSuffix(code, 'redo')).toBe(expected);
  expect(isTaskCode(expected)).toBe(true);
});

test('a list has each subtask under its parent, even one that is older or whose parent is left out', () => {
  const parents = { moved: 'b', a: null, b: null, a1: 'a', stray: 'gone', a11: 'a1', a2: 'a' };
  const tasks = Object.entries(parents).map(([code, parent]) => ({ code, parent }));
  expect(inTreeOrder(tasks).map(({ task, depth }) => '-'.repeat(depth) + task.code)).toEqual(
    'a -a1 --a11 -a2 b -moved stray'.split(' '),
  );
});
