import { expect, test } from 'vitest';
import { parseSteps } from '../../server/review/reports/verification-steps';

const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

test.each([
  ['numbered items', '1. One\n2) Two\n   more', ['One', 'Two\nmore']],
  ['bullets', '- One\n  - detail\n- Two', ['One\n- detail', 'Two']],
  ['bullets under numbers', '1. One\n- detail\n2. Two', ['One\n- detail', 'Two']],
  ['paragraphs', 'One\nmore\n\nTwo', ['One\nmore', 'Two']],
  ['words before a list', 'Start the server.\n\n1. One', ['Start the server.', 'One']],
  ['a heading before a list', '## Steps\n\n1. One', ['One']],
  ['a list inside code', `1. See\n${fenced('', '2. no')}`, [`See\n${fenced('', '2. no')}`]],
  ['CRLF', '1. One\r\n2. Two\r\n', ['One', 'Two']],
  ['a great many headings', '# a\n'.repeat(200_000), []],
  ['nothing', '\n', []],
])('steps are found in %s', (_case, markdown, texts) => {
  expect(parseSteps(markdown).map((step) => step.text)).toEqual(texts);
});

test.each([
  ['a shell block', fenced('sh', 'cd x\nnpm test'), ['cd x\nnpm test']],
  ['an indented block', fenced('bash', 'npm test').replace(/^/gm, '   '), ['npm test']],
  ['the console style', fenced('console', '$ a \\\n  b\nout\n$ c'), ['a \\\n  b\nc']],
  ['two blocks', `${fenced('', 'a')}\n\n${fenced('sh', 'b')}`, ['a', 'b']],
  ['a block that is never closed', '```sh\na', ['a']],
  ['JSON', fenced('json', '{}'), []],
  ['unlabelled data', fenced('', '{"a": 1}'), []],
])('the commands of %s', (_case, code, commands) => {
  expect(parseSteps(`1. Run\n${code}`).map((step) => step.commands)).toEqual([commands]);
});

test('a key survives renumbering, and not rewriting', () => {
  const [before] = parseSteps('1. Open the page');
  const [rewritten, renumbered] = parseSteps('1. Open the other page\n2. Open the page');
  expect(renumbered.key).toBe(before.key);
  expect(rewritten.key).not.toBe(before.key);
});
