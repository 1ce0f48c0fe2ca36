import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { connect, createServer as createLinkServer } from 'node:http2';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { parseConfig } from '../../../server/config/parse-config';
import type { EgressAuditEntry } from '../../../server/proxy/egress/egress';
import { AddressRewriter } from '../../../server/proxy/registries/address-rewriter';
import { createRegistries } from '../../../server/proxy/registries/registries';
import { objectionTo } from '../../../server/proxy/registries/request-rules';
import type { TaskId } from '../../../shared/ids';
import { listen } from '../egress/servers';

const TOKEN = 'made-up-token';

/** The service between a client and a registry, at /repo/, that answers with `serve`. */
async function served(serve: RequestListener, secret = TOKEN) {
  const seen: IncomingMessage[] = [];
  const registry = createServer(serve).on('request', (request) => seen.push(request));
  const url = `http://127.0.0.1:${await listen(registry)}/repo/`;
  const audited: EgressAuditEntry[] = [];
  const service = createRegistries({
    registries: () => [
      { name: 'corp', url, credential: 'corp', npm_scopes: [], npm_default: false },
    ],
    credentials: { require: async () => ({ kind: 'api_key', secret }) },
    env: {},
    audit: (entry) => audited.push(entry),
  });
  const link = createLinkServer((request, response) => {
    const [, entrance, path] = /^\/(real|loopback)\/(.*)/.exec(request.url)!;
    const target = { entrance: entrance as 'real', name: 'corp', path };
    void service({ task: 'task1' as TaskId, ...target, request, response });
  });
  const own = `http://127.0.0.1:${await listen(link)}`;
  const client = connect(own).on('error', () => undefined);
  onTestFinished(() => client.destroy());

  function get(path: string, sent = {}) {
    const stream = client.request({ ':path': path, ...sent }).setEncoding('utf8');
    const answer = { headers: {} as Record<string, unknown>, body: '' };
    stream.on('response', (headers) => (answer.headers = headers));
    stream.on('data', (text) => (answer.body += text)).on('error', () => undefined);
    return new Promise<typeof answer>((done) => stream.on('close', () => done(answer)));
  }
  return { url, loopback: `${own}/registry/corp/`, get, seen, audited };
}

it("sends its own token, and none of the client's headers that carry one or ask for a part", async () => {
  const { get, seen, audited } = await served((_, response) => response.end('ok'));
  const sent = { authorization: 'Bearer own', cookie: 'a=b', range: 'bytes=0-1', accept: 'a/b' };
  expect((await get('/real/@acme%2fone?x=1', sent)).body).toBe('ok');
  const [{ url, headers }] = seen;
  expect(url).toBe('/repo/@acme%2fone?x=1');
  expect(headers).toMatchObject({ authorization: `Bearer ${TOKEN}`, accept: 'a/b' });
  expect([headers.cookie, headers.range]).toEqual([undefined, undefined]);
  await expect.poll(() => audited).toMatchObject([{ host: '127.0.0.1', outcome: 'allowed' }]);
});

it('sends user:password as Basic, and takes each form of it out of a compressed answer', async () => {
  const { get, seen } = await served(({ headers }, response) => {
    const echo = `${headers.authorization} long-password ${btoa('long-password')}`;
    response.writeHead(200, { 'content-encoding': 'gzip', etag: echo, 'set-cookie': 'session=1' });
    response.end(gzipSync(echo));
  }, 'me:long-password');
  const { headers, body } = await get('/real/a');
  expect(seen[0].headers.authorization).toBe(`Basic ${btoa('me:long-password')}`);
  expect(body.replaceAll('=', '')).toBe('Basic [redacted] [redacted] [redacted]');
  expect([headers.etag, headers['set-cookie']]).toEqual([body, undefined]);
});

it('leaves a redirect to the client, so the token stays with the registry', async () => {
  const asked: unknown[] = [];
  const port = await listen(
    createServer(({ url }, response) => response.end(`${asked.push(url)}`)),
  );
  const cdn = `http://127.0.0.1:${port}/file?signed=1`;
  const { get, url, loopback } = await served((request, response) => {
    const location = request.url === '/repo/away' ? cdn : '/repo/simple/';
    response.writeHead(302, { location }).end();
  });
  expect((await get('/loopback/away')).headers).toMatchObject({ ':status': 302, location: cdn });
  expect((await get('/loopback/simple')).headers.location).toBe(`${loopback}simple/`);
  expect((await get('/real/simple')).headers.location).toBe(`${url}simple/`);
  expect(asked).toEqual([]);
});

