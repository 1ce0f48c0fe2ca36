import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import type { ForgeFailure } from '../../../server/forge/drivers/forge-failure';
import { ForgeHttp, type ForgeSite } from '../../../server/forge/drivers/http';
import { forgeNetwork } from '../../../server/forge/drivers/network';
import { ReplyCache } from '../../../server/forge/drivers/reply-cache';
import { trustOf } from '../../../server/proxy/trust';
import { HOST, listen } from '../../proxy/egress/servers';
import { companyAuthority, companyProxy } from '../../support/company-network';

const TOKEN = 'made-up-token';
const NOW = Date.parse('2030-01-01T00:00:00Z');
const ANY = z.unknown();
const PAGE = '<!doctype html><title>Sign in to the hotel network</title>';

interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Text as it is, and anything else as JSON. */
  body?: unknown;
}

/** `answer` gives nothing when it sees to the response itself. */
type Answering = (request: IncomingMessage, response: ServerResponse) => Answer | void;

async function serve(answer: Answering) {
  const seen: { url: string; method: string; headers: IncomingMessage['headers']; body: string }[] =
    [];
  const server = createServer(async (request, response) => {
    const { url, method, headers } = request;
    seen.push({ url: url!, method: method!, headers, body: await text(request) });
    response.sendDate = false;
    const given = answer(request, response);
    if (!given) return;
    const { status = 200, body = '' } = given;
    response.writeHead(status, given.headers);
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return { origin: `http://127.0.0.1:${await listen(server)}`, seen };
}

async function forgeThat(answer: Answering) {
  const served = await serve(answer);
  const clock = { now: NOW };
  const network = forgeNetwork({ env: {}, now: () => clock.now });
  const site = { apiUrl: `${served.origin}/api/`, repository: 'o/r', token: TOKEN, network };
  const connect = (changes?: Partial<ForgeSite>) => new ForgeHttp({ ...site, ...changes });
  return { ...served, clock, connect, http: connect() };
}

function failureOf(asking: Promise<unknown>) {
  return asking.then(
    () => expect.unreachable(),
    (failure: ForgeFailure) => failure,
  );
}

const pageOf = ({ url }: IncomingMessage) => Number(/[?&]page=(\d+)/.exec(url!)?.[1] ?? 1);

describe('a request', () => {
  it('carries the token, the query and JSON, and is read by a schema', async () => {
    const { http, seen } = await forgeThat(() => ({ body: { id: 1, other: 2 } }));
    const schema = z.object({ id: z.number() });
    expect(await http.get('/a', schema, { q: 'x&y', no: undefined })).toEqual({ id: 1 });
    await http.send('PUT', '/b', { title: 'é' }, schema);
    expect(seen).toMatchObject([
      { url: '/api/a?q=x%26y', headers: { authorization: `Bearer ${TOKEN}` } },
      { method: 'PUT', body: '{"title":"é"}', headers: { 'content-type': 'application/json' } },
    ]);
  });

  it("leaves the statuses that it allows to the driver, with the forge's words", async () => {
    const { http } = await forgeThat(() => ({ status: 404, body: { message: 'No such\nthing' } }));
    expect(await http.find('/a', ANY)).toBeNull();
    const reply = await http.ask('POST', '/a', { allow: [404] });
    expect([reply.isOk, reply.status, reply.message]).toEqual([false, 404, 'No such thing']);
  });

  it('follows a renamed repository with the same method and body', async () => {
    const { http, seen } = await forgeThat(({ url }) =>
      url === '/api/old' ? { status: 307, headers: { location: '/api/new' } } : { body: 7 },
    );
    expect(await http.send('PATCH', '/old', { a: 1 }, z.number())).toBe(7);
    expect(seen[1]).toMatchObject({ url: '/api/new', method: 'PATCH', body: '{"a":1}' });
  });

  it('goes to no other origin, by a redirect or by a whole URL', async () => {
    const other = await serve(() => ({ body: [] }));
    const { http } = await forgeThat(() => ({ status: 302, headers: { location: other.origin } }));
    expect((await failureOf(http.get('/a', ANY))).message).toContain(`redirect to ${other.origin}`);
    await expect(http.get(`${other.origin}/a`, ANY)).rejects.toThrow("not the forge's address");
    expect(other.seen).toEqual([]);
  });

  it("goes through the host's proxy, and trusts proxy.ca_file", async () => {
    const authority = companyAuthority();
    const port = await listen(createTlsServer(authority.server, (_, reply) => reply.end('7')));
    const env = { HTTPS_PROXY: await companyProxy(authority.server, port) };
    const ask = (pem: string | null) => {
      const network = forgeNetwork({ env, trust: trustOf(() => pem, {}) });
      const site = { apiUrl: `https://${HOST}`, repository: 'o/r', token: TOKEN, network };
      return new ForgeHttp(site).get('/a', ANY);
    };
    expect(await ask(authority.pem)).toBe(7);
    expect((await failureOf(ask(null))).message).toContain('proxy.ca_file');
  });
});

describe('a failure', () => {
  const errors = [{ resource: 'PullRequest', message: 'No commits between them' }];
  it.each<[Answer, string, string]>([
    [{ status: 401, body: { message: 'Bad credentials' } }, 'token_rejected', 'Bad credentials'],
    [{ status: 403, body: { error: 'insufficient_scope' } }, 'forbidden', 'insufficient_scope'],
    [{ status: 404 }, 'not_found', 'GET /api/a'],
    [{ status: 422, body: { message: 'Invalid', errors } }, 'refused', 'Invalid No commits'],
    [
      { status: 400, body: { message: { title: ['is too long'] } } },
      'refused',
      'title is too long',
    ],
    [{ status: 502, body: PAGE }, 'unreachable', 'answered 502'],
    [{ status: 500, body: `You sent Bearer ${TOKEN}` }, 'unreachable', 'Bearer [token]'],
    [{ body: PAGE }, 'unreachable', 'a web page'],
    [{ status: 403, body: PAGE }, 'unreachable', 'a web page'],
    [{ body: '{"id":' }, 'unreachable', 'other than JSON'],
    [{ status: 301, headers: { location: '/api/a' } }, 'unreachable', '301'],
    [{ body: { id: 'seven' } }, 'refused', 'id: Invalid input'],
  ])('%j is forge_%s', async (answer, code, words) => {
    const { http } = await forgeThat(() => answer);
    const failure = await failureOf(http.get('/a', z.object({ id: z.number() })));
    expect(failure).toMatchObject({ code: `forge_${code}`, retryAt: null });
    expect(failure.message).toContain(words);
    expect(JSON.stringify(failure.toProblem())).not.toMatch(/made-up-token|</);
  });

  it("gives the site's own remedy for a token that is rejected, or could not be one", async () => {
    const { connect, seen } = await forgeThat(() => ({ status: 401 }));
    const tokenRemedy = { next: 'Sign in again.' };
    for (const token of [TOKEN, 'two\nlines']) {
      const failure = await failureOf(connect({ token, tokenRemedy }).get('/a', ANY));
      expect(failure).toMatchObject({ code: 'forge_token_rejected', remedy: tokenRemedy });
    }
    expect(seen).toHaveLength(1);
  });

  it('says when a forge that is down will be back', async () => {
    const { http } = await forgeThat(() => ({ status: 503, headers: { 'retry-after': '30' } }));
    const failure = await failureOf(http.get('/a', ANY));
    expect(failure).toMatchObject({ code: 'forge_unreachable', retryAt: NOW + 30_000 });
  });

  it.each<[string, Answering]>([
    ['before its reply', (request) => void request.socket.destroy()],
    ['in its reply', (_, response) => void response.write('[1,', () => response.destroy())],
  ])('is forge_unreachable when the forge hangs up %s', async (_, answer) => {
    const { http } = await forgeThat(answer);
    expect(await failureOf(http.get('/a', ANY))).toMatchObject({ code: 'forge_unreachable' });
  });

  it.each<[string, Answering]>([
    ['begins', () => undefined],
    ['ends', (_, response) => void response.write('[1,')],
  ])('ends the wait for a reply that never %s', async (_, answer) => {
    const { connect } = await forgeThat(answer);
    const http = connect({ network: forgeNetwork({ env: {}, timeoutMs: 100 }) });
    expect((await failureOf(http.get('/a', ANY))).message).toContain('did not answer within 0.1 s');
  });

  it("is the caller's own reason when it gives up", async () => {
    const caller = new AbortController();
    const { connect } = await forgeThat(() => caller.abort(new Error('stopping')));
    const failure = await failureOf(connect({ signal: caller.signal }).get('/a', ANY));
    expect(failure).toBe(caller.signal.reason);
  });

  it('ends a reply that is too large, and a list without end', async () => {
    const { http } = await forgeThat(({ url }) =>
      url === '/api/large'
        ? { body: ' '.repeat(17 * 1024 * 1024) }
        : { body: [1], headers: { link: '<?page=2>; rel="next"' } },
    );
    expect((await failureOf(http.get('/large', ANY))).message).toContain('larger than 16 MiB');
    expect((await failureOf(http.list('/endless', ANY))).message).toContain('more than 200 pages');
  });
});

describe('a list', () => {
  it.each<[string, (page: number) => Record<string, string>]>([
    [
      'Link',
      (page) => ({
        link: `</x?page=1>; rel="first"${page < 3 ? `, </x?page=${page + 1}>; rel="next"` : ''}`,
      }),
    ],
    ['X-Next-Page', (page) => ({ 'x-next-page': page < 3 ? String(page + 1) : '' })],
    ['X-Total-Count', () => ({ 'x-total-count': '3' })],
  ])('is read to its end by %s', async (_, headersOf) => {
    const { http } = await forgeThat((request) => ({
      body: [pageOf(request)],
      headers: headersOf(pageOf(request)),
    }));
    expect(await http.list('/a', z.number())).toEqual([1, 2, 3]);
  });

  it('ends at an empty page, whatever the count says', async () => {
    const { http } = await forgeThat((request) => ({
      body: pageOf(request) === 1 ? [1] : [],
      headers: { 'x-total-count': '9' },
    }));
    expect(await http.list('/a', z.number())).toEqual([1]);
  });

  it('stays with the forge when a link names another origin', async () => {
    const other = await serve(() => ({ body: [9] }));
    const link = `<${other.origin}/inner/a?page=2>; rel="next"`;
    const { http } = await forgeThat((request) =>
      pageOf(request) === 1 ? { body: [1], headers: { link } } : { body: [2] },
    );
    expect(await http.list('/a', z.number())).toEqual([1, 2]);
    expect(other.seen).toEqual([]);
  });
});

describe('a conditional request', () => {
  /** Pages of two, with the ETag of their content, and a 304 that says nothing else. */
  async function forgeWith(items: number[]) {
    const statuses: number[] = [];
    const forge = await forgeThat((request) => {
      const end = pageOf(request) * 2;
      const body = items.slice(end - 2, end);
      const etag = `"${body.join()}"`;
      const link = end < items.length ? `<?per_page=2&page=${end / 2 + 1}>; rel="next"` : '';
      const isSame = request.headers['if-none-match'] === etag;
      statuses.push(isSame ? 304 : 200);
      return isSame ? { status: 304 } : { body, headers: { etag, link } };
    });
    const read = (token = TOKEN) => forge.connect({ token }).list('/a', ANY, { per_page: 2 });
    return { read, statuses };
  }

  it('reuses what an earlier client read with the same token, page by page', async () => {
    const items = [1, 2, 3];
    const { read, statuses } = await forgeWith(items);
    await read();
    expect(await read()).toEqual([1, 2, 3]);
    items[2] = 4;
    expect(await read()).toEqual([1, 2, 4]);
    await read('another-token');
    expect(statuses).toEqual([200, 200, 304, 304, 304, 200, 200, 200]);
  });

  it('does not miss a page that appears after a full one', async () => {
    const items = [1, 2];
    const { read } = await forgeWith(items);
    await read();
    items.push(3);
    expect(await read()).toEqual([1, 2, 3]);
  });

  it('forgets the replies that were used longest ago, and keeps no huge one', () => {
    const cache = new ReplyCache(100_000);
    const reply = (size: number) => ({ etag: 'e', headers: {}, text: 'x'.repeat(size) });
    for (const key of 'abcd') cache.set(key, reply(20_000));
    cache.get('a');
    cache.set('e', reply(20_000));
    cache.set('f', reply(90_000));
    expect([...'abcdef'].filter((key) => cache.get(key))).toEqual([...'acde']);
  });
});

describe('a rate limit', () => {
  const inSeconds = (seconds: number) => String(NOW / 1000 + seconds);
  const date = (seconds: number) => new Date(NOW + seconds * 1000).toUTCString();
  const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inSeconds(900) };
  const unspent = { ...spent, 'x-ratelimit-remaining': '7' };

  it.each<[Answer, number]>([
    [{ status: 429 }, 60],
    [{ status: 429, headers: { 'retry-after': '20' } }, 20],
    [{ status: 429, headers: { 'retry-after': date(40) } }, 40],
    [{ status: 429, headers: { 'retry-after': '999999' } }, 3600],
    [{ status: 429, headers: { 'ratelimit-reset': inSeconds(50) } }, 50],
    [{ status: 429, headers: { 'ratelimit-reset': inSeconds(-50) } }, 1],
    [{ status: 403, headers: spent }, 900],
    [{ status: 403, headers: { ...spent, date: date(600) } }, 300],
    [{ status: 403, headers: { ...unspent, 'retry-after': '5' } }, 5],
    [{ status: 403, headers: unspent, body: { message: 'A secondary rate limit.' } }, 60],
  ])('%j lasts %i s', async (answer, seconds) => {
    const { http } = await forgeThat(() => answer);
    const failure = await failureOf(http.ask('GET', '/a', { allow: [403] }));
    expect(failure).toMatchObject({ code: 'forge_rate_limited', retryAt: NOW + seconds * 1000 });
  });

  it('keeps every client with that token from asking until it is over', async () => {
    const { connect, clock, seen } = await forgeThat(({ url }) =>
      url === '/api/first' ? { status: 429 } : { body: 7 },
    );
    const { retryAt } = await failureOf(connect().get('/first', ANY));
    clock.now = retryAt! - 1;
    expect(await failureOf(connect().send('POST', '/a', {}, ANY))).toMatchObject({ retryAt });
    expect(await failureOf(connect().tail('/log'))).toMatchObject({ retryAt });
    expect(seen).toHaveLength(1);
    expect(await connect({ token: 'another-token' }).get('/a', ANY)).toBe(7);
    clock.now = retryAt!;
    expect(await connect().get('/a', ANY)).toBe(7);
  });
});

describe('a log', () => {
  it('is cut to its last whole lines, however large it is', async () => {
    const body = `${'é'.repeat(9 * 1024 * 1024)}\nalmost\nlast\n`;
    const { http } = await forgeThat(() => ({ body }));
    expect(await http.tail('/log', 101)).toBe('almost\nlast\n');
  });

  it('comes from another origin without the token, which it may not quote either', async () => {
    const store = await serve(({ headers }) =>
      headers.range ? { status: 416 } : { body: `first\n${TOKEN}\n` },
    );
    const location = `${store.origin}/blob?signature=1`;
    const { http } = await forgeThat(() => ({ status: 302, headers: { location } }));
    expect(await http.tail('/log', 100)).toBe('first\n[token]\n');
    expect(store.seen.map(({ headers }) => headers.range)).toEqual(['bytes=-100', undefined]);
    expect(JSON.stringify(store.seen)).not.toContain(TOKEN);
  });

  it.each<Answer>([
    { status: 410 },
    { status: 403 },
    { body: '' },
    { body: PAGE, headers: { 'content-type': 'text/html' } },
  ])('is null for %j', async (answer) => {
    const { http } = await forgeThat(() => answer);
    expect(await http.tail('/log')).toBeNull();
  });
});
