import { expect, test } from 'vitest';
import { consequenceOf } from '../../server/turns/failure-policy';

const NOW = 1_000_000;

const BUDGETS = {
  overload: 'provider',
  network: 'provider',
  crash: 'crash',
  watchdog: 'crash',
  usage_limit: 'usage_limit',
};

/** `attempts` is how many failures of the same class came before. */
function check(failure, { attempts = 0, ...context }: Record<string, unknown> = {}) {
  const budget = BUDGETS[failure.kind];
  const defaults = { code: 't', credential: 'anthropic', slept: false, autoResume: true, now: NOW };
  const { status, problem, retry } = consequenceOf(
    { detail: 'Cause', ...failure },
    { ...defaults, failures: { [budget]: attempts }, ...context },
  );
  expect(problem.message).toContain('Cause');
  expect(problem.remedy.command).toMatch(/^lazy /);
  if (retry === null) return status;
  return `${status} ${retry.waiting.reason} +${(retry.waiting.until - NOW) / 1000}s #${retry.failures[budget]}`;
}

test("one class of failure does not spend another's retries", () => {
  expect(check({ kind: 'crash' }, { failures: { provider: 7 } })).toBe('interrupted retry +1s #1');
});

test.each(['auth', 'config', 'failed', 'out_of_memory'])(
  '%s is left to a person, even after a sleep',
  (kind) => {
    expect(check({ kind }, { slept: true })).toBe('rest');
  },
);

test.each(['overload', 'network'])(
  '%s is retried with back-off while the task stays working, then given up',
  (kind) => {
    expect([0, 1, 7, 8].map((attempts) => check({ kind }, { attempts }))).toEqual([
      'working retry +2s #1',
      'working retry +10s #2',
      'working retry +900s #8',
      'interrupted',
    ]);
  },
);

test.each(['crash', 'watchdog'])('%s is resumed three times, unless auto_resume is off', (kind) => {
  expect([0, 2, 3].map((attempts) => check({ kind }, { attempts }))).toEqual([
    'interrupted retry +1s #1',
    'interrupted retry +30s #3',
    'interrupted',
  ]);
  expect(check({ kind }, { autoResume: false })).toBe('interrupted');
});

test('a failure across a sleep spends no retry, even the last', () => {
  expect(check({ kind: 'network' }, { slept: true, attempts: 8 })).toBe('working retry +1s #8');
  expect(check({ kind: 'crash' }, { slept: true, attempts: 1 })).toBe('interrupted retry +1s #1');
});

test('a usage limit waits for its reset and is never given up, nor asked about in a tight loop', () => {
  const limit = (resetsAt, attempts = 0) => check({ kind: 'usage_limit', resetsAt }, { attempts });
  expect(limit(NOW + 3_600_000, 5)).toBe('working usage_limit +3600s #0');
  expect(limit(null)).toBe('working usage_limit +300s #0');
  expect([0, 4, 50].map((attempts) => limit(NOW - 5, attempts))).toEqual([
    'working usage_limit +1s #1',
    'working usage_limit +16s #5',
    'working usage_limit +300s #51',
  ]);
});
