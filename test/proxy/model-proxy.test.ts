import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { constants } from 'node:http2';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { answerOf, type Handler, listen, proxiedTurn, SECRET } from './proxied-turn';

const echo: Handler = (request, response) => request.pipe(response);
const silence: Handler = () => undefined;
const answering =
  (status: number, headers = {}, body: string | Buffer = ''): Handler =>
  (_, response) =>
    response.writeHead(status, headers).end(body);
const EVENTS = { 'content-type': 'text/event-stream' };

describe('credentials', () => {
  it.each([
    ['api_key', 'x-api-key', { 'x-api-key': SECRET }],
    ['api_key', 'bearer', { authorization: `Bearer ${SECRET}` }],
    ['oauth', 'bearer', { authorization: `Bearer ${SECRET}` }],
    ['oauth', 'x-api-key', { authorization: `Bearer ${SECRET}` }],
    [null, 'bearer', {}],
  ] as const)('sends %s for a placeholder in %s', async (kind, form, expected) => {
    const turn = await proxiedTurn(echo, { credential: kind && { kind, secret: SECRET } });
    const { token } = turn.grant;
    const bearer = { 'x-api-key': 'stray', authorization: `Bearer ${token}` };
    await turn.send({ ...(form === 'bearer' && bearer), 'api-key': token, 'anthropic-beta': 'b' });

    const { headers } = turn.seen[0];
    expect({ 'x-api-key': headers['x-api-key'], authorization: headers.authorization }).toEqual(
      expected,
    );
    expect(headers['anthropic-beta']).toBe('b');
    expect(JSON.stringify(headers)).not.toContain(token);
  });

  it.each([
    ['sk-ant-api03-secret', /^sk-ant-api03-[0-9a-f]{96}$/],
    ['sk-ant-oat01-secret', /^sk-ant-oat01-[0-9a-f]{96}$/],
    ['private-prefix-secret', /^lazy-[0-9a-f]{96}$/],
  ])('gives the placeholder of %s only its public prefix', async (secret, form) => {
    const { grant } = await proxiedTurn(echo, { credential: { kind: 'api_key', secret } });
    expect(grant.token).toMatch(form);
    expect(JSON.stringify(grant)).not.toContain('secret');
  });

  it('takes a token only from its own environment, and only until it is revoked', async () => {
    const { grant, grants, send, seen, state } = await proxiedTurn(echo);
    expect([grants.find('own', grant.token), grants.find('other', grant.token)]).toEqual([
      grant,
      null,
    ]);
    const unknown = await send({ 'x-api-key': 'unknown' });
    state.environment = 'other';
    const stolen = await send();
    state.environment = 'own';
    grant.revoke();

    for (const answer of [unknown, stolen, await send()]) {
      expect(answer).toMatchObject({ status: 401, headers: { 'x-should-retry': 'false' } });
    }
    expect(seen).toEqual([]);
  });

  it.each([200, 401])('never returns the credential in an answer of %i', async (status) => {
    const body = `${SECRET} ${SECRET.replace('/', '\\/')} ${encodeURIComponent(SECRET)}`;
    const headers = { 'x-echo': SECRET, 'content-encoding': 'gzip' };
    const turn = await proxiedTurn(answering(status, headers, gzipSync(body)));
    const answer = await turn.send();
    expect(answer.body).toBe('[redacted] [redacted] [redacted]');
    expect(JSON.stringify([answer, turn.grant.lastFailure(), turn.state])).not.toContain('made-up');
  });

  it("leaves a model's words alone when the key is an ordinary word", async () => {
    const turn = await proxiedTurn(echo, { credential: { kind: 'api_key', secret: 'ollama' } });
    expect((await turn.send({}, 'Run ollama.')).body).toBe('Run ollama.');
  });
});

