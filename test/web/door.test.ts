import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SIGNED_OUT_CLOSE_CODE } from '../../shared/dashboard-address';
import { LIMITS } from '../../shared/limits';
import { BUNDLES, project, type ProjectOptions } from '../support/project';
import { visitorOf } from './visitor';

const FIREFOX = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';
const ROUTES = ['/', '/tasks/secret-plan', '/review/secret-plan', '/assets/app.js', '/api/session'];

async function dashboard(options?: ProjectOptions) {
  const p = project(options);
  const daemon = await p.connect();
  const visitor = visitorOf((await daemon.call('lazy/daemon/status', {})).dashboardUrl!);
  const link = async (path?: string) => (await daemon.call('lazy/dashboard/link', { path })).url;
  return { p, daemon, visitor, link, cookie: await visitor.signIn(await link()) };
}

describe('signing in', () => {
  test('trades a link, once, for a cookie of which the store has only a hash', async () => {
    const { p, visitor, link } = await dashboard();
    const url = await link('/tasks?status=blocked#top');
    expect((await visitor.follow(url, { method: 'HEAD' })).status).toBe(401);

    const { status, headers } = await visitor.follow(url);
    expect([status, headers.location]).toEqual([303, `${visitor.origin}/tasks?status=blocked#top`]);
    const [cookie, ...attributes] = headers['set-cookie']![0].split('; ');
    expect(cookie).toMatch(new RegExp(`^lazy-${p.layout().id}=[\\w-]{43}$`));
    expect(attributes).toEqual(['Max-Age=2592000', 'Path=/', 'HttpOnly', 'SameSite=Strict']);

    for (const spent of [url, `${visitor.origin}/sign-in?ticket=${'a'.repeat(43)}`]) {
      const again = await visitor.follow(spent);
      expect([again.status, again.headers['set-cookie']]).toEqual([401, undefined]);
      expect(again.body).toContain('This link no longer works');
    }

    const kept = readdirSync(p.layout().folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
      .join('');
    expect(kept).toContain('Unknown browser');
    expect(kept).not.toContain(cookie.split('=')[1]);
    expect(kept).not.toContain(new URL(url).searchParams.get('ticket'));
  });

  test('shows nothing of the project to a browser without a session', async () => {
    const { p, daemon, visitor, cookie } = await dashboard();
    await daemon.call('lazy/tasks/create', { goal: 'The secret plan', code: 'secret-plan' });
    const forged = `${cookie.split('=')[0]}=${'a'.repeat(43)}`;
    for (const headers of [{}, { cookie: forged }] as Record<string, string>[]) {
      for (const path of [...ROUTES, '/rpc', '/sign-in']) {
        const { status, body } = await visitor.send(path, { headers });
        expect(status, path).toBe(401);
        expect(body).toContain('lazy dashboard');
        for (const secret of ['secret', p.root, p.layout().id]) expect(body).not.toContain(secret);
      }
      expect(await visitor.upgrade({ ...headers, origin: visitor.origin })).toBe(401);
    }
    const planted = { cookie: `${forged}; ${cookie}` };
    expect((await visitor.send('/api/session', { headers: planted })).status).toBe(204);
  });

  test('never leads to another site, and gives no second session to a browser that has one', async () => {
    const { daemon, visitor, link, cookie } = await dashboard();
    for (const to of ['//example.test', '/\\example.test', 'http://example.test', '/\t/x', '']) {
      await expect(link(to)).rejects.toMatchObject({ code: 'invalid_params' });
      const url = `${await link()}&to=${encodeURIComponent(to)}`;
      const { headers } = await visitor.follow(url, { headers: { cookie } });
      expect(headers.location).toBe(`${visitor.origin}/`);
      expect((await visitor.follow(url)).status).toBe(401);
    }
    expect((await daemon.call('lazy/dashboard/sessions', {})).sessions).toHaveLength(1);
  });

  test('lasts through a restart and a crash, at the same address', async () => {
    const { p, visitor, cookie } = await dashboard();
    for (const end of [() => p.lazy('daemon', 'stop'), () => p.killDaemon()]) {
      const client = await visitor.connect(cookie);
      await end();
      await client.closed;
      expect(await p.text('daemon', 'dashboard-url')).toBe(`${visitor.origin}\n`);
      expect((await visitor.send('/api/session', { headers: { cookie } })).status).toBe(204);
    }
  });
});

describe('a request', () => {
  test('under another host name neither spends a link nor is signed in by a cookie', async () => {
    const { visitor, link, cookie } = await dashboard();
    const url = await link();
    const names = ['127.0.0.1', 'localhost', 'app.lazy.localhost', 'lazy.localhost.example.test'];
    for (const host of names.map((name) => `${name}:${visitor.port}`)) {
      const refused = await visitor.follow(url, { headers: { host } });
      expect([refused.status, refused.headers['set-cookie']]).toEqual([421, undefined]);
      expect(refused.body).toContain(`href="${visitor.origin}/"`);
      for (const path of ROUTES) {
        expect((await visitor.send(path, { headers: { host, cookie } })).status).toBe(421);
      }
      expect(await visitor.upgrade({ host, cookie, origin: `http://${host}` })).toBe(421);
    }
    expect((await visitor.follow(url)).status).toBe(303);
  });

  test('from another origin changes nothing and opens no socket, whatever its cookie', async () => {
    const { visitor, cookie } = await dashboard();
    const foreign: Record<string, string>[] = [
      { origin: 'http://example.test' },
      { origin: `http://app.task.lazy.localhost:${visitor.port}` },
      { origin: 'http://lazy.localhost:3000' },
      { origin: visitor.origin.replace('http', 'https') },
      { origin: 'null' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'cross-site' },
    ];
    for (const from of foreign) {
      const headers = { cookie, ...from };
      for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS']) {
        expect((await visitor.send('/rpc', { method, headers })).status).toBe(403);
      }
      expect(await visitor.upgrade(headers)).toBe(403);
      expect(await visitor.upgrade(from)).toBe(403);
      const page = await visitor.send('/', { headers });
      expect([page.status, page.headers['access-control-allow-origin']]).toEqual([200, undefined]);
    }
    const own = { cookie, origin: visitor.origin };
    expect((await visitor.send('/', { method: 'POST', headers: own })).status).toBe(405);
    expect(await visitor.upgrade(own, '/elsewhere')).toBe(404);
  });

  test('gets the page, its files and nothing beside them, and never in a frame', async () => {
    const { visitor, cookie } = await dashboard();
    const get = (path: string, more = {}) => visitor.send(path, { headers: { cookie, ...more } });

    const page = await get('/tasks/a/changes');
    expect(page.body).toContain('<div id="app">');
    expect(page.headers['set-cookie']![0]).toContain(`${cookie}; Max-Age=2592000`);
    expect(String(page.headers['content-security-policy']).split('; ')).toEqual([
      "default-src 'none'",
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "worker-src 'self'",
      "font-src 'self'",
      "img-src 'self' blob: data:",
      `connect-src 'self' ws://lazy.localhost:${visitor.port}`,
    ]);

    const script = await get('/assets/app.js');
    expect(script.headers['content-type']).toBe('text/javascript; charset=utf-8');
    expect(script.body === readFileSync(join(BUNDLES, 'web/app.js'), 'utf8')).toBe(true);
    const cached = await get('/assets/app.js', { 'if-none-match': script.headers.etag });
    expect(cached.status).toBe(304);

    const outside = ['..%2Fsupervisor.js', '..%2Fbuild.json', 'a/b.js', 'no.js', '%00.js', '%'];
    for (const name of outside) expect((await get(`/assets/${name}`)).status, name).toBe(404);

    const moved = await get('/review/fix-it?x=1');
    expect([moved.status, moved.headers.location]).toEqual([308, '/tasks/fix-it?x=1']);
    expect((await get('/review/new')).headers.location).toBe('/tasks/new/summary');

    const refusals = [await visitor.send('/'), await get('/', { host: 'x' }), await get('/api/x')];
    for (const { headers } of [page, script, cached, moved, ...refusals]) {
      expect(headers['content-security-policy']).toContain("frame-ancestors 'none'");
      expect(headers).toMatchObject({
        'x-frame-options': 'DENY',
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
      });
    }
  });
});

