import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { requestRows } from '../../extension/forge/request-rows';
import { requestSection } from '../../extension/forge/request-section';
import { renderRequest } from '../../server/cli/output/request-text';
import { checksText, requestBrief, webUrl } from '../../shared/forge-wording';
import type { PullRequestView } from '../../shared/protocol/forge';
import { SAMPLE_PROBLEM, sampleTask } from './sample-task';

const HEAD = 'a'.repeat(40);
const OPEN: PullRequestView = {
  ...{ forge: 'github', number: 7, url: 'https://forge.test/o/r/pull/7', state: 'open' },
  ...{ draft: false, base: 'main', head: HEAD, ci: null, hold: null, problem: null, retryAt: null },
};
const failing = (name: string, url: string | null, head = HEAD): PullRequestView['ci'] => ({
  head,
  state: 'failed',
  checks: [{ name, state: 'failed', url }],
});

it.each<[Partial<PullRequestView>, string]>([
  [{}, 'PR #7'],
  [{ forge: 'gitlab', draft: true }, 'MR !7 draft'],
  [{ hold: { kind: 'queue', reason: 'It is in the queue.' } }, 'PR #7 queued'],
  [{ ci: failing('lint', null), hold: { kind: 'checks', reason: '' } }, 'PR #7 checks failed'],
  [{ ci: failing('lint', null), problem: SAMPLE_PROBLEM }, 'PR #7 out of step'],
  [{ ci: failing('lint', null), state: 'merged' }, 'PR #7 merged'],
])('says what matters most of %j', (changes, words) => {
  expect(requestBrief({ ...OPEN, ...changes })).toBe(words);
});

it("does not take an earlier commit's checks for those of the head", () => {
  const request = { ...OPEN, ci: failing('lint', null, 'b'.repeat(40)) };
  expect(requestBrief(request)).toBe('PR #7');
  expect(checksText(request)).toBe('1 check failed, on the earlier commit bbbbbbb');
});

it.each([
  'javascript:alert(1)',
  'command:lazy.accept',
  'file:///etc/passwd',
  '//other.test',
  '/tasks/fix?do=accept',
  'https://forge.test@other.test/',
])('makes no link of %s', (url) => {
  expect(webUrl(url)).toBeNull();
  const task = sampleTask('fix', { pullRequest: { ...OPEN, ci: failing('lint', url) } });
  const [row] = requestRows({ project: '/p', task: 'fix' }, task);
  expect(row.children).toMatchObject([{ label: 'lint', onClick: undefined }]);
  expect(requestSection(task) + renderRequest(task)).not.toContain(url);
});

it("shows a forge's words as text, on a page and in a terminal", () => {
  const words = '[x](command:lazy.accept) <img src=x> \x1b[2J';
  const ci = failing(words, 'https://ci.test/a)?b=\\>![i](x)');
  const task = sampleTask('fix', {
    pullRequest: { ...OPEN, ci, hold: { kind: 'rule', reason: words } },
  });
  const html = new MarkdownIt({ html: true }).render(requestSection(task));
  expect(html.match(/<a href="\w+:\/\/[\w.]+|<a |<img/g)).toEqual([
    '<a href="https://forge.test',
    '<a href="https://ci.test',
  ]);
  expect(renderRequest(task)).toContain('Not merged yet: [x]');
  expect(renderRequest(task)).not.toContain('\x1b[2J');
});
