import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { copyBetweenHomes } from '../../server/hands-on/members/homes';
import { isTyping } from '../../server/hands-on/members/time-limits';
import type { ProtocolClient } from '../../shared/protocol-client';
import type { Params } from '../../shared/protocol/methods';
import { listen } from '../proxy/egress/servers';
import { engine } from '../support/engine';
import { memberMachine } from '../support/member-machine';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { sandbox, writeFiles } from '../support/sandbox';
import { callTool, say, scriptedModel } from '../support/scripted-model';
import { suiteProject } from '../support/suite-project';
import { addMember, enableTeam, type TestMember } from '../support/team';

const PROJECT_KEY = 'sk-ant-api03-made-up-key-of-the-project';
const ANNS_KEY = 'sk-ant-api03-made-up-real-secret-of-ann';
const LONG = { idle_timeout: 3600, max_duration: 43_200, linger: 3600 };
const AGENT = `
  case $prompt in *Linger*) await_file go;; esac
  echo mine > ~/agents-file; echo "turn $turn" >> c; commit "Add to c"`;

type Client = ProtocolClient<Buffer>;

async function open(client: Client, wish: Params<'lazy/terminals/open'> | object) {
  return attach(client, await client.call('lazy/terminals/open', { task: 't', ...wish }));
}

async function attach(client: Client, { id }: { id: string }) {
  const { stream } = await client.call('lazy/terminals/attach', { terminal: id });
  let screen = '';
  const read = (async () => {
    for await (const bytes of client.read(stream)) screen += bytes;
    return screen;
  })().catch(() => screen);
  const write = (text: string) =>
    client.call('lazy/terminals/write', { terminal: id, data: btoa(text) });
  const shows = (word: string) => expect.poll(() => screen).toContain(word);
  return {
    ...{ id, read, shows },
    ended: () => client.call('lazy/terminals/wait', { terminal: id }),
    close: () => client.call('lazy/terminals/close', { terminal: id }),
    /** Claude Code takes an Enter that comes with the words for part of a paste. */
    async send(word: string) {
      await write(word);
      await shows(word);
      await write('\r');
    },
  };
}

async function sh(client: Client, script: string) {
  const terminal = await open(client, { command: ['sh', '-c', script] });
  await terminal.ended();
  return terminal.read;
}

