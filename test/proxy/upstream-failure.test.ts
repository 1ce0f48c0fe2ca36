import { expect, it } from 'vitest';
import { failureOfAnswer } from '../../server/proxy/upstream-failure';

const NOW = Date.parse('2030-01-01T00:00:00Z');
const LIMIT = 'anthropic-ratelimit';

it.each([
  [403, 'auth'],
  [404, 'config'],
  [400, 'failed'],
  [408, 'overload'],
  [500, 'overload'],
])('takes %i for %s', (status, kind) => {
  expect(failureOfAnswer({ status, headers: {}, body: '' }, NOW).kind).toBe(kind);
});

it.each([
  [{ 'retry-after': '90' }, 90],
  [{ 'retry-after': 'Tue, 01 Jan 2030 00:02:00 GMT' }, 120],
  [{ 'retry-after': 'Mon, 01 Jan 2001 00:00:00 GMT' }, 0],
  [{ 'retry-after': '5', [`${LIMIT}-unified-reset`]: String(NOW / 1000 + 600) }, 600],
  [
    {
      [`${LIMIT}-requests-remaining`]: '40',
      [`${LIMIT}-requests-reset`]: '2030-01-01T01:00:00Z',
      [`${LIMIT}-input-tokens-remaining`]: '0',
      [`${LIMIT}-input-tokens-reset`]: '2030-01-01T00:00:30Z',
    },
    30,
  ],
  [{ [`${LIMIT}-unified-status`]: 'allowed', [`${LIMIT}-unified-reset`]: '1893999999' }, null],
  [{ 'retry-after': 'soon' }, null],
  [{ 'retry-after': '-1' }, null],
])('reads the reset time of a 429 with %j', (headers, seconds) => {
  expect(failureOfAnswer({ status: 429, headers, body: '' }, NOW)).toMatchObject(
    seconds === null
      ? { kind: 'overload' }
      : { kind: 'usage_limit', resetsAt: NOW + seconds * 1000 },
  );
});

it.each([
  '{"error":{"message":"Bad gateway"}}',
  '{"error":"Bad\\ngateway"}',
  '<h1>Bad gateway</h1>',
])('finds the message in %s', (body) => {
  expect(failureOfAnswer({ status: 502, headers: {}, body }, NOW).detail).toBe(
    'The model endpoint answered 502: Bad gateway',
  );
});
