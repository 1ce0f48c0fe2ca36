import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type RequestOptions } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer as createTcpServer, type Socket } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { hostPool, runShell, TASK } from '../../runner/pool';
import { HOST, listen, selfSignedCertificate, testEgress } from './servers';

/** A client of the proxy that a real supervisor offers. */
async function proxied(env: Record<string, string> = {}) {
  const guard = testEgress(env);
  const { acquire, logged } = await hostPool({ egress: guard.egress });
  const { environment } = await acquire({ network: 'proxied' });
  const { port } = new URL((await runShell(environment, 'echo $HTTPS_PROXY')).stdout);
  const proxy = { host: '127.0.0.1', port, agent: false };

  async function send(url: string, options: RequestOptions = {}, body?: Buffer | string) {
    const [response] = await once(
      request({ ...proxy, path: url, ...options }).end(body),
      'response',
    );
    return response as IncomingMessage;
  }
  async function tunnel(authority: string) {
    const asking = request({ ...proxy, method: 'CONNECT', path: authority }).end();
    const [response, socket, head] = (await once(asking, 'connect')) as [
      IncomingMessage,
      Socket,
      Buffer,
    ];
    socket.unshift(head);
    return { response, socket };
  }
  return { ...guard, send, tunnel, logged };
}

const echoServer = () => createTcpServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket));

describe('what is allowed', () => {
  test('a request reaches a listed host as it was sent, and is audited without its URL', async () => {
    const { send, allowlist, audited, lookups } = await proxied();
    const port = await listen(
      createServer(async (incoming, response) => {
        const { method, url, headers } = incoming;
        response.writeHead(418, 'Short and stout');
        response.end(JSON.stringify({ method, url, headers, body: await text(incoming) }));
      }),
    );
    allowlist.push(`${HOST}:${port}`);
    const headers = { host: 'elsewhere.test', authorization: 'mine', 'proxy-authorization': 'hop' };
    const response = await send(
      `http://${HOST}:${port}/a%2Fb?token=1`,
      { method: 'PUT', headers },
      'hi',
    );

    expect([response.statusCode, response.statusMessage]).toEqual([418, 'Short and stout']);
    expect(JSON.parse(await text(response))).toEqual({
      method: 'PUT',
      url: '/a%2Fb?token=1',
      body: 'hi',
      headers: {
        host: `${HOST}:${port}`,
        authorization: 'mine',
        'content-length': '2',
        connection: 'close',
      },
    });
    expect(audited).toEqual([{ task: TASK, host: HOST, port, outcome: 'allowed', reason: null }]);
    expect(lookups).toEqual([HOST]);
  });

  test('the body of a GET stays a body, and cannot pose as a second request', async () => {
    const { send, allowlist } = await proxied();
    const port = await listen(createServer((incoming, response) => incoming.pipe(response)));
    allowlist.push(HOST);
    const body = 'GET /second HTTP/1.1\r\nhost: a\r\n\r\n';
    const headers = { 'transfer-encoding': 'chunked' };
    expect(await text(await send(`http://${HOST}:${port}/`, { headers }, body))).toBe(body);
  });

  test('a tunnel carries 25 MB each way, and each direction ends on its own', async () => {
    const { tunnel, allowlist } = await proxied();
    const port = await listen(echoServer());
    allowlist.push('*', `127.0.0.1:${port}`);
    const { response, socket } = await tunnel(`127.0.0.1:${port}`);
    expect(response.statusCode).toBe(200);
    const sent = randomBytes(25_000_000);
    expect((await buffer(socket.end(sent))).equals(sent)).toBe(true);
  });

  test('when a client hangs up, the connection behind its tunnel or request closes', async () => {
    const { tunnel, send, allowlist } = await proxied();
    let open = 0;
    const port = await listen(
      createTcpServer((socket) => {
        open++;
        socket.on('close', () => open--).resume();
        socket.write('HTTP/1.1 200 OK\r\n\r\nendless');
      }),
    );
    allowlist.push(HOST);
    const { socket } = await tunnel(`${HOST}:${port}`);
    const response = await send(`http://${HOST}:${port}/`);
    expect(open).toBe(2);
    socket.resetAndDestroy();
    response.destroy();
    await expect.poll(() => open).toBe(0);
  });

  test('a download that is cut does not look whole', async () => {
    const { send, allowlist } = await proxied();
    let cut = () => {};
    const port = await listen(
      createServer((_incoming, response) => {
        response.write('half');
        cut = () => response.destroy();
      }),
    );
    allowlist.push(HOST);
    const response = await send(`http://${HOST}:${port}/`);
    cut();
    await expect(text(response)).rejects.toThrow('aborted');
  });
});