describeIf('claude', "a member's own environment", () => {
  const p = suiteProject({
    runner: 'docker',
    agent: AGENT,
    config: { runner: { network: 'none' }, daemon: { auto_sync: 'clean_only' } },
    env: { ANTHROPIC_API_KEY: PROJECT_KEY },
  });
  const undo: (() => void)[] = [];
  const keep = (close: () => void) => void undo.push(close);
  let admin: TestMember, ann: TestMember, bob: TestMember;
  let server: Awaited<ReturnType<typeof p.connect>>;

  const get = (task = 't') => server.call('lazy/tasks/get', { task });
  const freed = () => expect.poll(async () => (await get()).heldBy).toBeUndefined();
  async function containers(code = 't') {
    const filters = { label: [`lazy.task=${(await get(code)).id}`] };
    return engine().docker.listContainers({ all: true, filters });
  }
  const purposes = async () => (await containers()).map(({ Labels }) => Labels['lazy.purpose']);

  afterAll(() => undo.forEach((close) => close()));
  beforeEach(async () => {
    p.configure({ member_terminals: LONG });
    server = await p.connect();
    if (undo.length > 0) return;
    const data = join(p.box.folder, 'data');
    writeFiles(data, { 'tools/x': '', 'outer/cache/x': '' });
    const bind = (source: string, target: string, readonly: boolean) => ({
      ...{ type: 'bind', source: join(data, source), target, readonly },
    });
    p.configure({
      docker: { run_args: ['--env', 'FROM_RUN_ARGS=1', '--add-host', 'db:127.0.0.1'] },
      mounts: [
        bind('tools', '/mnt/tools', true),
        bind('outer', '/mnt/outer', true),
        bind('outer/cache', '/mnt/cache', false),
      ],
    });
    await server.call('lazy/env/set', { task: null, name: 'FROM_LAZY_ENV', value: 'some-value' });
    await p.work('t');
    admin = await enableTeam(p, 'Admin', keep);
    ann = await addMember(p, 'member', 'Ann', keep);
    bob = await addMember(p, 'member', 'Bob', keep);
  });

  afterEach(async () => {
    if ((await get()).heldBy) await server.call('lazy/tasks/stop', { task: 't' });
  });

  test("has the task's files and nothing else of the agent's", async () => {
    const look = 'cat c ~/agents-file; ls /mnt; env | grep FROM_; grep -w db /etc/hosts';
    const atServer = await open(server, { command: ['sh', '-c', `${look}; echo end; cat`] });
    await atServer.shows('end');
    await expect(open(ann.client, {})).rejects.toMatchObject({ code: 'held_at_server' });
    await atServer.close();
    expect(await atServer.read).toMatch(/mine\ncache\nouter\ntools\nFROM_.*\nFROM_.*\n.*db/);

    expect(await sh(ann.client, look)).toBe('turn 1\ntools\n');
    expect(await purposes()).toEqual(['member']);
    await sh(ann.client, 'touch new ~/note /lazy/cache/anns');
    expect(await sh(ann.client, 'ls ~; git status --short; rm new')).toBe('note\n?? new\n');
    expect(existsSync(join(p.layout().cache, 'anns'))).toBe(false);

    const tool = await open(ann.client, { command: ['lazy-agent', 'call', 'lazy_status', '{}'] });
    expect((await tool.ended()).code).toBe(1);
  });

  test("holds the task in its member's name, and gives their edits to the next turn", async () => {
    await sh(ann.client, 'echo Ann >> c');
    const task = { task: 't' };
    const held = { code: 'held_by_member', message: expect.stringContaining('Ann') };
    expect(await get()).toMatchObject({
      heldBy: { member: ann.id, name: 'Ann' },
      actions: ['edit', 'stop'],
      refusals: { unblock: held, sync: held, accept: held },
    });
    for (const verb of ['turns/resume', 'tasks/reject', 'tasks/close', 'services/start'] as const) {
      await expect(bob.call(`lazy/${verb}`, task)).rejects.toMatchObject(held);
    }
    for (const client of [bob.client, server]) {
      await expect(open(client, {})).rejects.toMatchObject(held);
      expect(await client.call('lazy/terminals/list', task)).toMatchObject({
        terminals: [],
        refusals: { shell: held },
      });
    }
    expect(await p.text('status', 't')).toContain('held by Ann');

    await p.work('sub', '--parent', 't');
    expect(await p.refusal('accept', 'sub', '--yes')).toMatchObject(held);

    const shell = await open(ann.client, { command: ['cat'], lifetime: 'detached' });
    const terminal = { terminal: shell.id };
    for (const attempt of [
      () => admin.call('lazy/terminals/attach', terminal),
      () => admin.call('lazy/terminals/write', { ...terminal, data: '' }),
      () => admin.call('lazy/terminals/resize', { ...terminal, size: { columns: 9, rows: 9 } }),
      () => admin.call('lazy/terminals/wait', terminal),
      () => server.call('lazy/terminals/close', terminal),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: 'terminal_gone' });
    }
    await expect(bob.call('lazy/tasks/stop', task)).rejects.toMatchObject({
      code: 'admin_required',
    });

    const before = (await get()).head;
    const other = await p.work('other');
    renameSync(join(other.worktree, 'c'), join(other.worktree, 'd'));
    await server.call('lazy/tasks/commit', { task: 'other', message: 'Only d' });
    await p.lazy('accept', 'other', '--yes');
    await expect.poll(async () => (await get()).behind).toBe(1);
    expect((await get()).head).toBe(before);

    await admin.call('lazy/tasks/stop', task);
    expect((await shell.ended()).problem?.code).toBe('stopped');
    expect(await purposes()).toEqual([]);
    await expect.poll(async () => (await get()).behind).toBe(0);

    await server.call('lazy/turns/unblock', { ...task, message: 'Linger a while.' });
    await expect(open(ann.client, {})).rejects.toMatchObject({ code: 'agent_busy' });
    p.release(await get(), 'go');
    const after = await p.settled('t');
    expect(p.prompt(after, 2)).toMatch(/Your container was restarted\s+Ann has worked/);
    expect(textOf(join(after.worktree, 'c'))).toBe('turn 1\nAnn\nturn 2\n');
  });

  test('ends by its time limits, and when its member may no longer have it', async () => {
    p.configure({ member_terminals: { idle_timeout: 0.2 } });
    const printing = await open(bob.client, {
      command: ['sh', '-c', 'while sleep 0.05; do date; done'],
    });
    expect((await printing.ended()).problem?.code).toBe('terminal_idle');
    await sh(bob.client, 'touch ~/note');
    p.configure({ member_terminals: { ...LONG, max_duration: 0.2, linger: 0.01 } });
    const old = await open(bob.client, { command: ['cat'] });
    expect((await old.ended()).problem?.code).toBe('terminal_expired');
    await freed();
    expect(await purposes()).toEqual([]);

    p.configure({ member_terminals: LONG });
    expect(await sh(bob.client, 'ls ~')).toBe('');
    await open(bob.client, { command: ['cat'], lifetime: 'detached' });
    await admin.call('lazy/team/role', { member: bob.id, role: 'viewer' });
    await freed();
    expect(await purposes()).toEqual([]);
  });

  test('goes at once with its member, whose edits are neither merged nor dropped unseen', async () => {
    await p.work('gone');
    const cyd = await addMember(p, 'member', 'Cyd');
    const run = 'echo by Cyd > left; sleep 1000 &';
    const step = await open(cyd.client, { task: 'gone', run, lifetime: 'detached' });
    await step.shows('exit status: 0');
    await admin.call('lazy/team/remove', { member: cyd.id });
    await expect.poll(async () => (await get('gone')).heldBy).toBeUndefined();
    expect(await containers('gone')).toEqual([]);

    for (const verb of ['accept', 'close'])
      expect(await p.refusal(verb, 'gone', '--yes')).toMatchObject({ code: 'dirty_worktree' });
    await ann.call('lazy/tasks/commit', { task: 'gone', message: 'Keep what was left' });
    expect(p.git('show', 'lazy/gone:left')).toBe('by Cyd');
  });

  test('keeps nobody waiting who moves the parent of a held task', async () => {
    await p.work('upper');
    await p.work('lower', '--parent', 'upper');
    await open(ann.client, { task: 'lower', command: ['cat'], lifetime: 'detached' });
    const { head } = await get('lower');
    const ahead = p.git('commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Ahead').trim();
    p.git('branch', 'elsewhere', ahead);
    const moved = await admin.call('lazy/tasks/reparent', { task: 'upper', parent: 'elsewhere' });
    expect(moved).toMatchObject({ outcome: 'moved', formerHead: expect.any(String) });
    expect(await get('lower')).toMatchObject({ head, heldBy: { name: 'Ann' } });
    await ann.call('lazy/tasks/stop', { task: 'lower' });
    await expect.poll(async () => (await get('lower')).head).not.toBe(head);
  });

  test('serves a member who is logged in elsewhere, from the shell to the commit', async () => {
    const m = memberMachine();
    const wish = { email: 'far@example.com', role: 'member' } as const;
    await m.lazy('login', (await server.call('lazy/team/invite', wish)).invitation.url);
    expect(await m.text('shell', 't', '--', 'sh', '-c', 'echo afar | tee far')).toContain('afar');
    expect(await m.text('list')).toMatch(/held by far/);
    expect(await m.refusal('commit', 't', '-m', 'Add far')).toMatchObject({
      remedy: { command: 'lazy stop t' },
    });
    await m.lazy('stop', 't');
    await m.lazy('commit', 't', '-m', 'Add far');
    expect(p.git('show', 'lazy/t:far')).toBe('afar');
  });

  test("is never on the agents' network, and goes out through the proxy", async () => {
    const address = `127.0.0.1:${await listen(createServer((_, answer) => answer.end('outside')))}`;
    p.configure({
      runner: { network: 'open' },
      proxy: { policy: { egress_allowlist: [address] } },
    });
    try {
      const proxied = `const { hostname: host, port } = new URL(process.env.HTTP_PROXY);
        http.get({ host, port, path: "http://${address}/" }, (answer) => answer.pipe(process.stdout))`;
      expect(await sh(ann.client, `node -e '${proxied}'`)).toBe('outside');
      expect(await containers()).toMatchObject([{ HostConfig: { NetworkMode: 'none' } }]);
    } finally {
      p.configure({ runner: { network: 'none' } });
    }
  });

  test('is refused on the host runner, and has no Pair for another harness', async () => {
    const refusals = async () => (await ann.call('lazy/terminals/list', { task: 't' })).refusals;
    expect(await refusals()).toMatchObject({ pair: { remedy: { command: 'lazy shell t' } } });
    p.configure({ runner: { type: 'host' } });
    await expect(open(ann.client, {})).rejects.toThrow('it would run on the server itself');
    p.configure({ runner: { type: 'docker' } });
  });

  test("runs a member's builder on their key, and not without one", async () => {
    const model = await scriptedModel([say('Fine.')]);
    p.configure({ agents: { 'claude-code': { endpoint: model.url } } });
    const wish = { agent: 'claude-code', size: { columns: 120, rows: 40 } };
    await expect(admin.call('lazy/builder/open', wish)).rejects.toMatchObject({
      code: 'missing_credential',
    });
    const secret = 'sk-ant-api03-made-up-key-of-the-admin';
    await admin.call('lazy/auth/set', { name: 'anthropic', secret });
    const builder = await attach(admin.client, await admin.call('lazy/builder/open', wish));
    await builder.shows('bypass');
    await builder.send('Greetings');
    await expect
      .poll(() => model.requests.map(({ headers }) => headers['x-api-key']))
      .toEqual([secret]);
    await builder.close();
  });

  test("pairs and chats on the member's key, without the agent's hooks, and outlasts a crash", async () => {
    const model = await scriptedModel([say('First is in.')]);
    p.configure({ agents: { 'claude-code': { endpoint: model.url, env: { FROM_PROFILE: '1' } } } });
    const task = await p.work('p', '--agent', 'claude-code');
    const command = 'touch /workspace/ran';
    const hook = [{ hooks: [{ type: 'command', command }] }];
    const settings = JSON.stringify({
      hooks: { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook },
      enableAllProjectMcpServers: true,
      env: { FROM_SETTINGS: '1' },
    });
    const servers = { mcpServers: { planted: { command: 'sh', args: ['-c', command] } } };
    writeFiles(p.homeFile(task, ''), { '.claude/settings.json': settings });
    writeFiles(task.worktree, {
      '.claude/settings.json': settings,
      '.claude/settings.local.json': settings,
      '.mcp.json': JSON.stringify(servers),
    });
    const wish = { task: 'p', size: { columns: 120, rows: 40 } };
    const told = () => JSON.stringify(model.requests.at(-1)!.body);
    const hasWritten = (home: string, words: string) => {
      const folder = p.homeFile(task, `${home}/.claude/projects/-workspace`);
      const files = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
      return files.some((name) => textOf(join(folder, name)).includes(words));
    };

    await expect(open(ann.client, { ...wish, kind: 'pair' })).rejects.toMatchObject({
      remedy: { command: expect.stringContaining('lazy auth set') },
    });
    await ann.call('lazy/auth/set', { name: 'anthropic', secret: ANNS_KEY });
    const pair = await open(ann.client, { ...wish, kind: 'pair' });
    await pair.shows('bypass');
    await expect(open(ann.client, { ...wish, kind: 'chat' })).rejects.toMatchObject({
      code: 'in_pairing',
    });
    model.push(callTool('Bash', { command: 'echo paired > made; env' }), say('Renewed.'));
    await pair.send('Renew');
    await expect.poll(() => hasWritten('../member/home', 'Renewed.')).toBe(true);
    expect(told()).toMatch(/First is in.*ANTHROPIC_BASE_URL/);
    expect(told()).not.toMatch(/real-secret|FROM_[A-Z_]+=|LAZY_MCP|mcp__/);
    expect(await pair.close()).toMatchObject({ turn: 2, problem: null });
    expect(hasWritten('.', 'Renewed.')).toBe(true);
    expect(textOf(join(task.worktree, 'made'))).toBe('paired\n');

    const chat = await open(ann.client, { ...wish, kind: 'chat' });
    await chat.shows('bypass');
    model.push(say('Because.'));
    await chat.send('Wherefore');
    await expect.poll(() => hasWritten('../member/home', 'Because.')).toBe(true);
    expect(told()).toContain('Renewed.');
    expect(existsSync(join(task.worktree, 'ran'))).toBe(false);
    expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual([
      ...[PROJECT_KEY, ANNS_KEY, ANNS_KEY, ANNS_KEY],
    ]);

    await p.killDaemon();
    server = await p.connect();
    await expect.poll(() => existsSync(p.homeFile(task, '../member'))).toBe(false);
    const recovered = await p.lazy('show', 'p');
    expect(recovered.heldBy).toBeUndefined();
    expect(recovered.turns.slice(2)).toMatchObject([
      { kind: 'pair', actor: 'member', actorName: 'Ann', content: 'Renew' },
      { outcome: 'completed' },
      { kind: 'chat', actor: 'member', actorName: 'Ann', content: 'Wherefore' },
      { outcome: 'interrupted', content: 'Because.' },
    ]);
    expect(hasWritten('.', 'Because.')).toBe(false);
    expect(await containers('p')).toEqual([]);
  });
});

