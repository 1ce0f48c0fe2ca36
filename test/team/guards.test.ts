import { on, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import type { Change } from '../../shared/wire';
import { fileUri, WITH_LENSES } from '../support/lsp-editor';
import { suiteProject } from '../support/suite-project';
import { addMember, enableTeam, type TestMember } from '../support/team';

const PHRASE = 'a made-up passphrase';
const AGENT = `case "$prompt" in
  *"Do image"*) echo 'FROM scratch' > Dockerfile.lazy ;;
  *) echo "turn $turn" >> c ;;
esac; commit "Work"; echo Done.`;

const p = suiteProject({ agent: AGENT });
let admin: TestMember, member: TestMember, viewer: TestMember;
const undos: (() => void)[] = [];

// Not in beforeAll, since the project's own connections belong to a test.
beforeEach(async () => {
  if (undos.length > 0) return;
  await Promise.all([p.work('pay'), p.work('image')]);
  const onEnd = (undo: () => void) => void undos.push(undo);
  admin = await enableTeam(p, 'Admin', onEnd);
  member = await addMember(p, 'member', 'Member', onEnd);
  viewer = await addMember(p, 'viewer', 'Viewer', onEnd);
});
afterAll(() => undos.forEach((undo) => undo()));

const refusalOf = (call: Promise<unknown>) =>
  call.then(
    () => expect.unreachable('It was not refused.'),
    (refusal) => refusal,
  );

async function builderOf(who: TestMember) {
  const client = await who.connect('builder');
  onTestFinished(() => client.socket.terminate());
  return async (method: string, params = {}) =>
    ((await client.request('lazy/mcp/request', { method, params })) as { result }).result;
}

test('a viewer is offered nothing, with the reason, until their role changes', async () => {
  const guest = await addMember(p, 'viewer', 'Guest');
  const task = await guest.call('lazy/tasks/get', { task: 'pay' });
  expect(task.actions).toEqual([]);
  expect(task.refusals.accept?.message).toContain('needs the member role, and yours is viewer');
  const { items } = await guest.call('lazy/tasks/list', {});
  expect(items.map(({ actions }) => actions)).toEqual([[], []]);
  const { gates } = await guest.call('lazy/merge/gates', { task: 'pay' });
  expect(gates.map(({ code }) => code)).toEqual(['role_required']);

  const heard: string[] = [];
  guest.client.onChange((changes) => heard.push(...changes.map(({ area }) => area)));
  await admin.call('lazy/team/role', { member: guest.email, role: 'member' });
  expect((await guest.call('lazy/tasks/get', { task: 'pay' })).actions).toContain('accept');
  expect(heard).toContain('task');
  await guest.call('lazy/tags/add', { task: 'pay', tags: ['seen'] });
});

test("a viewer's builder only reads, and a member's acts until they are a viewer", async () => {
  const { tools } = await (await builderOf(viewer))('tools/list');
  expect(tools.map(({ name }) => name)).toContain('lazy_show');
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint !== true)).toEqual([]);

  const helper = await addMember(p, 'member', 'Helper');
  const ask = await builderOf(helper);
  const save = (name: string) =>
    ask('tools/call', { name: 'lazy_memory_save', arguments: { name, body: 'Noted.' } });
  expect((await save('first')).isError).toBeUndefined();
  await admin.call('lazy/team/role', { member: helper.email, role: 'viewer' });
  expect((await save('second')).isError).toBe(true);
  const { items } = await viewer.call('lazy/memory/list', {});
  expect(items.map(({ name }) => name)).toEqual(['first']);
});

test('a builder on the host is for the server alone', async () => {
  const wish = { autonomous: true, size: { columns: 80, rows: 24 } };
  for (const method of ['lazy/builder/plan', 'lazy/builder/open']) {
    expect(await refusalOf(admin.client.request(method, wish))).toMatchObject({
      code: 'server_only',
    });
  }
});

test("nobody resumes another's builder", async () => {
  const file = `${p.box.folder}/talk.jsonl`;
  const message = { role: 'user', content: 'Hello.' };
  const said = { type: 'user', sessionId: 'talk', uuid: '1', timestamp: new Date(0), message };
  writeFileSync(file, `${JSON.stringify(said)}\n`);
  const { id } = await (await p.connect()).call('lazy/conversations/import', { source: { file } });
  p.configure({ runner: { type: 'docker' } });
  onTestFinished(() => p.configure({ runner: { type: 'host' } }));
  const refusal = await refusalOf(
    admin.call('lazy/builder/plan', { autonomous: true, resume: id }),
  );
  expect(refusal.code).toBe('not_your_conversation');
});

test("a requestId never gives one member another's answer", async () => {
  const create = (who: TestMember, code: string) =>
    who.call('lazy/tasks/create', { code, goal: 'Repeat', requestId: 'same' });
  expect((await create(admin, 'admins')).code).toBe('admins');
  expect((await create(member, 'members')).code).toBe('members');
  expect((await create(member, 'again')).code).toBe('members');
});

test('a stream is for whoever opened it', async () => {
  const { stream } = await member.call('lazy/diff/patch', { task: 'pay' });
  const attach = admin.call('lazy/stream/attach', { stream, offset: 0 });
  expect(await refusalOf(attach)).toMatchObject({ code: 'stream_gone' });
  await admin.call('lazy/stream/close', { stream });
  let patch = '';
  for await (const bytes of member.client.read(stream)) patch += bytes;
  expect(patch).toContain('+turn 1');
});

