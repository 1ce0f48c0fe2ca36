import { expect, test } from 'vitest';
import { parseSince } from '../../shared/since';

const NOW = Date.parse('2026-06-15T12:00:00Z');

test.each([
  ['2h', NOW - 7_200_000],
  ['1.5m', NOW - 90_000],
  ['7d', NOW - 604_800_000],
  ['999999w', 0],
  ['2026-03-14', new Date(2026, 2, 14).getTime()],
  ['2026-03-14 09:30', new Date(2026, 2, 14, 9, 30).getTime()],
  ['2026-03-14T09:30:00+02:00', Date.parse('2026-03-14T07:30:00Z')],
])('since %s', (text, moment) => expect(parseSince(text, NOW)).toBe(moment));

test.each([
  '',
  '7',
  '-2h',
  'yesterday',
  '2026-02-30',
  '2026-13-01',
  '2026-03-14 25:00',
  '2027-01-01',
])('"%s" is refused', (text) =>
  expect(() => parseSince(text, NOW)).toThrow(/is neither|in the future/),
);
