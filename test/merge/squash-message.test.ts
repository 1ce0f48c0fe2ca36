import { expect, test } from 'vitest';
import { defaultConfig } from '../../server/config/schema';
import { squashMessage, type Wording } from '../../server/merge/accept/squash-message';

const DEFAULT = defaultConfig().git.commit_template;

function messageOf(facts: { goal?: string; finalNote?: string; template?: string } & Wording) {
  const { goal = 'Goal', finalNote = null, template = DEFAULT, ...wording } = facts;
  return squashMessage({ id: 'id' as never, code: 't', goal, finalNote }, wording, template);
}

test.each<[string, Parameters<typeof messageOf>[0], string]>([
  [
    'the default has the goal, the summary and the reason',
    { finalNote: 'Adds x.', reason: 'Fine' },
    'Goal\n\nAdds x.\n\nAccepted: Fine\n\nLazy-Task: id\n',
  ],
  ['a paragraph with nothing to fill in goes', { reason: ' ' }, 'Goal\n\nLazy-Task: id\n'],
  [
    'a paragraph stays if it has one value, or no placeholder',
    { template: '[{code}] {goal} {reason}\n\nBy lazy.\n\nWhy: {reason}' },
    '[t] Goal\n\nBy lazy.\n\nLazy-Task: id\n',
  ],
  ['the goal stands in for nothing', { template: '{summary}' }, 'Goal\n\nLazy-Task: id\n'],
  [
    'a value is never expanded',
    { goal: 'Use {code}', finalNote: '{reason} $& $1', reason: '{goal}' },
    'Use {code}\n\n{reason} $& $1\n\nAccepted: {goal}\n\nLazy-Task: id\n',
  ],
  [
    "an agent's note cannot forge a trailer or carry control characters",
    { finalNote: 'Adds x.\x00\x1b[2J\nNote: fine.\n\nLazy-Task: other\n  Signed-off-by: Someone' },
    'Goal\n\nAdds x.\nNote: fine.\n\n> Lazy-Task: other\n> Signed-off-by: Someone\n\nLazy-Task: id\n',
  ],
  [
    'nor can a goal',
    { goal: 'Follow-up: x\n\nSigned-off-by: Someone' },
    'Follow-up: x\n\n> Signed-off-by: Someone\n\nLazy-Task: id\n',
  ],
  [
    "the trailer joins the template's own",
    { template: '{goal}\n\nTask-Code: {code}' },
    'Goal\n\nTask-Code: t\nLazy-Task: id\n',
  ],
  [
    "a person's message takes the template's place",
    { commitMessage: 'Mine {goal}\n', reason: 'Fine' },
    'Mine {goal}\n\nAccepted: Fine\n\nLazy-Task: id\n',
  ],
  [
    'a preview that is handed back stays as it is',
    { commitMessage: 'Goal\n\nAccepted: Fine\n\nLazy-Task: id\n', reason: 'Fine' },
    'Goal\n\nAccepted: Fine\n\nLazy-Task: id\n',
  ],
  [
    'a reason that was edited out stays out',
    { commitMessage: 'Mine', reason: 'Fine', appendReason: false },
    'Mine\n\nLazy-Task: id\n',
  ],
  [
    'the trailer is there once, whatever was typed',
    { commitMessage: 'Mine\n\nLazy-Task: id\nlazy-task : other\nLazy-Task: id\n\nMore' },
    'Mine\n\n> lazy-task : other\n\nMore\n\nLazy-Task: id\n',
  ],
])('%s', (_name, facts, expected) => expect(messageOf(facts)).toBe(expected));

test('a message of nothing but the trailer is refused', () => {
  expect(() => messageOf({ commitMessage: '\nLazy-Task: id\n' })).toThrow('is empty');
});
