import { describe, expect, test } from 'vitest';
import { decide } from '../../server/usage/limits/decide';
import { localDay } from '../../server/usage/limits/local-day';
import { windowsIn, withNews } from '../../server/usage/limits/windows';

const NOW = 1_800_000_000_000;
const inSeconds = (seconds: number) => String(NOW / 1000 + seconds);

/** A name is a path, such as `parent/child`. */
function member(path: string, facts = {}) {
  const ancestors = path.split('/');
  return { code: ancestors.pop()!, ancestors, taskTokens: 0, account: null, ...facts };
}

function check(
  limits,
  holders: string[],
  candidates,
  { threshold, dailyTokens = 0 } = {} as Record<string, number>,
) {
  return decide({
    settings: { limits, usage_pause: { threshold_percent: threshold } },
    ...{ now: NOW, dailyTokens },
    holders: holders.map((path) => member(path)),
    candidates: candidates.map((each) => (typeof each === 'string' ? member(each) : each)),
  })
    .map((hold) => (hold?.kind === 'slot' ? `#${hold.position}` : (hold?.kind ?? 'go')))
    .join(' ');
}

describe('admission', () => {
  const one = { max_concurrent_tasks: 1 };
  const full = (resetsAt) => ({ name: '5h', usedPercent: 90, resetsAt, seenAt: NOW });
  const on = (code, pause, ...windows) => member(code, { account: { pause, windows } });

  test.each([
    [{}, ['a'], ['b', 'c'], 'go go'],
    [{ max_concurrent_tasks: 2 }, ['a'], ['b', 'c', 'd'], 'go #1 #2'],
    [one, ['a', 'b'], ['c', 'b'], '#1 go'],
    [one, ['a'], ['x', 'a/b', 'a/c', 'a/b/d'], '#1 go #2 go'],
    [one, ['a/b'], ['a'], '#1'],
  ])('under %j with %j running gives %j: %s', (limits, holders, candidates, expected) => {
    expect(check(limits, holders, candidates)).toBe(expected);
  });

  test('gives no slot to a task that waits for something else', () => {
    const paused = on('a', { until: NOW + 1, message: '' });
    expect(check(one, ['a'], [paused, 'b'])).toBe('provider go');
  });

  test('pauses until the last reset, and not for a window that has none', () => {
    const pause = { until: NOW + 1, message: '' };
    const candidates = [
      on('a', pause, full(NOW + 2)),
      on('b', { ...pause, until: NOW }, full(NOW)),
      on('c', null, full(null)),
    ];
    expect(check({}, [], candidates, { threshold: 90 })).toBe('threshold go go');
    expect(check({}, [], candidates)).toBe('provider go go');
  });

  test("names a task's own budget before the day's", () => {
    const limits = { task_tokens: 10, daily_tokens: 20 };
    const candidates = [member('a', { taskTokens: 10 }), member('b', { taskTokens: 9 })];
    expect(check(limits, [], candidates, { dailyTokens: 19 })).toBe('task_budget go');
    expect(check(limits, [], candidates, { dailyTokens: 20 })).toBe('task_budget daily_budget');
  });
});

test('a day runs from one local midnight to the next', () => {
  const { start, end } = localDay(new Date(2027, 11, 31, 23, 59).getTime());
  expect([new Date(start), new Date(end)]).toEqual([new Date(2027, 11, 31), new Date(2028, 0, 1)]);
});

describe('windows', () => {
  const read = (headers) =>
    windowsIn(headers, NOW).map(
      ({ name, usedPercent, resetsAt }) => `${name} ${usedPercent} ${resetsAt && resetsAt - NOW}`,
    );

  test("are read from Anthropic's fractions, but for overage and limits per minute", () => {
    const unified = 'anthropic-ratelimit-unified';
    const headers = {
      [`${unified}-5h-utilization`]: '0.57',
      [`${unified}-5h-reset`]: inSeconds(60),
      [`${unified}-7d-utilization`]: '1.04',
      [`${unified}-7d-reset`]: new Date(NOW + 5000).toISOString(),
      [`${unified}-overage-utilization`]: '1',
      'anthropic-ratelimit-requests-remaining': '0',
      'x-ratelimit-remaining-tokens': '0',
    };
    expect(read(headers)).toEqual(['5h 57 60000', '7d 104 5000']);
  });

  test("are read from Codex's percentages", () => {
    const headers = {
      'x-codex-primary-used-percent': '42.5',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': inSeconds(60),
      'x-codex-secondary-used-percent': '15',
      'x-codex-secondary-reset-after-seconds': '9',
    };
    expect(read(headers)).toEqual(['5h 42.5 60000', 'secondary 15 9000']);
    expect(read({ ...headers, 'x-codex-secondary-window-minutes': '0' })).toHaveLength(1);
  });

  test('that make no sense are unknown', () => {
    expect(read({ 'x-codex-primary-used-percent': '' })).toEqual([]);
    const far = { 'x-codex-primary-used-percent': '9', 'x-codex-primary-reset-at': '99999999999' };
    expect(read(far)).toEqual(['primary 9 null']);
  });

  test('are stored only when they have changed, and beside those not mentioned', () => {
    const short = { name: '5h', usedPercent: 1, resetsAt: NOW + 60_000, seenAt: NOW };
    const long = { ...short, name: '7d' };
    expect(withNews([short, long], [{ ...short, resetsAt: NOW + 60_300 }])).toBeNull();
    const fuller = { ...short, usedPercent: 2 };
    expect(withNews([short, long], [fuller])).toEqual([fuller, long]);
  });
});
