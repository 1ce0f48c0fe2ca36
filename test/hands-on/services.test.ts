import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { reusedProject } from '../support/reused-project';
import { engine, skipOnPodman } from '../support/engine';
import type { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { SAMPLE_APP } from '../support/sample-app';
import { visitorOf } from '../web/visitor';

/** Answers with the digest of all that it was sent, once the client has stopped sending. */
const DIGEST_SERVER = `require('node:net').createServer({ allowHalfOpen: true }, (socket) => {
  const hash = require('node:crypto').createHash('sha256');
  socket.on('error', () => {}).write('ready ');
  socket.on('data', (bytes) => hash.update(bytes)).on('end', () => socket.end(hash.digest('hex')));
}).listen(5432, () => console.log('Serving'));`;

/** Prints what comes of asking the proxy for each of its arguments, as `PORT HOST`. */
const PROBE = `const proxy = new URL(process.env.HTTP_PROXY);
const ask = ([port, host]) => new Promise((done) => require('node:http')
  .request({ host: proxy.hostname, port: proxy.port, method: 'CONNECT', path: '127.0.0.1:' + port })
  .on('connect', async ({ statusCode }, socket) => {
    if (statusCode !== 200) return done('refused ' + statusCode);
    socket.write('GET / HTTP/1.1\\r\\nHost: ' + host + '\\r\\nConnection: close\\r\\n\\r\\n');
    done((await socket.toArray().catch(() => [])).join('').slice(9, 12) || 'cut');
  }).end());
Promise.all(process.argv.slice(2).map((each) => ask(each.split(' '))))
  .then((results) => { console.log(results.join()); process.exit(); });`;

const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

async function serve(p: ReturnType<typeof project>, task: string, ...command: string[]) {
  const server = p.background('shell', task, '--', 'node', ...command);
  await expect.poll(() => server.output.stdout).toContain('Serving');
  return server;
}

describeIf('engine', "a task's services", () => {
  const reuse = reusedProject({
    runner: 'docker',
    repository: {
      files: { 'app.cjs': SAMPLE_APP, 'digest.cjs': DIGEST_SERVER, 'probe.cjs': PROBE },
    },
  });
  const servingProject = (config = {}, agent?: string) =>
    reuse({ agent, config: { serve: { services: { web: 3000 } }, ...config } });

  test('keep its container while they listen, and each change is pushed', async () => {
    // Neither a process group nor a mark ties it to the turn, as with a server that daemonises.
    const agent = `setsid node app.cjs 3000 > "$HOME/log" 2>&1 < /dev/null &
      until grep -q Serving "$HOME/log"; do sleep 0.05; done; echo Started.`;
    const { p, t } = await servingProject({ docker: { idle_timeout: 0.2 } }, agent);
    const client = await p.connect();
    // As a client does it: nothing is read but after an event.
    let state = '';
    let reading = Promise.resolve();
    client.onChange((changes) => {
      if (!changes.some(({ area }) => area === 'service')) return;
      reading = reading.then(async () => {
        const view = await client.call('lazy/services/list', { task: t }).catch(() => null);
        state = `${view?.container} ${view?.services[0].isListening}`;
      });
    });
    await p.work(t);
    await expect.poll(() => state).toBe('running true');
    const [serving] = await p.containers();

    // Another task's container has gone idle since, so this one's time was up too.
    await p.lazy('create', '--code', 'idle', '--goal', 'Idle');
    p.configure({ agents: { quiet: { harness: 'command', command: ['true'] } } });
    await p.lazy('start', 'idle', '--agent', 'quiet');
    await p.settled('idle');
    await expect.poll(() => p.containers()).toEqual([serving]);

    const web = visitorOf((await p.lazy('url', t, 'web')).url);
    expect((await web.send('/quit')).body).toBe('bye');
    await expect.poll(() => state).toBe('stopped false');
    await expect.poll(() => p.containers()).toEqual([]);
    expect((await web.send('/')).status).toBe(502);
    expect(await p.containers()).toEqual([]);
    expect((await p.run(['url', t])).stderr).toContain('The container is not running.');
  });

  test("do not keep it when the port is another container's on its network, as a sidecar's is", async (context) => {
    await skipOnPodman(
      context,
      "It keeps a container whose network another program's container uses.",
    );
    const { p, t } = await servingProject({ docker: { idle_timeout: 0.2 } }, 'await_file go');
    const task = await p.start(t);
    const [id] = await p.containers();
    const beside = await engine().docker.createContainer({
      Image: engine().image,
      Entrypoint: ['node', '-e', "require('node:net').createServer().listen(3000)"],
      HostConfig: { NetworkMode: `container:${id}` },
    });
    onTestFinished(() => beside.remove({ force: true }));
    await beside.start();
    await expect.poll(async () => (await p.lazy('url', t, 'web')).isListening).toBe(true);

    p.release(task, 'go');
    await expect.poll(() => p.containers()).toEqual([]);
  });

  test('carry large bodies, and are closed to other tasks', async () => {
    const { p, t } = await servingProject();
    await Promise.all([p.work(t), p.work('other')]);
    await serve(p, t, 'app.cjs', '3000');
    const { port, host } = new URL((await p.lazy('url', t, 'web')).url);
    const bytes = randomBytes(20 * 1024 * 1024);
    const post = (path: string) =>
      request({ port, host: '127.0.0.1', path, method: 'POST', headers: { host } })
        .on('error', () => undefined)
        .end(bytes);
    const [echo] = await once(post('/echo'), 'response');
    expect(digest(Buffer.concat(await echo.toArray()))).toBe(digest(bytes));
    const [refusal] = await once(post('/refuse'), 'response');
    expect([refusal.statusCode, String(await refusal.toArray())]).toEqual([413, 'too much']);
    // More than a container may have connections, so that none may be left open.
    const web = visitorOf(`http://${host}`);
    for (let sent = 0; sent < 220; sent += 20) {
      const answers = await Promise.all(Array.from({ length: 20 }, () => web.send('/')));
      expect(answers.map(({ status }) => status)).toEqual(Array(20).fill(200));
    }

    const direct = visitorOf((await p.lazy('url', t, 'web', '--direct')).url);
    expect((await direct.send('/')).body).toContain(`The app of ${t}`);
    const ways = [`${port} ${host}`, `${direct.port} 127.0.0.1`, `${port} lazy.localhost`];
    const probe = () => p.text('shell', 'other', '--', 'node', 'probe.cjs', ...ways);
    expect(await probe()).toBe('refused 403,refused 403,refused 403\n');
    const allowed = [`127.0.0.1:${port}`, `127.0.0.1:${direct.port}`];
    p.configure({ proxy: { policy: { egress_allowlist: allowed } } });
    expect(await probe()).toBe('502,cut,401\n');
  });

  test('lazy forward starts the container, and carries raw TCP until the task ends', async () => {
    const { p, t } = await servingProject();
    await p.work(t);
    await p.lazy('daemon', 'restart');
    const forward = p.background('forward', t, '0:5432');
    await expect.poll(() => forward.output.stdout).toMatch(/^127\.0\.0\.1:\d+\n$/);
    expect(await p.containers()).toHaveLength(1);
    const port = Number(forward.output.stdout.split(':')[1]);
    const dial = () => connect({ host: '127.0.0.1', port, allowHalfOpen: true });
    const exchange = async (bytes: Buffer) => (await dial().end(bytes).toArray()).join('');

    expect(await dial().toArray()).toEqual([]);
    await expect
      .poll(() => forward.output.stderr)
      .toContain(`Nothing listens on port 5432 in ${t}.`);
    await serve(p, t, 'digest.cjs');
    const payloads = [randomBytes(8 * 1024 * 1024), randomBytes(3), Buffer.alloc(0)];
    expect(await Promise.all(payloads.map(exchange))).toEqual(
      payloads.map((bytes) => `ready ${digest(bytes)}`),
    );
    const browser = Buffer.from(`GET / HTTP/1.1\r\nHost: lazy.localhost:${port}\r\n\r\n`);
    expect(await exchange(browser).catch(() => '')).toMatch(/^(ready )?$/);
    // More than a container may have connections, so that none may be left open.
    for (let cut = 0; cut < 210; cut++) {
      const socket = dial();
      expect(String((await once(socket, 'data'))[0])).toBe('ready ');
      socket.resetAndDestroy();
    }
    expect((await p.refusal('forward', t, `${port}:5432`)).code).toBe('port_unavailable');

    await p.lazy('close', t, '--reason', 'Not needed', '--yes');
    expect(await forward.exited).toBe(0);
    expect(forward.output.stderr).toContain(`${t} has ended.`);
  });
});