it('rewrites addresses only in metadata that was asked for on loopback', async () => {
  const { get, url, loopback } = await served(({ url: path, headers }, response) => {
    response.setHeader('content-type', path === '/repo/file' ? 'application/zip' : 'text/html');
    response.end(`<a href="http://${headers.host}/repo/a.whl">`);
  });
  expect((await get('/loopback/simple/a/')).body).toBe(`<a href="${loopback}a.whl">`);
  expect((await get('/real/simple/a/')).body).toBe(`<a href="${url}a.whl">`);
  expect((await get('/loopback/file')).body).toBe(`<a href="${url}a.whl">`);
});

it('rewrites an address wherever a chunk ends', () => {
  const text = 'hhttp://a/x http://a/ http://';
  for (let cut = 0; cut <= text.length; cut++) {
    const rewriter = new AddressRewriter('http://a/', 'http://a/b/');
    const parts = [text.slice(0, cut), text.slice(cut)].map((part) =>
      rewriter.push(Buffer.from(part)),
    );
    expect(`${parts.join('')}${rewriter.end()}`).toBe('hhttp://a/b/x http://a/b/ http://');
  }
});

it('names the remedy for a token that is refused, and audits what it refuses itself', async () => {
  const { get, seen, audited } = await served((_, response) => response.writeHead(401).end());
  expect((await get('/real/a')).body).toContain('Run: lazy auth set corp');
  expect((await get('/real/-/npm/v1/tokens')).headers[':status']).toBe(403);
  expect(seen).toHaveLength(1);
  await expect.poll(() => audited.map(({ outcome }) => outcome)).toEqual(['failed', 'refused']);
});

it('records a download that the registry broke off', async () => {
  const { get, audited } = await served((_, response) =>
    response.write('half', () => response.destroy()),
  );
  await get('/real/a');
  await expect.poll(() => audited).toMatchObject([{ outcome: 'failed' }]);
});

it.each([
  ...['../other', '%2e%2e/other', 'a/..%2f..%2fb', '%252e%252e/b', '..;/b', 'a\\..\\..\\b', 'a b'],
  ...[
    '-/whoami',
    '-/user/org.couchdb.user:me',
    '-/npm/v1/tokens',
    '-//NPM/v1/%74okens',
    '-/v1/login',
  ],
  ...['api/npm/auth', 'api/npm/repo/auth/acme', 'api/security/apiKey', 'v2/token?scope=x'],
  ...['api/v4/user', 'api/v4/projects/1/variables', 'api/v4/personal_access_tokens/self'],
])('refuses the path %s', (path) => {
  expect(objectionTo('https://r.test/', 'GET', path)?.status).toBe(403);
});

it('refuses a path that would be slow to judge, whatever the length of a query', () => {
  expect(objectionTo('https://r.test/', 'GET', 'api/v1/'.repeat(2000))?.reason).toContain('long');
  expect(objectionTo('https://r.test/', 'GET', `a?${'b'.repeat(9000)}`)).toBeNull();
});

it.each([
  ...['', 'auth', '@acme%2flogin', 'oauth', 'simple/token/', 'user/-/user-1.0.0.tgz'],
  ...['-/v1/search?text=a..b', '-/npm/v1/keys', 'api/npm/repo/auth/-/auth-1.0.0.tgz'],
  'api/v4/projects/1/packages/npm/variables',
])('serves the path "%s", but only to read', (path) => {
  expect(objectionTo('https://r.test/', 'GET', path)).toBeNull();
  expect(objectionTo('https://r.test/', 'PUT', path)?.status).toBe(405);
});

const table = (name: string, more = '') =>
  `[[registries]]\nname = "${name}"\nurl = "https://r.test/${name}"\n${more}\n`;

it.each([
  [table('a-b') + table('A_B'), 'the variable LAZY_REGISTRY_A_B a second time'],
  [table('a', 'npm_default = true') + table('b', 'npm_default = true'), "npm's default"],
  [table('a', 'npm_scopes = ["acme"]'), 'a list of scopes'],
  [table('a', 'pip_index = "../simple"'), "a path under the registry's url"],
  [table('a', 'credential = "me:made-up"').replace('https://', 'https://me:x@'), 'without a user'],
])('refuses the tables %j', (text, message) => {
  expect(parseConfig(text).errors[0].message).toContain(message);
});

it('does not quote a token that was written in place of its name', () => {
  const [{ message }] = parseConfig(table('a', 'credential = "me:made-up"')).errors;
  expect(message).toMatch(/^(?!.*made-up).*never the token itself/);
});
