import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Logins } from '../../server/client/remote/logins';
import { TeamLink } from '../../server/client/remote/team-link';
import { DEVICE_PATHS } from '../../shared/device-login';
import { mcpClient } from '../support/mcp-client';
import { memberMachine } from '../support/member-machine';
import { ADDS_C, project } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { suiteProject } from '../support/suite-project';
import { addMember, connectWithToken, doorOf, postJson } from '../support/team';
import { startTlsProxy, type TlsProxy } from '../support/tls-proxy';
import { openPage } from '../vscode/support/browser';
import { screenshotFolder } from '../vscode/support/checkout';
import { provideChromium } from '../vscode/support/programs';

type Project = ReturnType<typeof project>;
type Machine = ReturnType<typeof memberMachine>;

const ADMIN = { email: 'admin@example.com', name: 'Admin' };

async function invitation(p: Project, email: string) {
  const server = await p.connect();
  return (await server.call('lazy/team/invite', { email, role: 'member' })).invitation.url;
}

async function loggedIn(p: Project, proxy: TlsProxy, email: string) {
  const m = memberMachine({ NODE_EXTRA_CA_CERTS: proxy.caFile });
  await m.lazy('login', await invitation(p, email));
  return m;
}

const tokenOn = (m: Machine, origin: string) => new Logins(m.env.LAZY_HOME, m.env).token(origin);

