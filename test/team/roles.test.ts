import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { METHODS } from '../../shared/protocol/methods';
import { suiteProject } from '../support/suite-project';
import { addMember, type Door, enableTeam, type TestMember } from '../support/team';
import { EXPECTED_ROLES } from './support/expected-roles';

const OUTCOMES = {
  viewer: { admin: 'let in', member: 'let in', viewer: 'let in' },
  member: { admin: 'let in', member: 'let in', viewer: 'needs member' },
  admin: { admin: 'let in', member: 'needs admin', viewer: 'needs admin' },
  server: { admin: 'server only', member: 'server only', viewer: 'server only' },
};

/** These would take long, sign the caller out or meet a guard of their own, so bad params stop them. */
const STOPPED_SHORT = [
  'lazy/builder/plan',
  'lazy/dashboard/signOut',
  'lazy/digest/pdf',
  'lazy/digest/summarize',
  'lazy/system/build',
  'lazy/system/doctor',
  'lazy/tasks/wait',
];

const p = suiteProject();
const team = {} as Record<'admin' | 'member' | 'viewer' | 'removed', TestMember>;
const builders = new Map<TestMember, TestMember['client']>();
const undos: (() => void)[] = [];

// Not in beforeAll, since the project's own connections belong to a test.
beforeEach(async () => {
  if (undos.length > 0) return;
  const onEnd = (undo: () => void) => void undos.push(undo);
  team.admin = await enableTeam(p, 'Admin', onEnd);
  team.member = await addMember(p, 'member', 'Member', onEnd);
  team.viewer = await addMember(p, 'viewer', 'Viewer', onEnd);
  team.removed = await addMember(p, 'admin', 'Removed', onEnd);
  for (const each of Object.values(team)) builders.set(each, await each.connect('builder'));
  await team.admin.call('lazy/team/remove', { member: team.removed.email });
});
afterAll(() => undos.forEach((undo) => undo()));

async function outcomeOf(client: TestMember['client'], method: string) {
  const params = STOPPED_SHORT.includes(method) ? { requestId: '' } : { task: 'no-such-task' };
  const { code, message } = await client.request(method, params).then(
    () => ({ code: 'ok', message: '' }),
    (refusal) => refusal,
  );
  if (code === 'role_required') return `needs ${/needs the (\w+) role/.exec(message)?.[1]}`;
  if (code === 'server_only') return 'server only';
  return /^(not_allowed|not_signed_in|connection_lost|internal|protocol_error)/.test(code)
    ? code
    : 'let in';
}

/** The first thing that comes back for a call: an HTTP status, or else an answer. */
function knock({ origin, port }: Door, token: string | null, method: string) {
  const headers = {
    host: new URL(origin).host,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc`, { headers });
  return new Promise<number | string>((resolve, reject) => {
    socket.on('error', reject);
    socket.on('unexpected-response', (_request, { statusCode }) => resolve(statusCode!));
    socket.on('open', () => socket.send(JSON.stringify({ jsonrpc: '2.0', id: 1, method })));
    socket.on('message', (data) => resolve(String(data)));
  }).finally(() => socket.terminate());
}

test('every method has a row in support/expected-roles.ts, and every row a method', () => {
  expect(Object.keys(EXPECTED_ROLES).sort()).toEqual(Object.keys(METHODS).sort());
});

describe.each(['admin', 'member', 'viewer'] as const)('as %s', (role) => {
  test('each method lets in or refuses as its row says, also for their builder', async () => {
    const seen: Record<string, string[]> = {};
    const expected: Record<string, string[]> = {};
    for (const [method, { callers }] of Object.entries(METHODS)) {
      const outcome = OUTCOMES[EXPECTED_ROLES[method]!]?.[role] ?? 'it has no row';
      expected[method] = (['member', 'builder'] as const).map((kind) =>
        callers.includes(kind) ? outcome : 'not_allowed',
      );
      seen[method] = [
        await outcomeOf(team[role].client, method),
        await outcomeOf(builders.get(team[role])!, method),
      ];
    }
    expect(seen).toEqual(expected);
  });

  test('the daemon lists exactly those refusals for a client to show', async () => {
    const { methods } = await team[role].call('lazy/access/refusals', {});
    const refused = Object.entries(EXPECTED_ROLES).flatMap(([method, needed]) =>
      OUTCOMES[needed][role] === 'let in' ? [] : method,
    );
    expect(Object.keys(methods).sort()).toEqual(refused.sort());
  });
});

describe('as nobody', () => {
  test('no method is answered on a connection that a removed member had open', async () => {
    for (const method of Object.keys(METHODS)) {
      for (const client of [team.removed.client, builders.get(team.removed)!]) {
        expect(await outcomeOf(client, method), method).toMatch(/not_signed_in|connection_lost/);
      }
    }
  });

  test("no method is reached without a token, with a wrong one or with a removed member's", async () => {
    const tokens = [null, 'made-up', team.removed.token];
    const tryAll = (method: string) =>
      Promise.all(tokens.map((token) => knock(team.admin.door, token, method)));
    expect(await tryAll('lazy/tasks/list')).toEqual([401, 401, 401]);
    for (const method of Object.keys(METHODS)) {
      // So many failures are soon turned away by their rate.
      for (const status of await tryAll(method)) expect([401, 429], method).toContain(status);
    }
  });
});
