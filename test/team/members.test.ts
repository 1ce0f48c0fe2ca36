import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SIGNED_OUT_CLOSE_CODE } from '../../shared/dashboard-address';
import { JOIN_API_PATH, parseInvitationLink } from '../../shared/invitation-link';
import { project } from '../support/project';
import { suiteProject } from '../support/suite-project';
import { addMember, doorOf, enableTeam, joinWith, postJson } from '../support/team';
import type { TestMember } from '../support/team';
import { visitorOf } from '../web/visitor';

const codeIn = (link: string) => parseInvitationLink(link)!.code;
const refused = (call: Promise<unknown>, code: string) =>
  expect(call).rejects.toMatchObject({ code });

test("a single user's project becomes a team's, with what they had", async () => {
  const p = project();
  const server = await p.connect();
  const task = 'first';
  await server.call('lazy/tasks/create', { code: task, goal: 'Begin' });
  await server.call('lazy/drafts/save', { task, box: 'feedback', text: 'Half a thought' });
  await server.call('lazy/drafts/tick', { task, tick: { kind: 'step', text: 'Run it' } });
  const link = async () => (await server.call('lazy/dashboard/link', {})).url;
  const [used, unused] = [await link(), await link()];
  const visitor = visitorOf(new URL(used).origin);
  const cookie = await visitor.signIn(used);
  const browser = await visitor.connect(cookie);
  expect(await server.call('lazy/team/me', {})).toEqual({ isTeam: false, member: null });
  await refused(server.call('lazy/team/invite', { email: 'a@example.com' }), 'not_a_team');

  const { member, invitation } = await p.lazy('team', 'enable');
  expect(member).toMatchObject({
    email: p.git('config', 'user.email').trim(),
    name: p.git('config', 'user.name').trim(),
    role: 'admin',
  });
  expect(await browser.closed).toBe(SIGNED_OUT_CLOSE_CODE);
  expect(await visitor.upgrade({ cookie })).toBe(401);
  expect((await visitor.follow(unused)).status).toBe(401);
  expect(await p.text('team', 'enable', 'other@example.com')).toContain('Nothing was changed');

  await p.text('daemon', 'restart');
  const admin = await joinWith(p, invitation.url, 'Admin');
  expect(admin.id).toBe(member.id);
  expect(await admin.client.all('lazy/drafts/list', { task })).toMatchObject([
    { text: 'Half a thought' },
  ]);
  expect(await admin.client.all('lazy/drafts/ticks', { task })).toHaveLength(1);

  const invited = await p.text('team', 'invite', 'New@Example.com', '--role', 'viewer');
  expect(invited).toMatch(/^Invited new@example.com as viewer.*\/join#[\w-]{43}\n/s);
  await p.text('team', 'role', 'new@example.com', 'member');
  expect(await p.text('team', 'list')).toMatch(/new@example.com +new +member +invited until/);
  await p.text('team', 'remove', 'new@example.com');
  expect(await p.text('team', 'audit', '-n', '1')).toMatch(
    /the server +team\/remove +ok +member: new@example.com.*\nFor older entries, add: --before \d/,
  );
});

describe('a team', () => {
  const p = suiteProject();
  let signIn: Promise<TestMember> | undefined;
  /** The first admin's connection ends with the daemon. */
  const firstAdmin = () => (signIn ??= enableTeam(p, 'Admin', () => undefined));
  const visitorAt = ({ door }: TestMember) => visitorOf(door.origin, door.port);
  const join = (link: string, more = {}) =>
    postJson(doorOf(p, link), JOIN_API_PATH, { code: codeIn(link), ...more });
  const invite = async (by: Pick<TestMember, 'call'>, email: string) =>
    (await by.call('lazy/team/invite', { email })).invitation.url;

  test('an invitation works once, and neither a visit nor a bad name spends it', async () => {
    const admin = await firstAdmin();
    const replaced = await invite(admin, 'once@example.com');
    const link = await invite(admin, 'once@example.com');
    expect((await join(replaced)).body.error.code).toBe('invitation_invalid');
    expect((await visitorAt(admin).send('/join')).status).toBe(200);
    expect((await join(link, { name: 'Two\nlines' })).status).toBe(400);
    expect((await join(link, { name: 'x'.repeat(5000) })).status).toBe(413);
    const foreign = { origin: 'http://elsewhere.example' };
    const body = { code: codeIn(link) };
    expect((await postJson(admin.door, JOIN_API_PATH, body, foreign)).status).toBe(403);

    const answers = await Promise.all([join(link), join(link)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
  });

  test('no admin can get in as someone who has joined', async () => {
    const admin = await firstAdmin();
    const server = await p.connect();
    const email = 'joined@example.com';
    const kept = await invite(admin, email);
    const { url } = await server.call('lazy/dashboard/link', { as: email });
    const visitor = visitorAt(admin);
    const browser = await visitor.connect(await visitor.signIn(url));
    const { member } = (await browser.ask('lazy/team/me')).result;
    expect(member.email).toBe(email);

    expect((await join(kept)).status).toBe(401);
    await refused(invite(admin, email), 'already_joined');
    await refused(admin.call('lazy/dashboard/link', { as: email }), 'not_allowed');
    expect((await join(await invite(server, email))).body.member.id).toBe(member.id);
  });

  test("a member sees and ends their own sign-ins, and an admin everyone's", async () => {
    const admin = await firstAdmin();
    const own = await addMember(p, 'viewer', 'Own');
    const visitor = visitorAt(own);
    const cookie = await visitor.signIn(await own.link());
    expect(await visitor.upgrade({ authorization: `Bearer ${cookie.split('=')[1]}` })).toBe(401);
    const holders = async (who: TestMember) =>
      (await who.call('lazy/dashboard/sessions', {})).sessions.map(({ member }) => member);
    expect(await holders(own)).toEqual([own.email, own.email]);
    expect(await holders(admin)).toEqual(expect.arrayContaining([own.email, admin.email]));

    const { sessions } = await admin.call('lazy/dashboard/sessions', {});
    const { id } = sessions.find(({ isCurrent }) => isCurrent)!;
    await refused(own.call('lazy/dashboard/signOut', { id }), 'browser_not_found');
    const [ownLink, adminLink] = [await own.link(), await admin.link()];
    expect(await own.call('lazy/dashboard/signOut', { all: true })).toEqual({ signedOut: 2 });
    expect((await visitor.follow(ownLink)).status).toBe(401);
    expect((await visitor.follow(adminLink)).status).toBe(303);
  });

  test('a role applies to the next call, and the last admin stays', async () => {
    const admin = await firstAdmin();
    const rising = await addMember(p, 'member', 'Rising');
    await expect(invite(rising, 'guest@example.com')).rejects.toThrow(/admin|role/);
    await admin.call('lazy/team/role', { member: rising.email, role: 'admin' });
    const link = await invite(rising, 'guest@example.com');
    await admin.call('lazy/team/role', { member: rising.id, role: 'viewer' });
    await expect(rising.call('lazy/team/audit', {})).rejects.toThrow(/admin|role/);
    expect((await join(link)).status).toBe(401);

    await admin.call('lazy/team/invite', { email: 'absent@example.com', role: 'admin' });
    const { email } = admin;
    await refused(admin.call('lazy/team/remove', { member: email }), 'last_admin');
    await refused(admin.call('lazy/team/role', { member: email, role: 'member' }), 'last_admin');
    await refused(admin.call('lazy/team/invite', { email, role: 'viewer' }), 'last_admin');
    await refused(admin.call('lazy/team/remove', { member: 'no@example.com' }), 'member_not_found');
  });

  test('removal ends all that a member holds, and the address starts afresh', async () => {
    const admin = await firstAdmin();
    const leaver = await addMember(p, 'member', 'Leaver');
    const visitor = visitorAt(leaver);
    const cookie = await visitor.signIn(await leaver.link());
    const browser = await visitor.connect(cookie);
    const ticket = await leaver.link();
    const invitation = await invite(await p.connect(), leaver.email);
    const { code: task } = await leaver.call('lazy/tasks/create', { goal: 'Leave' });
    await leaver.call('lazy/drafts/save', { task, box: 'feedback', text: 'Mine' });

    await admin.call('lazy/team/remove', { member: leaver.email });
    expect(await leaver.client.closed).toBe(SIGNED_OUT_CLOSE_CODE);
    expect(await browser.closed).toBe(SIGNED_OUT_CLOSE_CODE);
    expect((await join(invitation)).status).toBe(401);

    const back = await addMember(p, 'member', 'Leaver');
    expect(back.id).not.toBe(leaver.id);
    expect(await back.client.all('lazy/drafts/list', { task })).toEqual([]);
    expect(await visitor.upgrade({ cookie })).toBe(401);
    expect(await visitor.upgrade({ authorization: `Bearer ${leaver.token}` })).toBe(401);
    expect((await visitor.follow(ticket)).status).toBe(401);
  });

  test("the audit log has what a member's builder changes, and not what it reads", async () => {
    const admin = await firstAdmin();
    const planner = await addMember(p, 'member', 'Planner');
    const { code: task } = await admin.call('lazy/tasks/create', { goal: 'Plan' });
    const builder = await planner.connect('builder');
    const use = (name: string, input: object) =>
      builder.call('lazy/mcp/request', {
        method: 'tools/call',
        params: { name, arguments: input },
      });
    await use('lazy_show', { task_id: task });
    await use('lazy_journal', { task_id: task, message: 'Planned.' });
    await use('lazy_start', { task_id: 'absent' });

    const { items } = await admin.call('lazy/team/audit', { member: planner.email });
    expect(items).toMatchObject([
      { action: 'lazy_start', task: null, outcome: 'task_not_found' },
      {
        action: 'lazy_journal',
        task,
        outcome: 'ok',
        who: { kind: 'builder', email: planner.email },
      },
      { action: 'sign_in' },
    ]);
  });

  test('the audit log says who did what, and neither it nor the store holds a secret', async () => {
    const admin = await firstAdmin();
    const actor = await addMember(p, 'member', 'Actor');
    const task = 'audited';
    await actor.call('lazy/tasks/create', { code: task, goal: 'PRIVATE goal' });
    await actor.call('lazy/notes/add', { task, body: 'PRIVATE note' });
    await actor.call('lazy/drafts/save', { task, box: 'feedback', text: 'PRIVATE draft' });
    await actor.call('lazy/tasks/list', {});
    await refused(actor.call('lazy/notes/add', { task: 'PRIVATE', body: 'x' }), 'task_not_found');
    await expect(actor.call('lazy/team/audit', {})).rejects.toThrow();
    await admin.call('lazy/env/set', { task, name: 'API_KEY', value: 'PRIVATE value' });
    const params = { email: 'logged@example.com', requestId: 'invite-1' };
    const { url } = (await admin.call('lazy/team/invite', params)).invitation;

    const own = await admin.client.all('lazy/team/audit', { member: actor.email, limit: 2 });
    expect(own.map(({ action, task, outcome }) => [action, task, outcome])).toEqual([
      ['lazy/team/audit', null, 'role_required'],
      ['lazy/notes/add', null, 'task_not_found'],
      ['lazy/notes/add', task, 'ok'],
      ['lazy/tasks/create', task, 'ok'],
      ['sign_in', null, 'ok'],
    ]);
    await visitorAt(admin).upgrade({ authorization: 'Bearer PRIVATE' });
    const all = await admin.client.all('lazy/team/audit', {});
    expect(all.slice(0, 3)).toMatchObject([
      { who: null, action: 'sign_in', outcome: 'token_invalid' },
      { who: { email: admin.email }, details: { member: 'logged@example.com', role: 'member' } },
      { action: 'lazy/env/set', task, details: { name: 'API_KEY' } },
    ]);
    expect(all.at(-1)).toMatchObject({ who: { kind: 'human' }, action: 'lazy/team/enable' });
    expect(JSON.stringify(all)).not.toContain('PRIVATE');

    const store = `${p.layout().folder}/store.db`;
    const bytes = Buffer.concat([store, `${store}-wal`].map((at) => readFileSync(at)));
    expect(bytes.includes('logged@example.com')).toBe(true);
    expect([codeIn(url), actor.token].filter((secret) => bytes.includes(secret))).toEqual([]);
  });
});
