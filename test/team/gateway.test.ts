import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { DEVICE_REQUEST_PATH } from '../../server/api/web/device-page';
import { MOST_FAILURES } from '../../server/api/web/failure-limit';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { doorOf, enableTeam, postJson } from '../support/team';
import { startTlsProxy } from '../support/tls-proxy';
import { visitorOf } from '../web/visitor';

/** Linux answers on all of 127.0.0.0/8, so these stand in for other machines. */
const onLinux = test.runIf(process.platform === 'linux');

onLinux('server.host is listened on only while the project is a team behind https', async () => {
  const p = project({ config: { server: { host: '127.0.0.2' } } });
  const server = await p.connect();
  const finding = async () =>
    (await server.call('lazy/system/doctor', { depth: 'quick' })).checks.find(
      ({ name }) => name === 'dashboard',
    )!;
  const origin = 'https://lazy.example.test';
  const statusAt = (address: string) =>
    visitorOf(origin, parseInt(textOf(p.layout().dashboardPort)))
      .send('/', { address })
      .then(
        ({ status }) => status,
        ({ code }) => code,
      );
  const setHost = () => server.call('lazy/config/set', { key: 'server.host', value: '127.0.0.3' });

  p.configure({ server: { dashboard_url: origin } });
  expect(await finding()).toMatchObject({
    state: 'warning',
    remedy: { command: 'lazy team enable' },
  });
  expect([await statusAt('127.0.0.1'), await statusAt('127.0.0.2')]).toEqual([401, 'ECONNREFUSED']);
  await expect(setHost()).rejects.toMatchObject({ code: 'host_needs_team' });

  expect(await server.call('lazy/team/enable', {})).not.toHaveProperty('warning');
  expect([await statusAt('127.0.0.1'), await statusAt('127.0.0.2')]).toEqual([401, 401]);
  expect(await finding()).toMatchObject({
    state: 'ok',
    detail: expect.stringContaining('127.0.0.2:'),
  });

  await setHost();
  expect([await statusAt('127.0.0.3'), await statusAt('127.0.0.2')]).toEqual([401, 'ECONNREFUSED']);

  p.configure({ server: { dashboard_url: 'http://lazy.example.test' } });
  expect((await finding()).detail).toContain('not an https address');
  expect([await statusAt('127.0.0.1'), await statusAt('127.0.0.2')]).toEqual([401, 'ECONNREFUSED']);
  await expect(setHost()).rejects.toMatchObject({ code: 'host_needs_https' });
});

test('an invitation to an address that only the server can reach says so, as does the doctor', async () => {
  const p = project();
  const server = await p.connect();
  const remedy = { command: expect.stringContaining('server.dashboard_url') };
  expect(await server.call('lazy/team/enable', {})).toMatchObject({ warning: { remedy } });
  const { stdout, stderr } = await p.run(['team', 'invite', 'new@example.com']);
  expect(stdout).toContain('/join#');
  expect(stdout + stderr).toContain('works only on the server itself');
  const { checks } = await server.call('lazy/system/doctor', { depth: 'quick' });
  expect(checks.find(({ name }) => name === 'dashboard')).toMatchObject({
    state: 'warning',
    remedy,
  });
});

test('each kind of failed sign-in is limited by address, and those who are signed in go on', async () => {
  const p = project({
    config: { team: { oidc: { issuer: 'http://127.0.0.1:1', client_id: 'a' } } },
  });
  const server = await p.connect();
  const { url } = await server.call('lazy/dashboard/link', {});
  const door = doorOf(p, url);
  const visitor = visitorOf(door.origin);
  const get = async (path: string, headers: Record<string, string>) =>
    (await visitor.send(path, { headers })).status;
  // A single user has no limit.
  for (let count = 0; count <= MOST_FAILURES; count++)
    expect(await get('/sign-in?ticket=x', {})).toBe(401);

  const admin = await enableTeam(p);
  const cookie = await visitor.signIn(await admin.link());
  const post = (path: string, body: object) => async (headers: Record<string, string>) =>
    (await postJson(door, path, body, headers)).status;
  const failures = [
    (headers: Record<string, string>) => get('/sign-in?ticket=x', headers),
    (headers: Record<string, string>) => get('/oidc/callback?code=x&state=x', headers),
    (headers: Record<string, string>) => visitor.upgrade({ ...headers, authorization: 'Bearer x' }),
    post('/api/join', { code: 'x' }),
    post('/api/invitation', { code: 'x' }),
    post('/api/device/token', { secret: 'x' }),
  ];
  const from = (index: number) => ({ 'x-forwarded-for': `203.0.113.${index}` });
  for (const [index, fail] of failures.entries()) {
    for (let count = 0; count < MOST_FAILURES; count++) expect(await fail(from(index))).toBe(401);
    expect(await fail(from(index))).toBe(429);
  }

  const link = await admin.link();
  const held = await visitor.follow(link, { headers: from(0) });
  expect(held).toMatchObject({ status: 429, body: expect.stringContaining('Try again in') });
  expect(Number(held.headers['retry-after'])).toBeGreaterThan(0);
  expect((await visitor.follow(link, { headers: from(99) })).status).toBe(303);

  expect(await get('/', { ...from(0), cookie })).toBe(200);
  const socket = await visitor.upgrade({ ...from(0), authorization: `Bearer ${admin.token}` });
  expect(socket).toBeInstanceOf(WebSocket);
  (socket as WebSocket).terminate();

  const guess = post(DEVICE_REQUEST_PATH, { code: 'AAAA-AAAA' });
  for (let count = 0; count < MOST_FAILURES; count++)
    expect(await guess({ ...from(count), cookie })).toBe(401);
  expect(await guess({ ...from(99), cookie })).toBe(429);

  const large = { code: 'x'.repeat(20_000) };
  for (const framing of [{}, { 'transfer-encoding': 'chunked' }]) {
    expect(await post('/api/join', large)(framing)).toBe(413);
    expect(await post('/api/join', { code: 'x' })(framing)).toBe(401);
  }
});

