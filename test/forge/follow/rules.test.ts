import { describe, expect, test } from 'vitest';
import { logExcerpt } from '../../../server/forge/checks/log-excerpt';
import { ciOf } from '../../../server/forge/checks/take-checks';
import { actorOf, isPraise, textOf } from '../../../server/forge/comments/comment-text';
import { AuthorTrust } from '../../../server/forge/comments/trust';
import type { ForgeComment } from '../../../server/forge/drivers/forge';
import { retryTime, type Trouble, troubleOf } from '../../../server/forge/follow/trouble';
import { Masker } from '../../../shared/masker';

const filler = (count: number) => Array.from({ length: count }, (_, index) => `step ${index}`);

describe("a log's excerpt", () => {
  test('has what is around an error and the end, and says what it leaves out', () => {
    const log = [
      ...filler(500),
      'TypeError: x is null',
      '  at f (a.ts:3)',
      ...filler(500),
      'exit 1',
    ];
    const excerpt = logExcerpt(log.join('\n'), Masker.NONE);
    expect(excerpt).toMatch(/^\[… 497 left out\]\nstep 497\n[^]*x is null\n {2}at f[^]*exit 1$/);
    expect(excerpt).not.toContain('step 250');
  });

  test('has no control sequences, timestamps, section markers or overwritten progress', () => {
    const log = [
      '2026-01-02T03:04:05.1234567Z \x1b[31mFAIL\x1b[0m a.test\r',
      '2026-01-02T03:04:05.123456Z 00O   indented',
      'section_start:1700000000:script\r\x1b[0KRunning',
      '10%\r50%\r100%',
    ];
    expect(logExcerpt(log.join('\n'), Masker.NONE)).toBe('FAIL a.test\n  indented\nRunning\n100%');
  });

  test('is bounded, and keeps the first error and the last line of many', () => {
    const errors = filler(20_000).map((line) => `error in ${line} ${'x'.repeat(line.length * 60)}`);
    const excerpt = logExcerpt([...errors, 'the end'].join('\n'), Masker.NONE);
    expect(excerpt.length).toBeLessThanOrEqual(12_000);
    expect(excerpt).toMatch(/^error in step 0 [^]*the end$/);
  });

  test('masks variables and tokens, also where a line is cut or coloured', () => {
    const masker = new Masker([['KEY', 'sesame-open-123']]);
    const log = `${'x'.repeat(392)}sesame-open-123\nses\x1b[1mame-open-123\nghp_${'a'.repeat(36)} https://me:hunter2@host/`;
    expect(logExcerpt(log, masker)).not.toMatch(/sesame|ghp_|hunter2/);
  });
});

test.each([
  ['LGTM', true],
  ['Looks good to me, thanks! 👍🏽', true],
  [':+1:', true],
  ['LGTM, but rename x', false],
  ['Not good', false],
  ['ok?', false],
  ['👎', false],
  ['...', false],
])('whether %j only approves: %s', (body, expected) => {
  expect(isPraise(body)).toBe(expected);
});

describe('a comment', () => {
  const comment: ForgeComment = {
    ...{ id: '1', thread: '1', body: 'Hm', createdAt: 0, verdict: null, url: 'javascript:x' },
    author: { id: '7', login: 'sam', isBot: false },
    place: { file: 'a', side: 'new', line: 3, commit: 'f'.repeat(40) },
  };

  test('names its place only when it has no anchor, and is cut when it is long', () => {
    expect(textOf(comment, 'anchored')).toBe('Hm');
    expect(textOf(comment, 'loose')).toBe('On a, line 3 (new side), at fffffff:\n\nHm');
    expect(textOf({ ...comment, body: 'x'.repeat(1e6) }, 'anchored')).toMatch(
      /^x{19999}…\n\n\[cut/,
    );
  });

  test('is signed with the forge, and links only to a web page', () => {
    expect(actorOf('github', comment)).toMatchObject({
      name: 'sam on GitHub',
      forge: { url: null },
    });
  });

  test('on a private repository is trusted from anyone but an unlisted bot', async () => {
    const facts = { isPublic: false, defaultBranch: 'main', user: null, canPush: true };
    const forge = { describe: async () => facts, canWrite: async () => false };
    const trust = new AuthorTrust(forge, ['Lint']);
    expect(await trust.of(comment.author)).toBe(true);
    expect(await trust.of({ id: '8', login: 'lint[bot]', isBot: true })).toBe(true);
    expect(await trust.of({ id: '9', login: 'cover[bot]', isBot: true })).toBe(false);
  });
});

test("a head's state is that of its worst check, and no check is no state", () => {
  const of = (...states: ('passed' | 'pending' | 'failed')[]) =>
    ciOf(
      'h',
      states.map((state) => ({ id: state, name: state, state, url: null, summary: null })),
    );
  expect(of()).toBeNull();
  expect(of('passed', 'pending')?.state).toBe('pending');
  expect(of('pending', 'failed', 'passed')?.state).toBe('failed');
});

test('retries back off, but one failing step never slows the polling of the others', () => {
  const waits = (reach: Trouble['reach']) =>
    [1, 2, 20].map((failures) =>
      retryTime(troubleOf(new Error('x'), reach), failures, { now: 0, intervalMs: 60_000 }),
    );
  expect(waits('request')).toEqual([4000, 8000, 600_000]);
  expect(waits('step')).toEqual([4000, 8000, 60_000]);
});
