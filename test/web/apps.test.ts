import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createVite } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { BUNDLES } from '../support/project';
import { SAMPLE_APP, withHeaders } from '../support/sample-app';
import { writeFiles } from '../support/sandbox';
import { windowProject, type WindowProject } from '../vscode/support/window-project';
import { visitorOf } from './visitor';

// On the host runner, where the gateway's rules can be tried without an engine.
let p: WindowProject;
let app: ReturnType<typeof spawn>;
let appPort: number;
let port: number;
let taskId: string;
const at = (name: string) => visitorOf(`http://${name}.lazy.localhost:${port}`);

beforeAll(async () => {
  p = windowProject(BUNDLES, { repository: { files: { 'app.cjs': SAMPLE_APP } } });
  app = spawn(process.execPath, ['app.cjs', '0'], { cwd: p.root, env: {} });
  appPort = Number(/\d+/.exec(String((await once(app.stdout!, 'data'))[0]))![0]);
  p.configure({ serve: { services: { web: appPort } } });
  taskId = (await p.work('t')).id;
  port = Number(new URL((await p.lazy('daemon', 'status')).dashboardUrl).port);
});
afterAll(async () => {
  app?.kill();
  await p?.remove();
});

/** Resolves to what the app said to the upgrade, and to what it was sent as cookies. */
async function shakeHands(path: string, cookie: string) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, {
    headers: { host: `web.t.lazy.localhost:${port}`, cookie },
  });
  const [[answer]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
  socket.send('cookie?');
  const [received] = await once(socket, 'message');
  socket.close();
  await once(socket, 'close');
  return { set: answer.headers['set-cookie'], received: String(received) };
}

test("a task's code and its id lead to the app, whose headers pass as they are", async () => {
  expect(await p.text('url', 't', 'web')).toBe(`http://web.t.lazy.localhost:${port}\n`);
  expect(await p.lazy('url', 't')).toMatchObject({
    container: 'none',
    services: [{ name: 'web', port: appPort, isListening: true }],
    whyNoStart: { code: 'no_container' },
  });
  expect((await at(`web.${taskId}`).send('/')).body).toContain('The app of host');

  const own = [['X-Frame-Options', 'SAMEORIGIN']];
  const headers = { origin: 'http://elsewhere.test', authorization: 'Bearer its-own' };
  const answer = await at('web.t').send(withHeaders(own), { method: 'DELETE', headers });
  expect(answer.headers).toEqual({
    'x-frame-options': 'SAMEORIGIN',
    'content-type': 'application/json',
    connection: 'close',
    'transfer-encoding': 'chunked',
  });
  expect(JSON.parse(answer.body)).toMatchObject({
    ...headers,
    host: `web.t.lazy.localhost:${port}`,
  });
});

test("no dashboard's cookie passes in either direction, and the app's own do", async () => {
  const name = `lazy-${p.layout().id}`;
  const cookie = `${name}=secret; session=1; lazy-0123456789ab=other; lazy-load=on`;
  const sent = [
    'session=2; Domain=lazy.localhost; HttpOnly',
    'domain=kept;dOmAiN = .lazy.localhost ;Path=/; domain=localhost',
    `${name}=planted; Path=/`,
    `=${name}=planted`,
    'lazy-0123456789ab =planted',
  ].map((value) => ['Set-Cookie', value]);
  const set = ['session=2; HttpOnly', 'domain=kept;Path=/'];

  const clearing = [['Clear-Site-Data', '"cookies", "*"']];
  const answer = await at('web.t').send(withHeaders([...sent, ...clearing]), {
    headers: { cookie },
  });
  expect(JSON.parse(answer.body).cookie).toBe('session=1; lazy-load=on');
  expect(answer.headers['set-cookie']).toEqual(set);
  expect(answer.headers['clear-site-data']).toBe('"cache", "storage"');
  expect(await shakeHands(withHeaders(sent, '/socket'), cookie)).toEqual({
    set,
    received: 'session=1; lazy-load=on',
  });

  const upgrade = { connection: 'Upgrade', upgrade: 'websocket' };
  expect(await at('web.t').send(withHeaders(sent, '/closed'), { headers: upgrade })).toMatchObject({
    status: 403,
    headers: { 'set-cookie': set },
  });
});

