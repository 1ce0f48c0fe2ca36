import { expect, test } from 'vitest';
import { holdsAccept } from '../../server/review/agent-reviews/standing';
import { nextStep } from '../../server/review/follow-up/next-step';
import { NEW_ROUND } from '../../shared/jobs';

/** The steps that lazy takes after a person's turn, when the facts never change. */
function steps({ verdict = 'needs_work', ...changes }) {
  const facts = {
    isNudgeDue: false,
    isReadyForReview: true,
    mode: 'low_high',
    autoFix: false,
    maxFixes: 3,
    ...changes,
  };
  const taken = [];
  for (let round = NEW_ROUND; taken.length < 50;) {
    const next = nextStep({
      ...facts,
      round,
      verdict: taken.at(-1) === 'review' ? verdict : null,
    } as never);
    if (next.step === 'rest') break;
    taken.push(next.step);
    round = next.round;
  }
  return taken.join(' ');
}

test.each([
  [{ mode: 'off' }, ''],
  [{ isHalted: true, isNudgeDue: true }, ''],
  [{ isReadyForReview: false }, ''],
  [{ isReadyForReview: false, isNudgeDue: true }, 'nudge'],
  [{ verdict: 'clean' }, 'review'],
  [{ verdict: 'failed' }, 'review'],
  [{ verdict: 'needs_human' }, 'review'],
  [{ isNudgeDue: true }, 'nudge review revise'],
  [{ mode: 'separate' }, 'review'],
  [{ mode: 'separate', autoFix: true }, 'review fix review fix review fix review'],
  [{ mode: 'separate', autoFix: true, maxFixes: 0 }, 'review'],
  [
    { mode: 'separate', autoFix: true, maxFixes: 1, isNudgeDue: true },
    'nudge review fix nudge review',
  ],
])('with %j lazy follows a turn with "%s"', (changes, expected) => {
  expect(steps(changes)).toBe(expected);
});

test('a cluster with subtasks out is woken before any reminder or review, unless it is halted', () => {
  const due = { round: NEW_ROUND, verdict: null, isNudgeDue: true, isReadyForReview: true };
  const facts = {
    ...due,
    mode: 'low_high',
    autoFix: false,
    maxFixes: 3,
    hasSubtasksOut: true,
  } as const;
  expect(nextStep({ ...facts, isHalted: false })).toEqual({ step: 'wake', round: NEW_ROUND });
  expect(nextStep({ ...facts, isHalted: true }).step).toBe('rest');
});

test.each([
  ['separate', 'auto', 'high', true],
  ['separate', 'auto', 'medium', false],
  ['separate', 'never', 'critical', false],
  ['low_high', 'auto', 'critical', false],
  ['low_high', 'always', 'critical', true],
  ['requested', 'never', 'high', true],
])(
  'a %s review under gate %s with a %s finding holds accept: %s',
  (source, gate, severity, expected) => {
    const submission = { verdict: 'needs_work', findings: [{ severity }] };
    expect(holdsAccept({ source, submission } as never, gate as never)).toBe(expected);
  },
);