describeIf('nginx', "the CLI against a team's daemon, through a TLS proxy", () => {
  const p = suiteProject({
    agent: `case $prompt in *Linger*) echo Busy; await_file go;; esac; ${ADDS_C}`,
  });
  let proxy: TlsProxy;
  beforeAll(async () => {
    proxy = await startTlsProxy(p);
    await p.lazy('rpc', 'lazy/team/enable', JSON.stringify(ADMIN));
  });
  afterAll(() => proxy.stop());

  test('takes a task from its start to its merge, with no repository here', async () => {
    const m = await loggedIn(p, proxy, 'loop@example.com');
    writeFiles(m.root, { 'prompt.md': 'Write the file c.', 'notes.txt': 'From afar.' });
    const files = ['--prompt-file', 'prompt.md', '--attach', 'notes.txt'];
    await m.lazy('create', '--code', 'far', '--goal', 'Add c', ...files);
    await m.lazy('start', 'far');
    const task = await m.lazy('wait', 'far');
    expect(p.prompt(task, 1)).toContain('Write the file c.');
    expect(await m.text('diff', 'far')).toContain('+turn 1');
    const status = await m.text('status', 'far');
    expect(status).toContain('on the server: lazy shell far');
    expect(status).not.toContain(p.box.folder);

    await m.lazy('comment', 'far', '--file', 'c', '--line', '1', '-m', 'Add another line.');
    await m.lazy('unblock', 'far', '-m', 'See my comment.');
    await m.lazy('wait', 'far');
    expect(p.prompt(task, 2)).toContain('Add another line.');
    await m.lazy('artifact', 'get', 'far', 'notes.txt', '-o', 'back.txt');
    expect(readFileSync(join(m.root, 'back.txt'), 'utf8')).toBe('From afar.');

    await m.lazy('accept', 'far');
    expect(p.git('show', 'main:c')).toBe('turn 1\nturn 2');
    expect(await m.text('why', 'c:2')).toContain('far');
    expect(await m.lazy('__complete', 'reopen', 'f')).toEqual(['far']);
    expect((await m.lazy('status')).root).toBe(proxy.origin);
    const builder = await mcpClient(m);
    expect((await builder.attempt('lazy_show', { task_id: 'far' })).text).toContain('Add c');
    expect(existsSync(join(m.env.LAZY_HOME, 'projects'))).toBe(false);
  });

  test("refuses what needs the daemon's own machine, and starts no daemon in a clone", async () => {
    const m = await loggedIn(p, proxy, 'clone@example.com');
    m.git('init', '--quiet');
    m.commit({ 'lazy.toml': '' });
    const lines = [
      ...['init', 'daemon start', 'daemon stop', 'daemon restart', 'daemon logs'],
      ...['shell t --host', 'pair --host', 'import-conversation', 'system passphrase status'],
    ];
    for (const line of lines) {
      expect(await m.refusal(...line.split(' ')), line).toMatchObject({ code: 'not_remotely' });
    }
    expect(await m.refusal('team', 'invite', 'new@example.com')).toMatchObject({
      code: 'role_required',
      message: '"lazy team invite" was refused. This needs the admin role, and yours is member.',
    });
    expect((await m.lazy('doctor')).checks).toMatchObject([{ name: 'daemon', state: 'ok' }]);
    expect(existsSync(join(m.env.LAZY_HOME, 'projects'))).toBe(false);
  });

  test('keeps the token private, lends it to LAZY_URL, and revokes it at logout', async () => {
    const m = await loggedIn(p, proxy, 'leaver@example.com');
    const token = await tokenOn(m, proxy.origin);
    expect(statSync(join(m.env.LAZY_HOME, 'logins/credentials.json')).mode & 0o777).toBe(0o600);

    const listWith = async (extraEnv: object) => {
      const { stdout } = await m.run(['list', '--json'], { cwd: m.box.home, extraEnv });
      return JSON.parse(stdout).error?.code ?? 'listed';
    };
    const chosen = { LAZY_URL: proxy.origin };
    expect(await listWith({})).toBe('not_a_repository');
    expect(await listWith(chosen)).toBe('listed');
    const untrusting = { ...chosen, NODE_EXTRA_CA_CERTS: '' };
    expect(await listWith({ ...untrusting, SSL_CERT_FILE: proxy.caFile })).toBe('listed');
    expect(await listWith({ ...untrusting, NODE_TLS_REJECT_UNAUTHORIZED: '0' })).toBe(
      'untrusted_certificate',
    );

    expect(await m.lazy('logout')).toEqual({ url: proxy.origin, folders: [m.root], revoked: true });
    await expect(connectWithToken(doorOf(p, proxy.origin), token)).rejects.toThrow('401');
    expect(await listWith(chosen)).toBe('not_logged_in');
  });

  test('ends the running command of a member who is removed', async () => {
    const m = await loggedIn(p, proxy, 'gone@example.com');
    await p.start('slow', '--prompt', 'Linger');
    const watching = m.background('watch', 'slow');
    await expect.poll(() => watching.output.stdout).toContain('Busy');
    await (await p.connect()).call('lazy/team/remove', { member: 'gone@example.com' });
    expect(await watching.exited).toBe(1);
    expect(watching.output.stderr).toContain('no longer accepts your login');
    expect(await m.refusal('list')).toMatchObject({ code: 'login_revoked' });
  });

  describeIf('vscode', 'with the plain address', () => {
    test('logs in as whoever approves the code in a browser', async () => {
      const member = await addMember(p, 'member', 'Approver');
      const m = memberMachine({ NODE_EXTRA_CA_CERTS: proxy.caFile });
      const { page: first, close } = await openPage(await provideChromium(), m.box.env);
      onTestFinished(close);
      const page = await first.context().browser()!.newPage({ ignoreHTTPSErrors: true });
      async function begin() {
        const login = m.background('login', proxy.origin);
        await expect.poll(() => login.output.stderr).toMatch(/code=\S+\n/);
        const [url, code] = /https:\S+code=(\S+)/.exec(login.output.stderr)!;
        return { ...login, url, code };
      }

      const denied = await begin();
      const decision = { code: denied.code, approve: true };
      // A token cannot vouch for another, and neither can a stranger.
      const bearer = { authorization: `Bearer ${member.token}` };
      const path = `${DEVICE_PATHS.begin}/decision`;
      expect((await postJson(member.door, path, decision, bearer)).status).toBe(401);
      expect((await page.goto(denied.url))!.status()).toBe(401);
      await page.goto(await member.link(DEVICE_PATHS.page));
      await page.getByLabel('Code').fill(denied.code.toLowerCase());
      await page.getByRole('button', { name: 'Continue' }).click();
      await page.getByRole('button', { name: 'Deny' }).click();
      expect(await denied.exited).toBe(1);
      expect(denied.output.stderr).toContain('denied in the browser');

      const approved = await begin();
      await page.goto(approved.url);
      await page.getByText(approved.code).waitFor();
      expect(await page.locator('main').innerText()).toMatch(/CLI on .*approver@example.com/s);
      const folder = screenshotFolder();
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, 'device-login.png') });
      await page.getByRole('button', { name: 'Approve' }).click();
      expect(await approved.exited).toBe(0);
      expect(approved.output.stdout).toContain('as Approver (member)');

      await page.goto(approved.url);
      await page.getByRole('alert').getByText('No login is waiting').waitFor();
      // A second folder needs no second approval.
      expect(await m.lazy('login', proxy.origin, '-C', m.box.home)).toMatchObject({
        member: { id: member.id },
      });
    });
  });
});

