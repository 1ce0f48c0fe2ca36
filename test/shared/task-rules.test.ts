import fc from 'fast-check';
import { expect, test } from 'vitest';
import { legalActions, TASK_ACTIONS, whyNot } from '../../shared/task-actions';
import { codeFrom, firstFreeCode, isTaskCode } from '../../shared/task-code';
import { canBecome, isActive, needsPerson, TASK_STATUSES } from '../../shared/task-status';

test.each([
  ['Add user authentication', 'add-user-authentication'],
  ["Don't crash on Größe (été)", 'dont-crash-on-grosse-ete'],
  ['修复', 'task'],
  ['Make the very long goal fit into a short code', 'make-the-very-long-goal-fit-into'],
])('the goal %j gives the code %s', (goal, code) => {
  expect(codeFrom(goal)).toBe(code);
});

test('any goal gives a valid code', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 200 }), (goal) => {
      expect(isTaskCode(codeFrom(goal))).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a code is 1 to 63 lower-case letters, digits and inner hyphens', () => {
  expect(['a', '7', 'a--b', 'x'.repeat(63)].filter((code) => !isTaskCode(code))).toEqual([]);
  expect(['', '-a', 'a-', 'A', 'a_b', 'a/b', 'a\n', 'x'.repeat(64)].filter(isTaskCode)).toEqual([]);
  expect(firstFreeCode('x'.repeat(63), (code) => !code.endsWith('-3'))).toBe(`${'x'.repeat(61)}-3`);
});

test('every action is either legal or refused with a command that leads on', () => {
  for (const status of TASK_STATUSES) {
    const task = { code: 't', status, waiting: null };
    for (const action of TASK_ACTIONS) {
      const command = whyNot(task, action)?.remedy.command ?? null;
      expect(command).toEqual(
        legalActions(task).includes(action) ? null : expect.stringMatching(/^lazy \w+ t$/),
      );
    }
  }
});

test('a task is complete only by way of a merge', () => {
  expect(TASK_STATUSES.filter((from) => canBecome(from, 'complete'))).toEqual([
    'merging',
    'zombie',
  ]);
});

test('an interrupted task needs a person unless lazy is going to resume it', () => {
  const standing = (waiting) =>
    [isActive, needsPerson].map((ask) => ask({ status: 'interrupted', waiting }));
  expect([standing(null), standing({ reason: 'retry' })]).toEqual([
    [false, true],
    [true, false],
  ]);
});
