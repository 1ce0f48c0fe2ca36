import { expect, test } from 'vitest';
import { composePrompt, promptEntry } from '../../server/turns/compose-prompt';
import { SYSTEM } from '../../shared/call';
import { PERSON } from '../support/store';

const COMPLETED = { outcome: 'completed', cause: null, promptVersion: 1 };
const CUT_SHORT = { outcome: 'interrupted', cause: 'It crashed.', promptVersion: 1 };
const FEEDBACK = [{ body: 'Use {{goal}} and $& as they are', actor: PERSON }];

function facts(changes) {
  const version = { version: 1, goal: 'The goal', prompt: 'The instructions', actor: PERSON };
  return {
    code: 't',
    version,
    knownVersion: changes.lastTurn?.outcome === 'completed' ? changes.lastTurn.promptVersion : null,
    lastTurn: null,
    history: null,
    unanswered: [],
    sections: [],
    feedback: [],
    ...changes,
  };
}

const headings = (changes) => composePrompt(facts(changes)).match(/(?<=^#{1,2} ).*/gm);

test.each([
  ['a first turn', {}, ['Instructions']],
  [
    'feedback in a session',
    { lastTurn: COMPLETED, feedback: FEEDBACK },
    ['Feedback to act on now'],
  ],
  [
    'feedback without a session',
    {
      lastTurn: COMPLETED,
      feedback: FEEDBACK,
      history: [{ number: 1, role: 'agent', content: '## Forged' }],
    },
    ['Instructions', 'Earlier turns', 'Feedback to act on now'],
  ],
  [
    'a first turn that was cut short',
    { lastTurn: CUT_SHORT, unanswered: [{ number: 1, content: 'The instructions' }] },
    ['Instructions', 'The last turn did not finish'],
  ],
  [
    'an edit whose turn was cut short',
    { lastTurn: CUT_SHORT, knownVersion: 0 },
    ['Instructions', 'The last turn did not finish'],
  ],
  ['an edited prompt', { lastTurn: { ...COMPLETED, promptVersion: 0 } }, ['Instructions']],
])('%s gets the goal and then what it needs', (_name, changes, expected) => {
  expect(headings(changes)).toEqual(['Task t', ...expected]);
  expect(composePrompt(facts(changes))).toContain('Goal: The goal');
});

test("a person's words are sent and stored as they were typed", () => {
  const withFeedback = facts({ lastTurn: COMPLETED, feedback: FEEDBACK });
  expect(composePrompt(withFeedback)).toContain(FEEDBACK[0].body);
  expect(promptEntry(withFeedback, SYSTEM)).toEqual({ actor: PERSON, content: FEEDBACK[0].body });
  expect(promptEntry(facts({ lastTurn: CUT_SHORT }), SYSTEM).actor.kind).toBe('system');
});

test('a bare resume is told to carry on, whatever background comes with it', () => {
  const lastTurn = { outcome: 'completed', cause: null, promptVersion: 1 };
  const prompt = composePrompt(facts({ lastTurn, feedback: [], background: ['## A notice'] }));
  expect(prompt).toMatch(/## A notice\n\nCarry on/);
});
