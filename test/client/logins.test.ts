import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { connectToTeam } from '../../server/client/remote/connect-to-team';
import { logIn } from '../../server/client/remote/log-in';
import { findLogin, Logins } from '../../server/client/remote/logins';
import { PROTOCOL_VERSION } from '../../shared/wire';
import { sandbox } from '../support/sandbox';

const ORIGIN = 'https://lazy.example.test';

function machine() {
  const box = sandbox();
  const options = { home: box.env.LAZY_HOME, env: box.env };
  return { box, options, logins: new Logins(options.home, box.env) };
}

async function serve(answer?: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test('a login covers its checkout or folder, and no repository that lies in that', () => {
  const { box, options, logins } = machine();
  const originIn = (folder: string, env = {}) => findLogin(options.home, folder, env)?.origin;
  const clone = box.repository({ name: 'clone', files: { 'src/a': '' } });
  const inner = box.repository({ name: 'plain/inner' });
  mkdirSync(join(box.folder, 'plain/notes'));
  expect(logins.bind(join(clone.root, 'src'), ORIGIN).folder).toBe(clone.root);
  logins.bind(join(box.folder, 'plain'), ORIGIN);

  expect([clone.root, join(box.folder, 'plain/notes')].map((f) => originIn(f))).toEqual([
    ORIGIN,
    ORIGIN,
  ]);
  expect([inner.root, box.folder].map((f) => originIn(f))).toEqual([undefined, undefined]);
  expect(originIn(clone.root, { LAZY_URL: 'other.test/tasks' })).toBe('https://other.test');
  expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a token is for one origin, and for no address that others could listen in on', async () => {
  const { options, logins } = machine();
  await logins.keep(ORIGIN, 'token');
  const codeFor = (origin: string) => connectToTeam(origin, options).catch(({ code }) => code);
  expect(await codeFor(`${ORIGIN}:8443`)).toBe('not_logged_in');
  expect(await codeFor('http://lazy.example.test')).toBe('insecure_url');
  expect(await codeFor('http://localhost.example.test')).toBe('insecure_url');
  expect(await codeFor('https://name:word@lazy.example.test')).toBe('invalid_url');
});

test('neither a token nor an invitation follows a redirect', async () => {
  const { box, options, logins } = machine();
  const reached: unknown[] = [];
  const other = await serve((request, response) => response.end(String(reached.push(request.url))));
  const { origin } = await serve((request, response) =>
    response.writeHead(307, { location: other.origin + request.url }).end(),
  );
  await logins.keep(origin, 'token');
  await expect(connectToTeam(origin, options)).rejects.toMatchObject({ code: 'redirected' });
  await expect(
    logIn(`${origin}/join#code`, { ...options, folder: box.folder, onCode: () => undefined }),
  ).rejects.toMatchObject({ code: 'redirected' });
  expect(reached).toEqual([]);
});

test('a daemon with an older protocol is refused, and is not told to stop', async () => {
  const { options, logins } = machine();
  const { server, origin } = await serve();
  const asked: string[] = [];
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(String(data));
      asked.push(method);
      const lazy = { protocol: PROTOCOL_VERSION - 1, version: '0.0.1' };
      socket.send(JSON.stringify({ jsonrpc: '2.0', id, result: { lazy } }));
    }),
  );
  await logins.keep(origin, 'token');
  await expect(connectToTeam(origin, options)).rejects.toMatchObject({
    code: 'daemon_outdated',
    message: expect.stringContaining('runs lazy 0.0.1'),
  });
  expect(asked).toEqual(['initialize']);
});
