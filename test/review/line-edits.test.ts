import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsBetween } from '../../server/git/line-edits';

test.each([
  ['abc', 'abc', []],
  ['abc', 'xabc', [[1, 0, 1, 1]]],
  ['abc', 'ac', [[2, 1, 2, 0]]],
  ['', 'ab', [[1, 0, 1, 2]]],
  [
    'abcde',
    'xbcdy',
    [
      [1, 1, 1, 1],
      [5, 1, 5, 1],
    ],
  ],
  [
    'abcd',
    'bcda',
    [
      [1, 1, 1, 0],
      [5, 0, 4, 1],
    ],
  ],
])('from %j to %j, only what differs is an edit', (before, after, edits) => {
  expect(editsBetween([...before], [...after]).map(Object.values)).toEqual(edits);
});

test('the edits lead from any text to any other', () => {
  const lines = fc.array(fc.constantFrom(...'abcdefghijkl'), { maxLength: 30 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const text = [...before];
      for (const { oldStart, oldCount, newStart, newCount } of editsBetween(
        before,
        after,
      ).reverse()) {
        text.splice(oldStart - 1, oldCount, ...after.slice(newStart - 1, newStart - 1 + newCount));
      }
      expect(text).toEqual(after);
    }),
    { seed: 1 },
  );
});