describeIf('nginx', 'through the proxy of the docs', () => {
  test('only its own name and origin get in, and the doctor follows it to the daemon', async () => {
    const p = project();
    const proxy = await startTlsProxy(p);
    onTestFinished(proxy.stop);
    const admin = await enableTeam(p);
    const send = (url: string, headers = {}, method = 'GET') =>
      new Promise<IncomingMessage>((resolve, reject) => {
        const options = { ca: proxy.ca, servername: 'localhost', headers, method, agent: false };
        request(url, options, (answer) => resolve(answer.resume()))
          .on('error', reject)
          .end();
      });
    const [setCookie] = (await send(await admin.link())).headers['set-cookie']!;
    expect(setCookie).toMatch(/; HttpOnly; SameSite=Strict; Secure$/);
    const [cookie] = setCookie!.split(';');
    const statusWith = async (headers: object) =>
      (await send(proxy.origin, { cookie, ...headers })).statusCode;
    expect([await statusWith({}), await statusWith({ host: 'other.test' })]).toEqual([200, 421]);
    const opening = (origin: string) => {
      const options = { ca: proxy.ca, origin, headers: { cookie } };
      const socket = new WebSocket(`${proxy.origin}/rpc`, options);
      return once(socket, 'open').then(() => socket.terminate());
    };
    await opening(proxy.origin);
    for (const other of ['https://other.test', proxy.origin.replace('https', 'http')]) {
      await expect(opening(other)).rejects.toThrow('403');
      const posted = await send(`${proxy.origin}/api/join`, { cookie, origin: other }, 'POST');
      expect(posted.statusCode).toBe(403);
    }

    const finding = async () =>
      (await admin.call('lazy/system/doctor', { depth: 'full' })).checks.find(
        ({ name }) => name === 'proxy',
      );
    expect(await finding()).toMatchObject({
      state: 'warning',
      detail: expect.stringContaining('certificate'),
    });
    p.configure({ proxy: { ca_file: proxy.caFile } });
    expect(await finding()).toMatchObject({ state: 'ok' });
  });

  onLinux('clients are told apart by their real addresses, whatever they claim', async () => {
    const p = project();
    const proxy = await startTlsProxy(p);
    onTestFinished(proxy.stop);
    const admin = await enableTeam(p);
    const fail = (localAddress: string, claim: number) =>
      new Promise((resolve, reject) => {
        const headers = { 'x-forwarded-for': `203.0.113.${claim}` };
        const options = { ca: proxy.ca, localAddress, headers, agent: false };
        request(`${proxy.origin}/sign-in?ticket=x`, options, (answer) =>
          resolve(answer.resume().statusCode),
        )
          .on('error', reject)
          .end();
      });
    for (let count = 0; count < MOST_FAILURES; count++)
      expect(await fail('127.0.0.5', count)).toBe(401);
    expect([await fail('127.0.0.5', 99), await fail('127.0.0.6', 0)]).toEqual([429, 401]);

    const socket = new WebSocket(`${proxy.origin.replace('https', 'wss')}/rpc`, {
      ca: proxy.ca,
      localAddress: '127.0.0.5',
      headers: { authorization: `Bearer ${admin.token}` },
    });
    onTestFinished(() => socket.terminate());
    await once(socket, 'open');
  });
});
