import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import type { LinkService } from '../../server/runner/environment';
import { hostEnvironment, runShell } from '../runner/pool';

const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

const echo: LinkService = async ({ request, response }) => {
  response.end(await buffer(request));
};

async function send(url: string, body?: Buffer) {
  const outgoing = request(url, { method: body ? 'POST' : 'GET', agent: false }).end(body);
  const [response] = await once(outgoing, 'response');
  return response as IncomingMessage;
}

test('a request reaches its service with the path, headers and environment', async () => {
  const describeCall =
    (service: string): LinkService =>
    async ({ environment, path, request, response }) => {
      const seen = { service, environment, path, key: request.headers['x-api-key'] };
      response.writeHead(201, { 'set-cookie': ['a=1', 'b=2'] }).end(JSON.stringify(seen));
    };
  const { environment } = await hostEnvironment({
    model: describeCall('model'),
    mcp: describeCall('mcp'),
  });
  const { model, mcp } = environment.urls;

  const answer = await fetch(`${model}/v1/messages?beta=true`, { headers: { 'x-api-key': 'k' } });
  expect(answer.status).toBe(201);
  expect(answer.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  expect(await answer.json()).toEqual({
    service: 'model',
    environment: environment.id,
    path: '/v1/messages?beta=true',
    key: 'k',
  });
  expect(await (await fetch(mcp)).json()).toMatchObject({ service: 'mcp', path: '/' });
  expect((await fetch(new URL('/control', mcp))).status).toBe(404);
});

test('answers without a body come through', async () => {
  const { environment } = await hostEnvironment({
    model: async ({ path, response }) => void response.writeHead(Number(path.slice(1))).end(),
  });
  for (const [method, status] of [
    ['GET', 204],
    ['HEAD', 200],
    ['POST', 202],
  ] as const) {
    const answer = await fetch(`${environment.urls.model}/${status}`, { method });
    expect([answer.status, await answer.text()]).toEqual([status, '']);
  }
});

test('large bodies pass both ways intact while new streams keep opening', async () => {
  const { environment } = await hostEnvironment({ model: echo });
  const echoed = async (body: Buffer) =>
    digest(await buffer(await send(environment.urls.model, body)));
  const bodies = [randomBytes(24_000_000), randomBytes(30_000_000)];
  let isDone = false;
  const large = Promise.all(bodies.map(echoed)).finally(() => (isDone = true));
  while (!isDone) {
    const small = randomBytes(100);
    expect(await echoed(small)).toBe(digest(small));
  }
  expect(await large).toEqual(bodies.map(digest));
});

test('each piece of a stream arrives before the next is written', async () => {
  const { environment } = await hostEnvironment({
    model: async ({ request, response }) => void request.pipe(response.writeHead(200)),
  });
  const outgoing = request(environment.urls.model, { method: 'POST', agent: false });
  outgoing.flushHeaders();
  const [response] = await once(outgoing, 'response');
  for (const piece of ['one', 'two']) {
    outgoing.write(piece);
    expect(String((await once(response, 'data'))[0])).toBe(piece);
  }
  outgoing.end();
  await once(response, 'end');
});

test('a client that does not read holds back its own answer and no other', async () => {
  let written = 0;
  const { environment } = await hostEnvironment({
    mcp: echo,
    model: async ({ response }) => {
      for (; written < 500; written++) {
        if (!response.write(Buffer.alloc(1_000_000))) await once(response, 'drain');
      }
    },
  });
  const unread = await send(environment.urls.model);
  const other = await buffer(await send(environment.urls.mcp, Buffer.alloc(60_000_000)));
  expect(other).toHaveLength(60_000_000);
  expect(written).toBeLessThan(30);
  unread.destroy();
});

test('a client that hangs up, while sending or while reading, aborts the request', async () => {
  const closed: Record<string, boolean> = {};
  const { environment } = await hostEnvironment({
    model: async ({ path, request, response }) => {
      request.resume();
      response.on('close', () => (closed[path] = request.aborted)).write('first');
    },
  });
  (await send(`${environment.urls.model}/reading`)).destroy();
  const sending = request(`${environment.urls.model}/sending`, { method: 'POST', agent: false });
  sending.write('half');
  await once(sending, 'response');
  sending.destroy();
  await expect.poll(() => closed).toEqual({ '/reading': true, '/sending': true });
});

test('the link survives more aborted requests than HTTP/2 allows at once', async () => {
  const { environment } = await hostEnvironment({
    model: async ({ response }) => void response.write('first'),
  });
  for (let batch = 0; batch < 26; batch++) {
    const responses = await Promise.all(
      Array.from({ length: 50 }, () => send(environment.urls.model)),
    );
    for (const response of responses) response.destroy();
  }
  expect((await runShell(environment, 'echo alive')).stdout).toBe('alive\n');
});

test.each([undefined, new Error('upstream broke')])(
  'an answer that is cut (%s) does not look whole',
  async (cause) => {
    let cut = () => {};
    const { environment } = await hostEnvironment({
      model: async ({ response }) => {
        response.write('half');
        cut = () => response.destroy(cause);
      },
    });
    const response = await send(environment.urls.model);
    cut();
    await expect(text(response)).rejects.toThrow('aborted');
  },
);

test('an early answer reaches a client that is still sending', async () => {
  const { environment } = await hostEnvironment({
    model: async ({ request, response }) => {
      await once(request, 'data');
      request.pause();
      response.writeHead(413).end('too large');
    },
  });
  const body = Buffer.alloc(20_000_000);
  const answer = await fetch(environment.urls.model, { method: 'POST', body });
  expect([answer.status, await answer.text()]).toEqual([413, 'too large']);
});

test('a service that throws gives a 500 and a line in the log', async () => {
  const { environment, logged } = await hostEnvironment({
    model: () => Promise.reject(new Error('a fault')),
  });
  expect((await fetch(environment.urls.model)).status).toBe(500);
  expect(logged.join()).toContain('a fault');
});

test('odd requests on the loopback do not cost the environment', async () => {
  const { environment } = await hostEnvironment({ model: echo });
  const port = Number(new URL(environment.urls.model).port);
  for (const bytes of [
    'not http at all\r\n\r\n',
    'GET /model/\xff\xfe%zz HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n',
    'GET /model HTTP/1.1\r\nhost: a\r\nconnection: close, upgrade\r\nupgrade: h2c\r\nte: gzip\r\n\r\n',
    `GET /model HTTP/1.1\r\nhost: a\r\nconnection: close\r\n${Array.from({ length: 300 }, (_, n) => `h${n}: x\r\n`).join('')}\r\n`,
  ]) {
    const socket = connect(port, '127.0.0.1');
    socket.write(bytes, 'latin1');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 \d{3}/);
  }
  expect((await runShell(environment, 'echo alive')).stdout).toBe('alive\n');
});