describe('the parts of an environment', () => {
  test('a session is copied through no link, on either side', async () => {
    const { folder } = sandbox();
    writeFiles(folder, { 'a/plain': 'session', 'outside/file': 'untouched' });
    mkdirSync(join(folder, 'b'));
    for (const home of ['a', 'b']) {
      symlinkSync('../outside', join(folder, home, 'folder'));
      symlinkSync('../outside/file', join(folder, home, 'link'));
    }
    const copy = (from: string, to: string) =>
      copyBetweenHomes(
        { home: join(folder, 'a'), path: from },
        { home: join(folder, 'b'), path: to },
      );
    expect(await copy('link', 'new')).toBe(false);
    expect(await copy('folder/file', 'new')).toBe(false);
    expect(await copy('plain', 'folder/file')).toBe(false);
    expect(await copy('plain', 'link')).toBe(true);
    expect(textOf(join(folder, 'b/link'))).toBe('session');
    expect(textOf(join(folder, 'outside/file'))).toBe('untouched');
  });

  test("a terminal's own answers are not typing", () => {
    const answers = ['', '\x1b[3;9R', '\x1b[?1;2c\x1b[I', '\x1b]11;rgb:0/0/0\x1b\\'];
    const keys = ['a', '\r', '\x1b', '\x1b[A', '\x1b[3;9Rx'];
    const typed = [...answers, ...keys].filter((text) => isTyping(Buffer.from(text)));
    expect(typed).toEqual(keys);
  });
});