describe('the WebSocket', () => {
  test('speaks the protocol of the socket, with its handshake, events and limit', async () => {
    const { daemon, visitor, cookie } = await dashboard();
    const client = await visitor.open(cookie);
    expect((await client.ask('lazy/tasks/list')).error.code).toBe(-32002);
    expect((await client.ask('initialize')).result.serverInfo.name).toBe('lazy');

    const { result } = await client.ask('lazy/tasks/create', { goal: 'Über a WebSocket' });
    expect((await daemon.call('lazy/tasks/get', { task: result.id })).goal).toBe(result.goal);
    expect(client.received.flatMap(({ params }) => params?.changes ?? [])).toContainEqual({
      area: 'task',
      task: result.id,
    });

    client.socket.send('{ not JSON');
    expect((await client.ask('lazy/tasks/get', { task: 'x' })).error.code).toBe(-32803);
    expect(client.received.find(({ id }) => id === null).error.data.code).toBe('malformed_message');

    client.socket.send(' '.repeat(LIMITS.protocolMessage + 1));
    expect(await client.closed).toBe(1009);

    const builder = await visitor.open(cookie);
    await builder.ask('initialize', { initializationOptions: { as: 'builder' } });
    for (const verb of ['link', 'sessions', 'signOut']) {
      expect((await builder.ask(`lazy/dashboard/${verb}`)).error.data.code).toBe('not_allowed');
    }
  });

  test('closes as soon as its browser is signed out, by itself or from elsewhere', async () => {
    const { p, visitor, link, cookie } = await dashboard();
    const other = await visitor.signIn(await link(), { 'user-agent': FIREFOX });
    const last = await visitor.signIn(await link());
    const [first, second, third] = await Promise.all(
      [cookie, other, last].map((each) => visitor.connect(each)),
    );
    const { sessions } = (await second.ask('lazy/dashboard/sessions')).result;
    const current = sessions.filter(({ isCurrent }: { isCurrent: boolean }) => isCurrent);
    expect(current).toMatchObject([{ browser: 'Firefox on Linux' }]);
    expect(await p.text('dashboard', '--sessions')).toMatch(`${current[0].id}  Firefox on Linux`);

    expect(await p.text('dashboard', '--sign-out', current[0].id)).toBe('Signed out 1 browser.\n');
    expect(await second.closed).toBe(SIGNED_OUT_CLOSE_CODE);
    expect(await visitor.upgrade({ cookie: other })).toBe(401);
    expect((await first.ask('lazy/dashboard/sessions')).result.sessions).toHaveLength(2);
    expect(first.received.flatMap(({ params }) => params?.changes ?? [])).toContainEqual({
      area: 'dashboard',
      task: null,
    });
    expect(await p.refusal('dashboard', '--sign-out', current[0].id)).toMatchObject({
      code: 'browser_not_found',
      remedy: { command: 'lazy dashboard --sessions' },
    });

    expect((await first.ask('lazy/dashboard/signOut')).result).toEqual({ signedOut: 1 });
    expect(await first.closed).toBe(SIGNED_OUT_CLOSE_CODE);

    const unused = await link();
    expect(await p.lazy('dashboard', '--sign-out', 'all')).toEqual({ signedOut: 1 });
    expect(await third.closed).toBe(SIGNED_OUT_CLOSE_CODE);
    expect((await visitor.follow(unused)).status).toBe(401);
    expect((await visitor.send('/api/session', { headers: { cookie: last } })).status).toBe(401);
  });
});
