import { expect, test } from 'vitest';
import {
  DEVICE_CODE_MS,
  DeviceLogins,
  MOST_FROM_ONE_ADDRESS,
  MOST_WAITING,
} from '../../server/team/device-logins';
import type { MemberId } from '../../shared/ids';

const APPROVAL = { member: 'm' as MemberId, browser: 'b' };
const FOR_GOOD = 3_600_000;

test('a code is decided once, however it is typed, and its verdict is collected once', async () => {
  const logins = new DeviceLogins();
  const { code, secret } = logins.begin('CLI on laptop', 'here')!;
  expect(await logins.collect(secret, 0)).toBe('waiting');
  expect(await logins.collect(code, 0)).toBeNull();

  const collected = logins.collect(secret, FOR_GOOD);
  const typed = ` ${code.toLowerCase().replace('-', ' ')}`;
  expect(logins.describe(typed)).toEqual({ code, client: 'CLI on laptop', address: 'here' });
  expect(logins.decide(typed, APPROVAL)).toBe(true);
  expect(logins.decide(code, 'denied')).toBe(false);
  expect(await collected).toEqual({ client: 'CLI on laptop', verdict: APPROVAL });
  expect(await logins.collect(secret, 0)).toBeNull();
});

test('a code lapses, approved or not', async () => {
  let now = 0;
  const logins = new DeviceLogins(() => now);
  const [approved, open] = [logins.begin('a', 'here')!, logins.begin('b', 'here')!];
  logins.decide(approved.code, APPROVAL);
  now = DEVICE_CODE_MS;
  expect(await logins.collect(approved.secret, 0)).toBeNull();
  expect(logins.decide(open.code, APPROVAL)).toBe(false);
});

test('the waiting logins are bounded, for one address and in all', () => {
  let now = 0;
  const logins = new DeviceLogins(() => now);
  for (let n = 0; n < MOST_FROM_ONE_ADDRESS; n++) expect(logins.begin('a', 'one')).not.toBeNull();
  expect(logins.begin('a', 'one')).toBeNull();
  for (let n = MOST_FROM_ONE_ADDRESS; n < MOST_WAITING; n++)
    expect(logins.begin('a', `other ${n}`)).not.toBeNull();
  expect(logins.begin('a', 'new')).toBeNull();
  now = DEVICE_CODE_MS;
  expect(logins.begin('a', 'one')).not.toBeNull();
});
