import { expect, test } from 'vitest';
import { browserName } from '../../server/setup/browser-name';
import { SignIns } from '../../server/setup/sign-ins';
import { openStore } from '../support/store';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

function onAClock() {
  const clock = { now: 0 };
  const store = openStore();
  return { clock, store, signIns: new SignIns(store, () => clock.now) };
}

test('a link lasts 15 minutes', () => {
  const { clock, signIns } = onAClock();
  const [early, late] = [signIns.issueTicket(), signIns.issueTicket()];
  clock.now = 15 * MINUTE - 1;
  expect(signIns.spendTicket(early)).toEqual({ member: null });
  clock.now += 1;
  expect(signIns.spendTicket(late)).toBeNull();
});

test('a session lasts for 30 days after each use, and is then forgotten', () => {
  const { clock, store, signIns } = onAClock();
  const secret = signIns.admit('');
  for (const day of [29, 58, 87]) {
    clock.now = day * DAY;
    expect(signIns.recognise(secret)?.id).toBe(signIns.list(undefined).sessions[0].id);
  }
  clock.now += 30 * DAY;
  expect(signIns.recognise(secret)).toBeNull();
  expect(signIns.list(undefined).sessions).toEqual([]);
  signIns.admit('');
  expect(store.browsers.list()).toHaveLength(1);
});

test.each([
  ['(Macintosh; Intel Mac OS X 10_15_7) Version/18.0 Safari/605.1.15', 'Safari on macOS'],
  ['(Windows NT 10.0) Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0', 'Edge on Windows'],
  ['(Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36', 'Chrome on Android'],
  ['(iPhone; CPU iPhone OS 18_0 like Mac OS X) FxiOS/140.0 Safari/605.1.15', 'Firefox on iOS'],
  ['\u001b[2J<script>', 'Unknown browser'],
])('%j is called %s', (userAgent, name) => {
  expect(browserName(userAgent)).toBe(name);
});
