import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupNearDuplicates } from '../../server/review/raised/near-duplicates';

test.each([
  ['The clock test is flaky on CI', 'clock tests are flaky in CI!', true],
  [
    'README links to a removed setup script',
    'The README still links to removed setup script',
    true,
  ],
  ['时钟测试在持续集成中不稳定', '时钟测试在持续集成中很不稳定', true],
  ['The clock test is flaky', 'The login page has no test', false],
  ['Should we drop Node 18?', 'Should we rename the package?', false],
  ['???', '!!!', false],
])('"%s" and "%s" are one group: %s', (a, b, isSame) => {
  expect(groupNearDuplicates([a, b])).toEqual([0, isSame ? 0 : 1]);
});

test('a chain of small differences does not join its two ends', () => {
  const words = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
  const groups = groupNearDuplicates(
    [0, 1, 2, 3, 4, 5].map((n) => words.slice(n, n + 6).join(' ')),
  );
  expect(groups[1]).toBe(0);
  expect(groups[5]).not.toBe(0);
});

test('equal texts always share a group, and a group is named by its first text', () => {
  const text = fc.array(fc.constantFrom('red', 'green', 'blue', 'cyan', 'pink', 'grey', '?'));
  fc.assert(
    fc.property(fc.array(text.map((words) => words.join(' '))), (texts) => {
      const groups = groupNearDuplicates(texts);
      for (const [index, group] of groups.entries()) {
        expect(groups[texts.indexOf(texts[index])]).toBe(group);
        expect(groups.indexOf(group)).toBe(group);
      }
    }),
    { seed: 1 },
  );
});

test('each of 5,000 items finds its rewording among 10,000', () => {
  const items = Array.from(
    { length: 5000 },
    (_, n) => `Test t${n} of m${n} in f${n} fails at l${n}`,
  );
  const groups = groupNearDuplicates([...items, ...items.map((item) => `${item} sometimes`)]);
  expect(groups).toEqual([...items.keys(), ...items.keys()]);
});
