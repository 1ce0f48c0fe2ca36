import { createServer, type IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import type { Fallback } from '../../server/proxy/grants';
import { answerOf, type Handler, listen, proxiedTurn, SECRET } from './proxied-turn';

const SPARE_KEY = 'made-up-key-of-the-fallback';
const BODY = '{"model": "first", "messages": []}';
const answering =
  (status: number, headers = {}): Handler =>
  (_, response) =>
    response.writeHead(status, headers).end(`{"error":{"message":"Status ${status}"}}`);

async function spare(status = 200, changes: Partial<Fallback> = {}) {
  const seen: { url?: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      seen.push({ url: request.url, headers: request.headers, body });
      response.writeHead(status, { connection: 'close' }).end(`spare ${SPARE_KEY}`);
    });
  });
  const fallback: Fallback = {
    endpoint: `${await listen(server)}/base`,
    credential: { kind: 'api_key', secret: SPARE_KEY },
    credentialName: 'spare',
    model: null,
    ...changes,
  };
  return { fallback, seen };
}

describe('a fallback', () => {
  it.each<[string, Handler]>([
    ['529', answering(529)],
    ['503', answering(503)],
    ['429 without a reset', answering(429)],
    ['a dropped connection', (request) => request.socket.destroy()],
  ])('answers after %s, with its own credential', async (_, handler) => {
    const { fallback, seen } = await spare();
    const turn = await proxiedTurn(handler, { fallbacks: [fallback] });
    expect(await turn.send({}, BODY)).toMatchObject({ status: 200, body: 'spare [redacted]' });
    expect(seen).toMatchObject([
      { url: '/base/v1/messages', headers: { 'x-api-key': SPARE_KEY }, body: BODY },
    ]);
    expect(JSON.stringify(seen)).not.toContain(SECRET);
    expect(JSON.stringify(turn.seen[0]?.headers)).not.toContain(SPARE_KEY);
    expect(turn.grant.lastFailure()).toBeNull();
    await turn.untilReported(2);
    expect(turn.reported).toMatchObject([
      { isFallback: false, credential: 'anthropic', failure: expect.anything() },
      { isFallback: true, credential: 'spare', status: 200, failure: null },
    ]);
  });

  it.each<[string, Handler]>([
    ['a bad request', answering(400)],
    ['a refused key', answering(401)],
    ['a usage limit', answering(429, { 'retry-after': '600' })],
    ['an answer that has begun', (_, response) => response.write('a', () => response.destroy())],
  ])('is not asked after %s', async (_, handler) => {
    const { fallback, seen } = await spare();
    const turn = await proxiedTurn(handler, { fallbacks: [fallback] });
    await turn.send({}, BODY);
    expect(turn.grant.lastFailure()).not.toBeNull();
    expect(seen).toEqual([]);
  });

  it('is asked for its own model, after the one before it has failed', async () => {
    const first = await spare(500);
    const second = await spare(200, { model: 'second', credential: null });
    const fallbacks = [first.fallback, second.fallback];
    const turn = await proxiedTurn(answering(529), { fallbacks });
    expect((await turn.send({ 'content-length': BODY.length }, BODY)).status).toBe(200);
    expect(first.seen).toHaveLength(1);
    expect(JSON.parse(second.seen[0]!.body)).toEqual({ model: 'second', messages: [] });
    expect(second.seen[0]?.headers).not.toHaveProperty('x-api-key');
  });

  it("that fails too leaves the agent with its own endpoint's answer", async () => {
    const { fallback } = await spare(401);
    const turn = await proxiedTurn(answering(529), { fallbacks: [fallback] });
    expect((await turn.send()).status).toBe(529);
    expect(turn.grant.lastFailure()?.kind).toBe('overload');
  });

  it('gets an API key as one, although the agent runs on a subscription', async () => {
    const { fallback, seen } = await spare();
    const credential = { kind: 'oauth', secret: SECRET } as const;
    const turn = await proxiedTurn(answering(529), { credential, fallbacks: [fallback] });
    await turn.send({
      'x-api-key': undefined,
      authorization: `Bearer ${turn.grant.token}`,
      'anthropic-beta': 'oauth-2025-04-20,other',
    });
    expect(seen[0]?.headers).toMatchObject({ 'x-api-key': SPARE_KEY, 'anthropic-beta': 'other' });
    expect(seen[0]?.headers).not.toHaveProperty('authorization');
  });
});

it('holds only so much of one turn in memory, and has room again once that is answered', async () => {
  const release: (() => void)[] = [];
  const turn = await proxiedTurn((request, response) => {
    request.resume().on('end', () => release.push(() => response.end()));
  });
  const mebibyte = Buffer.alloc(1 << 20);
  const upload = () => {
    const stream = turn.open();
    Readable.from(Array.from({ length: 50 }, () => mebibyte)).pipe(stream);
    return answerOf(stream);
  };
  const held = [upload(), upload()];
  await expect.poll(() => release.length).toBe(2);
  expect(await upload()).toMatchObject({ status: 502, body: expect.stringContaining('too many') });
  for (const answer of release.splice(0)) answer();
  await Promise.all(held);
  const next = upload();
  await expect.poll(() => release.length).toBe(1);
  release[0]!();
  expect((await next).status).toBe(200);
});