describe('destinations', () => {
  it("stays under the endpoint's base path", async () => {
    const turn = await proxiedTurn(echo, { basePath: '/gateway/' });
    await turn.send({ ':path': '/v1/messages?beta=true' });
    await turn.send({ ':method': 'GET', ':path': '/v1/models' });
    expect(turn.seen.map(({ url }) => url)).toEqual([
      '/gateway/v1/messages?beta=true',
      '/gateway/v1/models',
    ]);
  });

  it.each([
    ['/api', '/v1/responses'],
    ['/api/v1', '/v1/responses'],
    ['/api/v1/', '/v1/responses'],
    ['/api/v1', '/responses'],
  ])('has the version once when it joins %s and %s', async (basePath, path) => {
    const turn = await proxiedTurn(echo, { basePath });
    await turn.send({ ':path': path });
    expect(turn.seen.map(({ url }) => url)).toEqual(['/api/v1/responses']);
  });

  it.each([
    '/../admin',
    '/v1/%2e%2E/%2e%2e/admin',
    '/..%2fadmin',
    '/%252e%252e/admin',
    '/..;/admin',
    '/v1\\..\\..\\admin',
    '//other.invalid/v1',
    '/api/oauth/create_api_key',
    '/v1/organizations/api_keys',
  ])('refuses the path %s', async (path) => {
    const turn = await proxiedTurn(echo, { basePath: '/gateway' });
    expect((await turn.send({ ':path': path })).status).toBe(404);
    expect(turn.seen).toEqual([]);
  });

  it('neither follows a redirect nor passes it on', async () => {
    const turn = await proxiedTurn(answering(307, { location: '/elsewhere' }, 'Moved'));
    const answer = await turn.send();
    expect([answer.status, answer.headers.location, turn.seen.length]).toEqual([502, undefined, 1]);
    expect(turn.grant.lastFailure()).toEqual({
      kind: 'config',
      detail: expect.stringContaining('redirect'),
    });
  });

  it("uses the host's proxy, except for loopback", async () => {
    const asked: unknown[] = [];
    const hostProxy = createServer().on('connect', (request, socket) => {
      asked.push(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    const url = await listen(hostProxy);
    const env = { HTTPS_PROXY: url, HTTP_PROXY: url };
    const remote = await proxiedTurn(echo, { env, endpoint: 'https://model.invalid' });
    const local = await proxiedTurn(echo, { env });
    expect([(await remote.send()).status, (await local.send()).status]).toEqual([502, 200]);
    expect(asked).toEqual(['model.invalid:443']);
  });
});

describe('streaming', () => {
  /** A request whose answer has begun and is still open. */
  async function begunAnswer() {
    let upstream!: ServerResponse;
    const turn = await proxiedTurn((_, response) => {
      upstream = response.writeHead(200, EVENTS);
      response.write('event: message_start\n\n');
    });
    const stream = turn.open().end('{}');
    const answer = answerOf(stream);
    await once(stream, 'data');
    return { ...turn, stream, answer, upstream };
  }

  it('passes each piece on as it comes, and reports the activity', async () => {
    const { state, upstream, answer, grant } = await begunAnswer();
    const before = state.activity;
    upstream.end('event: message_stop\n\n');
    expect(await answer).toMatchObject({
      body: 'event: message_start\n\nevent: message_stop\n\n',
      isWhole: true,
    });
    expect(state.activity).toBeGreaterThan(before);
    expect(grant.lastFailure()).toBeNull();
  });

  it('cuts the answer when the endpoint does', async () => {
    const { upstream, answer, grant } = await begunAnswer();
    upstream.destroy();
    expect((await answer).isWhole).toBe(false);
    expect(grant.lastFailure()?.kind).toBe('network');
  });

  it.each([
    ['', 'network'],
    ['event: error\ndata: {"error":{"message":"Overloaded"}}\n\n', 'overload'],
  ])('records a stream that ends with %j as %s', async (ending, kind) => {
    const { upstream, answer, grant } = await begunAnswer();
    upstream.end(ending);
    await answer;
    expect(grant.lastFailure()?.kind).toBe(kind);
  });

  it.each(['revoked', 'abandoned'])('hangs up on the endpoint when %s', async (how) => {
    const { upstream, stream, answer, grant } = await begunAnswer();
    if (how === 'revoked') grant.revoke();
    else stream.close(constants.NGHTTP2_CANCEL);
    await once(upstream, 'close');
    expect((await answer).isWhole).toBe(false);
    expect(grant.lastFailure()).toBeNull();
  });

  it('reads from the endpoint no faster than the agent reads', async () => {
    const [piece, pieces] = [Buffer.alloc(64 * 1024), 2048];
    let [sent, received, greatestLead] = [0, 0, 0];
    const turn = await proxiedTurn((_, response) => {
      function* body() {
        for (; sent < pieces; sent++) yield piece;
      }
      Readable.from(body()).pipe(response);
    });
    for await (const chunk of turn.open().end('{}')) {
      received += chunk.length / piece.length;
      greatestLead = Math.max(greatestLead, sent - received);
      await new Promise(setImmediate);
    }
    expect(received).toBe(pieces);
    expect(greatestLead).toBeLessThan(pieces / 2);
  });

  it('passes on a request of exactly 64 MiB', async () => {
    let received = 0;
    const turn = await proxiedTurn((request, response) =>
      request.on('data', ({ length }) => (received += length)).on('end', () => response.end()),
    );
    const body = Buffer.alloc(LIMITS.modelRequest, ' ');
    body.write('{}');
    const stream = turn.open({ 'content-length': body.length });
    const pieces = Array.from({ length: 64 }, (_, at) => body.subarray(at << 20, (at + 1) << 20));
    Readable.from(pieces).pipe(stream);
    expect((await answerOf(stream)).status).toBe(200);
    expect(received).toBe(LIMITS.modelRequest);
  });

  it.each(['declared', 'undeclared'])(
    'refuses a request whose %s size is too large',
    async (size) => {
      const turn = await proxiedTurn((request) => request.resume());
      const body = Buffer.alloc(LIMITS.modelRequest + 1);
      const stream = turn.open(size === 'declared' ? { 'content-length': body.length } : {});
      const pieces = Array.from({ length: 65 }, (_, at) => body.subarray(at << 20, (at + 1) << 20));
      Readable.from(pieces).pipe(stream);
      expect(await answerOf(stream)).toMatchObject({
        status: 413,
        body: expect.stringContaining('64 MiB'),
      });
      expect(turn.seen.some((request) => request.complete)).toBe(false);
    },
  );

  it('refuses a request of too many values to parse, and counts none inside a text', async () => {
    const turn = await proxiedTurn((request, response) =>
      request.resume().on('end', () => response.end()),
    );
    const dense = `{"messages":[${'{},'.repeat(400_000)}{}]}`;
    expect(await turn.send({}, dense)).toMatchObject({
      status: 413,
      body: expect.stringContaining('JSON values'),
    });
    expect(turn.seen).toEqual([]);
    expect((await turn.send({}, JSON.stringify({ system: dense }))).status).toBe(200);
  });

  it('lets go of an unfinished upload when its turn ends', async () => {
    const turn = await proxiedTurn(echo);
    const held = turn.grants.findModelGrant('own', turn.grant.token)!;
    const stream = turn.open();
    stream.write('{"half":');
    await expect.poll(() => held.heldBytes).toBeGreaterThan(0);
    turn.grant.revoke();
    expect(held.heldBytes).toBe(0);
    expect((await answerOf(stream)).status).toBe(401);
  });

  it.each(['#', ';'])(
    'accounts for a request that has count_tokens only after %s',
    async (sign) => {
      const turn = await proxiedTurn(echo);
      await turn.send({ ':path': `/v1/messages${sign}/count_tokens` });
      await turn.untilReported(1);
      expect(turn.reported).toMatchObject([{ isSideRequest: false }]);
    },
  );
});

describe('failures', () => {
  it.each([
    [401, {}, 'auth', 'false'],
    [429, { 'retry-after': '60' }, 'usage_limit', 'false'],
    [429, {}, 'overload', undefined],
    [529, {}, 'overload', undefined],
    [503, { 'retry-after': '3600' }, 'overload', 'false'],
  ])('passes on %i with %j and records %s', async (status, headers, kind, retry) => {
    const turn = await proxiedTurn(answering(status, headers, '{"error":{"message":"No."}}'));
    const answer = await turn.send();
    expect([answer.status, answer.headers['x-should-retry']]).toEqual([status, retry]);
    expect(turn.grant.lastFailure()).toMatchObject({
      kind,
      detail: expect.stringContaining('No.'),
    });
  });

  it('forgets a failure after a success, but not after a token count', async () => {
    const statuses = [500, 200, 200];
    const turn = await proxiedTurn((_, response) => response.writeHead(statuses.shift()!).end());
    await turn.send();
    await turn.send({ ':path': '/v1/messages/count_tokens' });
    expect(turn.grant.lastFailure()?.kind).toBe('overload');
    await turn.send();
    expect(turn.grant.lastFailure()).toBeNull();
  });

  it('answers 502 when the endpoint drops the connection', async () => {
    const turn = await proxiedTurn((request) => request.socket.destroy());
    expect((await turn.send({}, Buffer.alloc(4 << 20))).status).toBe(502);
    expect(turn.grant.lastFailure()?.kind).toBe('network');
  });

  it('names the setting when the endpoint stays silent', async () => {
    const turn = await proxiedTurn(silence, { timeoutMs: 50 });
    expect((await turn.send()).status).toBe(502);
    expect(turn.grant.lastFailure()).toEqual({
      kind: 'network',
      detail: expect.stringContaining('proxy.upstream_timeout'),
    });
  });
});
