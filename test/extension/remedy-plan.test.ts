import { expect, test } from 'vitest';
import { firstGate, whatFollows } from '../../extension/commands/accept-text';
import {
  COMMAND_FOR_CODE,
  COMMAND_FOR_METHOD,
  COMMAND_FOR_MISSING,
  planRemedy,
  refusalText,
} from '../../extension/ui/remedy-plan';
import { contributes } from '../../package.json';
import { problemOfFailure } from '../../server/turns/failure-policy';
import { actionOfCommand } from '../../shared/command-action';
import { METHODS } from '../../shared/protocol/methods';
import type { Problem, Remedy } from '../../shared/refusal';

const problem = (remedy: Partial<Remedy>, code = 'some_cause'): Problem => ({
  code,
  message: 'No.',
  remedy: { next: 'Do this:', ...remedy },
});
const action = (method: string, params = {}) => ({ title: 'Go', method: `lazy/${method}`, params });
const ACCEPT = { method: 'lazy/merge/accept', params: { task: 't', head: 'abcd', reason: 'Mine' } };

test('every command that a remedy leads to is in the manifest', () => {
  const named = [
    ...Object.values(COMMAND_FOR_METHOD),
    ...[COMMAND_FOR_MISSING, COMMAND_FOR_CODE].flatMap(Object.values).map(([, command]) => command),
  ];
  const declared = [...contributes.commands.map(({ command }) => command), 'lazy.showNewWork'];
  expect(named.filter((command) => !declared.includes(command))).toEqual([]);
});

test('a refused credential has a button to store another, and one to resume', () => {
  const refused = problemOfFailure(
    { kind: 'auth', detail: 'Invalid key' },
    { code: 't', credential: 'anthropic' },
  );
  expect(planRemedy(refused)).toMatchObject([
    { kind: 'credential', name: 'anthropic' },
    { kind: 'call', title: 'Resume', call: { method: 'lazy/turns/resume', params: { task: 't' } } },
  ]);
});

test.each([
  ['lazy resume t', { kind: 'call', call: { method: 'lazy/turns/resume', params: { task: 't' } } }],
  ['lazy reopen t', { kind: 'call', clearsTheWay: true }],
  ['lazy unblock t', { command: 'lazy.unblock', task: 't' }],
  ['lazy close t', { command: 'lazy.close', task: 't' }],
  ['lazy wait t', { command: 'lazy.watch', title: 'Watch t' }],
  ['lazy artifact list t', { command: 'lazy.openArtifact', task: 't' }],
  ['lazy doctor', { command: 'lazy.doctor', task: null }],
  ['lazy system passphrase set', { command: 'lazy.setPassphrase', clearsTheWay: true }],
])('"%s" becomes a button', (command, step) => {
  expect(planRemedy(problem({ command }))).toMatchObject([step]);
  expect(Object.keys(METHODS)).toContain(actionOfCommand(command)!.method);
});

test.each([
  'lazy close t --allow-dirty',
  'lazy raised --all',
  'lazy wait one two',
  'lazy constructor t',
  'lazy start',
  'git start t',
])('"%s" can only be copied, and is shown', (command) => {
  const steps = planRemedy(problem({ command }));
  expect(steps).toMatchObject([{ kind: 'copy', text: command }]);
  expect(refusalText(problem({ command }), steps)).toBe(`No. Do this: ${command}`);
});

test('a command is left out of the text when a button stands for it', () => {
  const refused = problem({ command: 'lazy sync t' });
  expect(refusalText(refused, planRemedy(refused))).toBe('No. Do this.');
});

test('flags are left out of the text when each way out has a button', () => {
  const ways = { action: action('turns/resume'), alternatives: [action('merge/accept')] };
  const refused = problem({ next: 'Resume it, or give --flag.', ...ways });
  expect(refusalText(refused, planRemedy(refused))).toBe('No.');
  expect(refusalText(refused, [])).toContain('--flag');
});

test('a repeat keeps what the person gave, but not for another task', () => {
  const again = (task: string) =>
    planRemedy(
      problem({ action: action('merge/accept', { task, allowReviewIssues: true }) }),
      ACCEPT,
    );
  expect(again('t')).toMatchObject([{ params: { ...ACCEPT.params, allowReviewIssues: true } }]);
  expect(again('u')).toEqual([
    expect.objectContaining({ params: { task: 'u', allowReviewIssues: true } }),
  ]);
});

test('a secret is asked for, and an item is decided within the task that was refused', () => {
  const alternatives = [action('raised/get', { id: '7f03' })];
  const remedy = { action: action('auth/set', { name: 'openai' }), alternatives };
  expect(planRemedy(problem(remedy), ACCEPT)).toMatchObject([
    { kind: 'credential', name: 'openai', clearsTheWay: true },
    { command: 'lazy.decideRaised', task: 't', params: { id: '7f03' } },
  ]);
});

test.each([
  ['protected_undecided', 'change'],
  ['dirty_worktree', 'worktree'],
  ['checkout_in_the_way', 'project'],
])('the files of %s are opened in the %s', (code, place) => {
  expect(planRemedy(problem({ files: ['a'] }, code), ACCEPT)).toMatchObject([{ place }]);
});

test('a moved head is the first gate to deal with, and the passphrase is none', () => {
  const [item, moved, passphrase] = ['blocking_item', 'head_moved', 'passphrase_required'].map(
    (code) => problem({}, code),
  );
  expect(firstGate([passphrase])).toBeNull();
  expect(firstGate([passphrase, item])).toEqual(item);
  expect(firstGate([item, moved])).toMatchObject({
    code: 'head_moved',
    message: expect.stringContaining('1 other thing'),
  });
  const check = { command: 'make', lastFailure: item, hasChanged: false };
  expect(whatFollows({ gates: [passphrase], warnings: [], check, ahead: ['u'] }).join(' ')).toMatch(
    /passphrase.*behind u.*"make".*failed last time/,
  );
});
