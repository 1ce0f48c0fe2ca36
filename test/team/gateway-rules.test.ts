import { describe, expect, test } from 'vitest';
import { clientAddress } from '../../server/api/web/client-address';
import {
  FAILURE_WINDOW_MS,
  FailureLimit,
  MOST_CLIENTS,
  MOST_FAILURES,
} from '../../server/api/web/failure-limit';
import { ATTEMPT_SECONDS, OidcAttempts } from '../../server/api/web/oidc-attempts';
import { CLAIMED_ADDRESS, judgeProxy } from '../../server/api/web/proxy-check';
import { parseConfig } from '../../server/config/parse-config';
import { addressesFor, hostRefusal } from '../../server/setup/listening';
import { type Account, matchMember } from '../../server/team/oidc/match-member';
import type { MemberId } from '../../shared/ids';
import { problemOf } from '../../shared/refusal';
import { openStore } from '../support/store';

test.each([
  ['127.0.0.1', false, undefined, undefined],
  ['::1', false, undefined, undefined],
  ['0.0.0.0', false, 'https://lazy.example.com', 'host_needs_team'],
  ['192.0.2.1', true, undefined, 'host_needs_https'],
  ['::', true, 'http://lazy.example.com', 'host_needs_https'],
  ['192.0.2.1', true, 'https://lazy.example.com', undefined],
])('the host %s, with team %s and the address %s, is refused as %s', (host, isTeam, url, code) => {
  expect(hostRefusal({ host, dashboard_url: url }, () => isTeam)?.code).toBe(code);
});

test.each([
  ['127.0.0.1', ['127.0.0.1', '::1']],
  ['192.0.2.1', ['127.0.0.1', '::1', '192.0.2.1']],
  ['0.0.0.0', ['0.0.0.0', '::1']],
  ['::', ['::']],
])('the host %s covers both loopback addresses, and none twice', (host, addresses) => {
  expect(addressesFor(host)).toEqual(addresses);
});

test.each([
  ['server.host = "example.com"', false],
  ['server.trusted_proxies = ["192.0.2.0/24", "2001:db8::1"]', true],
  ['server.trusted_proxies = ["192.0.2.0/33"]', false],
  ['team.oidc.issuer = "https://id.example.com/realms/a"', true],
  ['team.oidc.issuer = "http://127.0.0.1:8080"', true],
  ['team.oidc.issuer = "http://id.example.com"', false],
  ['team.oidc.issuer = "http://127.0.0.1.example.com"', false],
  ['team.oidc.issuer = "nowhere"', false],
])('%s is valid: %s', (line, isValid) => {
  expect(parseConfig(line).errors).toHaveLength(isValid ? 0 : 1);
});

test.each([
  ['127.0.0.1', undefined, '127.0.0.1'],
  ['127.0.0.1', '198.51.100.9, 203.0.113.5', '203.0.113.5'],
  ['::1', '203.0.113.5:4711', '203.0.113.5'],
  ['127.0.0.1', '203.0.113.5, nonsense', '127.0.0.1'],
  ['198.51.100.9', '203.0.113.5', '198.51.100.9'],
  ['::ffff:192.0.2.7', '203.0.113.5', '203.0.113.5'],
  ['2001:db8::1', '[2001:db8:1:2:3:4:5:6]:4711', '2001:db8:1:2::/64'],
  ['127.0.0.1', '198.51.100.9, 203.0.113.5, 192.0.2.7', '203.0.113.5'],
  ['2001:db8::2', '203.0.113.5', '2001:db8::/64'],
])('a request from %s that is forwarded for %s counts against %s', (peer, header, client) => {
  expect(clientAddress(peer, header, ['192.0.2.0/24', '2001:db8::1'])).toBe(client);
});