describe('what is refused', () => {
  test('the status line and the body name the host, the reason and the setting', async () => {
    const { send, tunnel, allowlist, audited } = await proxied();
    allowlist.push('other.test');
    const said = `lazy refused ${HOST}:81 because it is not listed. Add "${HOST}" to proxy.policy.egress_allowlist in lazy.toml.`;
    const plain = await send(`http://${HOST}:81/`);
    expect([plain.statusCode, plain.statusMessage, await text(plain)]).toEqual([
      403,
      said,
      `${said}\n`,
    ]);
    const { response, socket } = await tunnel(`${HOST}:81`);
    expect([response.statusCode, response.statusMessage, await text(socket)]).toEqual([
      403,
      said,
      `${said}\n`,
    ]);
    const entry = {
      task: TASK,
      host: HOST,
      port: 81,
      outcome: 'refused',
      reason: 'it is not listed',
      remedy: 'Add "packages.test" to proxy.policy.egress_allowlist in lazy.toml.',
    };
    expect(audited).toEqual([entry, entry]);
  });

  test("the host's loopback is closed under every spelling until it is named", async () => {
    const { tunnel } = await proxied();
    let connections = 0;
    const port = await listen(createTcpServer(() => connections++));
    for (const host of [HOST, '127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
      const { response } = await tunnel(`${host}:${port}`);
      expect(response.statusMessage).toContain('a loopback address');
    }
    expect(connections).toBe(0);
  });

  test('a host that cannot be reached, trusted or understood gives a 502 with the cause', async () => {
    const { send, allowlist, audited, logged } = await proxied();
    const untrusted = await listen(createHttpsServer(selfSignedCertificate()));
    const rude = await listen(createTcpServer((socket) => socket.resume().end('what?\r\n')));
    const odd = await listen(
      createTcpServer((socket) =>
        socket.resume().end('HTTP/1.1 999 Odd\r\ncontent-length: 0\r\n\r\n'),
      ),
    );
    allowlist.push('*', HOST);
    for (const [url, cause] of [
      ['http://unknown.test/', 'no such name'],
      [`https://${HOST}:${untrusted}/`, 'self-signed certificate'],
      [`http://${HOST}:${rude}/`, 'Parse Error'],
      [`http://${HOST}:${odd}/`, 'malformed'],
    ]) {
      const response = await send(url);
      expect([response.statusCode, await text(response)]).toEqual([
        502,
        expect.stringContaining(cause),
      ]);
      expect(audited.at(-1)).toMatchObject({ outcome: 'failed' });
    }
    expect(logged).toEqual([]);
  });

  test('a target that is no host and port gives a 400', async () => {
    const { send, tunnel } = await proxied();
    expect((await send('/relative')).statusCode).toBe(400);
    expect((await tunnel(`${HOST}:99999`)).response.statusCode).toBe(400);
  });
});

test("the host's own proxy gets requests and tunnels, with its credentials", async () => {
  const seen: string[] = [];
  const note = ({ method, url, headers }: IncomingMessage) =>
    seen.push(`${method} ${url} ${headers['proxy-authorization']}`);
  const upstream = createServer((incoming, response) => response.end(`page ${note(incoming)}`));
  upstream.on('connect', (incoming, socket) => {
    note(incoming);
    socket.end(
      incoming.url === 'outside.test:443'
        ? 'HTTP/1.1 200 OK\r\n\r\nhello'
        : 'HTTP/1.1 403 No\r\n\r\n',
    );
  });
  const url = `http://me:p%40ss@127.0.0.1:${await listen(upstream)}`;
  const { send, tunnel } = await proxied({ HTTP_PROXY: url, https_proxy: url });

  expect(await text(await send('http://outside.test/page'))).toBe('page 1');
  expect(await text((await tunnel('outside.test:443')).socket)).toBe('hello');
  const credentials = `Basic ${btoa('me:p@ss')}`;
  expect(seen).toEqual([
    `GET http://outside.test/page ${credentials}`,
    `CONNECT outside.test:443 ${credentials}`,
  ]);
  expect((await tunnel('outside.test:22')).response.statusMessage).toContain('proxy answered 403');
});