test('only its writer hears that a draft has changed', async () => {
  const listeners = await Promise.all([viewer.connect(), member.connect()]);
  const heard = listeners.map((client) => {
    const changes: Change[] = [];
    client.onChange((more) => changes.push(...more));
    return changes;
  });
  await viewer.call('lazy/drafts/save', { task: 'pay', box: 'feedback', text: 'Hm.' });
  // An answer comes after whatever was sent before it.
  await Promise.all(listeners.map((client) => client.call('lazy/tasks/count', {})));
  expect(heard.map((changes) => changes.some(({ area }) => area === 'draft'))).toEqual([
    true,
    false,
  ]);
});

test("a task's variables are a member's to change, and the project's an admin's", async () => {
  const variable = { name: 'REGION', value: 'eu' };
  await member.call('lazy/env/set', { task: 'pay', ...variable });
  await admin.call('lazy/env/set', { task: null, ...variable });
  for (const method of ['lazy/env/set', 'lazy/env/unset']) {
    const refusal = await refusalOf(member.client.request(method, { task: null, ...variable }));
    expect(refusal.message).toContain('needs the admin role');
  }
});

test("a viewer's editor gets no command in a lens, and cannot run one", async () => {
  const { worktree, head } = await viewer.call('lazy/tasks/get', { task: 'image' });
  const textDocument = { uri: fileUri(`${worktree}/Dockerfile.lazy`), text: 'FROM scratch\n' };
  async function editorOf({ door, token }: TestMember) {
    const headers = { host: new URL(door.origin).host, authorization: `Bearer ${token}` };
    const socket = new WebSocket(`ws://127.0.0.1:${door.port}/rpc`, { headers });
    onTestFinished(() => socket.terminate());
    await once(socket, 'open');
    const send = (message: object) => socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
    async function ask(method: string, params: object) {
      send({ id: method, method, params });
      for await (const [data] of on(socket, 'message')) {
        const message = JSON.parse(String(data));
        if (message.id === method) return message;
      }
    }
    await ask('initialize', { capabilities: WITH_LENSES });
    send({ method: 'textDocument/didOpen', params: { textDocument } });
    const { result } = await ask('textDocument/codeLens', { textDocument });
    return { ask, commands: result.map(({ command }) => command.command) };
  }
  expect((await editorOf(member)).commands).toContain('lazy.lens.reject');
  const { ask, commands } = await editorOf(viewer);
  expect(commands).toEqual(['', '']);
  const { error } = await ask('workspace/executeCommand', {
    command: 'lazy.lens.reject',
    arguments: [{ task: 'image', file: 'Dockerfile.lazy', head }],
  });
  expect(error.data.code).toBe('role_required');
});

test('a change to what the server runs is approved at the server', async () => {
  const files = ['Dockerfile.lazy'];
  const decide = { task: 'image', files, decision: 'approved' } as const;
  for (const call of [
    () => admin.call('lazy/protected/decide', decide),
    () => admin.call('lazy/merge/accept', { task: 'image', approveFiles: files }),
  ]) {
    const { code, remedy } = await refusalOf(call());
    expect([code, remedy.next]).toEqual(['server_only', expect.stringContaining('lazy protected')]);
  }
  await member.call('lazy/protected/decide', { ...decide, decision: 'rejected' });
  await (await p.connect()).call('lazy/protected/decide', decide);
  const { task } = await member.call('lazy/merge/accept', { task: 'image' });
  expect(task.status).toBe('complete');
});

test("a member's passphrase is never checked, and the refusal has the server's command", async () => {
  const server = await p.connect();
  await server.call('lazy/passphrase/set', { next: PHRASE });
  await server.call('lazy/protection/set', { name: 'main', state: 'on' });
  const refusal = {
    code: 'server_only',
    remedy: { next: expect.stringContaining('"lazy accept pay"') },
  };
  expect((await admin.call('lazy/merge/gates', { task: 'pay' })).gates).toMatchObject([refusal]);
  // More wrong tries than would pause it for everyone.
  for (const passphrase of [PHRASE, ...'123456']) {
    const batch = admin.call('lazy/merge/batch', { tasks: ['pay'], passphrase });
    expect(await refusalOf(batch)).toMatchObject(refusal);
  }
  const accept = { task: 'pay', passphrase: PHRASE };
  expect(await refusalOf(admin.call('lazy/merge/accept', accept))).toMatchObject(refusal);
  const revert = admin.call('lazy/tasks/revert', { task: 'image', passphrase: PHRASE });
  expect((await refusalOf(revert)).remedy.next).toContain('"lazy revert image"');
  expect((await server.call('lazy/merge/accept', accept)).task.status).toBe('complete');
});

test("a task's app is not served through a team's proxy, even one that hides itself", async () => {
  const app = createServer((_request, response) => response.end('the app'));
  await once(app.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void app.close().closeAllConnections());
  await p.work('shop');
  p.configure({ serve: { services: { web: (app.address() as AddressInfo).port } } });
  const statusOf = async (more = {}) => {
    const { services } = await member.call('lazy/services/list', { task: 'shop' });
    const { host, port } = new URL(services[0]!.url);
    const options = { host: '127.0.0.1', port, headers: { host, ...more }, agent: false };
    const [response] = await once(request(options).end(), 'response');
    return response.resume().statusCode;
  };
  expect(await statusOf()).toBe(200);
  expect(await statusOf({ 'x-forwarded-for': '192.0.2.1' })).toBe(502);

  p.configure({ server: { port: 0, dashboard_url: 'https://lazy.example.com' } });
  expect(await statusOf()).toBe(502);
  const { whyNoAddress } = await member.call('lazy/services/list', { task: 'shop' });
  expect(whyNoAddress?.remedy.command).toBe('lazy forward shop PORT');
});