test.each([
  ['127.0.0.1', {}, 'leads here'],
  ['192.0.2.7', { 'x-forwarded-for': `${CLAIMED_ADDRESS}, 203.0.113.5` }, 'leads here'],
  ['127.0.0.1', { host: '127.0.0.1:26024' }, 'changes the Host header'],
  ['127.0.0.1', { connection: 'close' }, 'does not carry WebSockets'],
  ['203.0.113.9', {}, 'not in server.trusted_proxies'],
  ['127.0.0.1', { 'x-forwarded-for': undefined }, 'sends no X-Forwarded-For'],
  ['127.0.0.1', { 'x-forwarded-for': CLAIMED_ADDRESS }, "passes a client's own"],
])('of a proxy at %s that sends %j, the doctor says: %s', (peer, changes, words) => {
  const headers = {
    host: 'lazy.example.test',
    upgrade: 'websocket',
    connection: 'Upgrade',
    'x-forwarded-for': '203.0.113.5',
    ...changes,
  };
  const address = {
    ...{ origin: 'https://lazy.example.test', isProxied: true },
    ...{ port: 26024, wanted: 26024, host: '127.0.0.1', hostFault: null },
  };
  expect(judgeProxy({ peer, headers }, address, ['192.0.2.0/24'])).toMatchObject({
    state: words === 'leads here' ? 'ok' : 'warning',
    detail: expect.stringContaining(words),
  });
});

describe('the limit on failures', () => {
  function exhausted() {
    const clock = { now: 0 };
    const limit = new FailureLimit(() => clock.now);
    for (let count = 0; count < MOST_FAILURES; count++) {
      expect(limit.secondsToWait('a')).toBe(0);
      limit.noteFailure('a');
    }
    return { clock, limit };
  }

  test('holds one client until its window ends, and then counts afresh', () => {
    const { clock, limit } = exhausted();
    clock.now = FAILURE_WINDOW_MS - 1500;
    expect([limit.secondsToWait('a'), limit.secondsToWait('b')]).toEqual([2, 0]);
    clock.now = FAILURE_WINDOW_MS;
    limit.noteFailure('a');
    expect(limit.secondsToWait('a')).toBe(0);
  });

  test('forgets the oldest client rather than grow', () => {
    const { limit } = exhausted();
    for (let count = 1; count < MOST_CLIENTS; count++) limit.noteFailure(String(count));
    expect(limit.secondsToWait('a')).toBeGreaterThan(0);
    limit.noteFailure('one more');
    expect(limit.secondsToWait('a')).toBe(0);
  });
});

test('a sign-in resumes only unchanged, in time, with its own state and on its own daemon', () => {
  let now = 0;
  const attempts = new OidcAttempts(() => now);
  const { attempt, sealed } = attempts.begin('/tasks/a.b');
  expect(attempts.resume(sealed, attempt.state)).toEqual(attempt);
  expect(attempts.resume(sealed, attempts.begin('/').attempt.state)).toBeNull();
  expect(attempts.resume(sealed.replace('.', '.9'), attempt.state)).toBeNull();
  expect(attempts.resume('', '')).toBeNull();
  expect(new OidcAttempts(() => now).resume(sealed, attempt.state)).toBeNull();
  now = ATTEMPT_SECONDS * 1000;
  expect(attempts.resume(sealed, attempt.state)).toBeNull();
});

test('an account is matched by its verified email once, and by its subject until the member is removed', () => {
  const store = openStore();
  const email = 'kept@example.com';
  function invite(id: string) {
    store.members.insert({
      id: id as MemberId,
      email,
      name: id,
      role: 'member',
      createdAt: 0,
      joinedAt: null,
    });
    store.invitations.replace({ member: id as MemberId, expiresAt: 10, invitedBy: null }, id);
  }
  function outcome(changes: Partial<Account> = {}, now = 0) {
    const account = { issuer: 'https://a.test', subject: '1', email, isVerified: true, name: null };
    try {
      return matchMember(store, { ...account, ...changes }, now).id;
    } catch (error) {
      return problemOf(error).code;
    }
  }

  expect(outcome()).toBe('not_invited');
  invite('first');
  expect(outcome({ isVerified: false })).toBe('email_not_verified');
  expect(outcome({ email: null })).toBe('email_not_verified');
  expect(outcome({ email: '\u212aept@example.com' })).toBe('not_invited');
  expect(outcome({}, 10)).toBe('invitation_invalid');
  expect(outcome()).toBe('first');
  expect(outcome({ email: 'renamed@example.com' })).toBe('first');
  expect(outcome({ subject: '2' })).toBe('other_account');
  expect(outcome({ issuer: 'https://b.test', email: 'else@example.com' })).toBe('not_invited');

  store.members.remove('first' as MemberId, 1);
  expect(outcome()).toBe('not_invited');
  invite('second');
  store.invitations.remove('second' as MemberId);
  expect(outcome()).toBe('invitation_invalid');
  store.members.join('second' as MemberId, 'second', 1);
  expect(outcome()).toBe('second');
});