test('streams both ways, and passes on a cut from either side', async () => {
  const open = (path: string) =>
    request({ port, host: '127.0.0.1', path, method: 'POST', agent: false })
      .setHeader('host', 'web.t.lazy.localhost')
      .on('error', () => undefined);
  const talk = open('/echo');
  talk.flushHeaders();
  const [answer] = await once(talk, 'response');
  for (const word of ['one', 'two']) {
    talk.write(word);
    expect(String((await once(answer, 'data'))[0])).toBe(word);
  }
  talk.end();
  await once(answer, 'end');

  const [half] = await once(open('/half').end(), 'response');
  await expect(half.toArray()).rejects.toThrow('aborted');

  const endless = open('/endless').end();
  await once(endless, 'response');
  endless.destroy();
  await expect.poll(async () => (await at('web.t').send('/cuts')).body).toBe('1');
});

test('whatever is wrong, the page is the same and says nothing of the project', async () => {
  p.configure({ serve: { services: { web: appPort, loop: port } } });
  await p.work('gone');
  await p.lazy('close', 'gone', '--reason', 'Not needed', '--yes');
  const pages = new Set<string>();
  for (const name of ['other.t', 'web.nobody', 'web.gone', 'loop.t', `web.${taskId.slice(0, 4)}`]) {
    const [service, task] = name.split('.');
    const { status, body, headers } = await at(name).send('/');
    expect([status, headers['cache-control']]).toEqual([502, 'no-store']);
    expect(body).toContain(`href="http://lazy.localhost:${port}/tasks/${task}/services"`);
    expect(await at(name).upgrade({})).toBe(502);
    pages.add(
      body
        .replaceAll(`${service} is not`, '')
        .replace(`/${task}/`, '')
        .replace(`of ${task}<`, '')
        .replace(`url ${task} ${service}`, ''),
    );
  }
  expect(pages.size).toBe(1);
  expect(await p.refusal('url', 't', 'wbe')).toMatchObject({
    code: 'service_not_found',
    remedy: { next: expect.stringContaining('Did you mean web?') },
  });
  expect((await p.refusal('url', 't', String(appPort))).remedy.next).toContain('Did you mean web?');
  expect((await p.refusal('forward', 't', '3000')).code).toBe('no_container');
  expect((await p.run(['forward', 't', '80:70000'])).code).toBe(2);
});

test('lazy url says when a fault in lazy.toml keeps an edit from applying', async () => {
  p.configure({ serve: { services: { web: 70_000 } } });
  onTestFinished(() => p.configure({ serve: { services: { web: appPort } } }));
  expect(await p.run(['url', 't', 'web'])).toMatchObject({
    code: 0,
    stdout: `http://web.t.lazy.localhost:${port}\n`,
    stderr: expect.stringMatching(/lazy\.toml, line \d+: serve\.services\.web is 70000/),
  });
});

test("the names work beside dashboard_url, but not through the dashboard's proxy", async () => {
  p.configure({ server: { dashboard_url: 'https://lazy.example.test' } });
  onTestFinished(() => p.configure({ server: { dashboard_url: '' } }));
  expect(await p.text('url', 't', 'web')).toBe(`http://web.t.lazy.localhost:${port}\n`);
  expect((await at('web.t').send('/')).status).toBe(200);
  const proxied = await at('web.t').send('/', { headers: { 'x-forwarded-for': '192.0.2.1' } });
  expect(proxied.status).toBe(502);
  expect(proxied.body).toContain('https://lazy.example.test/tasks/t/services');
});