test('a command against a local daemon loads no network code', async () => {
  const p = project();
  const tell = `process.on('exit', () => console.error(Object.keys(require.cache), process.moduleLoadList.join()));`;
  writeFiles(p.box.folder, { 'tell.cjs': tell });
  const extraEnv = { NODE_OPTIONS: `--require ${join(p.box.folder, 'tell.cjs')}` };
  const { code, stderr } = await p.run(['list'], { extraEnv });
  expect([code, stderr]).toEqual([0, expect.stringContaining('NativeModule net,')]);
  expect(stderr).not.toMatch(/team-network|NativeModule (?:tls|https?)\b/);
});

describeIf('nginx', 'a server that is reached through HTTPS_PROXY', () => {
  test('says when it is no team or is down, and a link comes back with it', async () => {
    const p = project();
    const proxy = await startTlsProxy(p, { hostname: 'lazy.example.test' });
    onTestFinished(proxy.stop);
    // So that the daemon comes back where nginx looks for it.
    await p.lazy('config', 'set', 'server.port', String(proxy.daemonPort));
    const tunnel = createServer().on('connect', (_, socket) => {
      const onward = connect(proxy.port, '127.0.0.1').on('error', () => socket.destroy());
      socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    await once(tunnel.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void tunnel.close());
    const HTTPS_PROXY = `http://127.0.0.1:${(tunnel.address() as AddressInfo).port}`;
    const m = memberMachine({ NODE_EXTRA_CA_CERTS: proxy.caFile, HTTPS_PROXY });
    expect(await m.refusal('login', proxy.origin)).toMatchObject({ code: 'not_a_team' });

    const { invitation } = await (await p.connect()).call('lazy/team/enable', ADMIN);
    await m.lazy('login', invitation!.url);
    expect(await m.refusal('login', invitation!.url)).toMatchObject({ code: 'invitation_invalid' });
    const link = new TeamLink(proxy.origin, {
      home: m.env.LAZY_HOME,
      env: m.env,
      log: { info: () => undefined, error: () => undefined },
      prepare: async () => undefined,
      onState: () => undefined,
    });
    onTestFinished(() => link.dispose());
    await link.start();
    expect(link.state.kind).toBe('connected');

    await p.lazy('daemon', 'stop');
    await expect.poll(() => link.state).toMatchObject({ problem: { code: 'server_down' } });
    await p.lazy('daemon', 'start');
    await expect.poll(() => link.state.kind).toBe('connected');

    await p.lazy('daemon', 'stop');
    expect(await m.refusal('list')).toMatchObject({ code: 'server_down' });
    expect(await m.lazy('logout')).toMatchObject({ revoked: false });
    await expect(tokenOn(m, proxy.origin)).rejects.toMatchObject({ code: 'not_logged_in' });
  });
});