test("a direct port stays the same, refuses the dashboard's name, and ends with its task", async () => {
  await p.work('brief');
  const { url } = await p.lazy('url', 'brief', 'web', '--direct');
  expect(await p.text('url', 'brief', 'web', '--direct')).toBe(`${url}\n`);
  const direct = visitorOf(url);
  expect((await direct.send('/')).body).toContain('The app of host');
  const host = `lazy.localhost:${direct.port}`;
  await expect(direct.send('/', { headers: { host } })).rejects.toMatchObject({
    code: 'ECONNRESET',
  });

  await p.lazy('close', 'brief', '--reason', 'Not needed', '--yes');
  await expect(direct.send('/')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  expect((await p.refusal('url', 'brief', 'web', '--direct')).code).toBe('task_ended');
});

test("a direct port refuses the dashboard's cookie under any name, as dashboard_url can give it", async () => {
  const { port: direct } = visitorOf((await p.lazy('url', 't', 'web', '--direct')).url);
  const socket = connect(Number(direct), '127.0.0.1').on('error', () => undefined);
  const head = `GET / HTTP/1.1\r\nHost: localhost:${direct}\r\n`;
  // A link from another site brings no strict cookie, and the page's next request does.
  socket.write(`${head}Cookie: own=1\r\n\r\n`);
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 200/);
  let rest = '';
  socket.on('data', (bytes) => (rest += String(bytes)));
  socket.write(`${head}Connection: close\r\nCookie: own=1; lazy-0123456789ab=made-up\r\n\r\n`);
  await new Promise((resolve) => socket.once('close', resolve));
  expect(rest).not.toContain('HTTP/1.1');
});

test('Vite accepts the name, and its hot reload connects', async () => {
  const root = join(p.box.folder, 'site');
  writeFiles(root, { 'index.html': '<h1>From Vite</h1>' });
  const vite = await createVite({
    ...{ root, configFile: false, logLevel: 'silent' },
    server: { watch: null },
  });
  onTestFinished(() => vite.close());
  await new Promise<void>((done) => void vite.httpServer!.listen(0, '127.0.0.1', done));
  const vitePort = (vite.httpServer!.address() as AddressInfo).port;
  await p.lazy('config', 'set', 'serve.services.site', String(vitePort));
  expect((await at('site.t').send('/')).body).toContain('From Vite');

  const { origin, host } = new URL(at('site.t').origin);
  const address = `ws://127.0.0.1:${port}/?token=${vite.config.webSocketToken}`;
  const socket = new WebSocket(address, 'vite-hmr', { headers: { host, origin } });
  expect(JSON.parse(String((await once(socket, 'message'))[0]))).toEqual({ type: 'connected' });
  vite.ws.send({ type: 'full-reload' });
  expect(JSON.parse(String((await once(socket, 'message'))[0]))).toEqual({ type: 'full-reload' });
  socket.terminate();
});

test('a saved command wins over the file, and a cleared one stays cleared', async () => {
  const command = async () => (await p.lazy('url', 't')).command;
  const save = (text: string | null) =>
    ['rpc', 'lazy/services/setCommand', JSON.stringify({ command: text })] as const;
  p.configure({ serve: { start_services_cmd: 'bin/dev' } });
  expect(await command()).toBe('bin/dev');
  await p.lazy(...save(' npm run dev '));
  expect((await p.refusal(...save('one\ntwo'))).message).toContain('must be one line');
  expect(await command()).toBe('npm run dev');
  await p.lazy(...save(null));
  await p.lazy('daemon', 'restart');
  expect(await command()).toBeNull();
});

test.each([
  ['serve.services.Web_1', '3000', 'lower-case letters, digits and inner hyphens'],
  ['serve.services.web', '70000', 'It must be a port from 1 to 65535'],
  ['serve.start_services_cmd', 'one\ntwo', 'on one line'],
])('%s = %j is refused', async (key, value, rule) => {
  expect((await p.refusal('config', 'set', key, value)).message).toContain(rule);
});
