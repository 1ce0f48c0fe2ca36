import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { candidatePorts, keepPort } from '../../server/api/web/ports';
import { openersFor } from '../../server/cli/open-browser';
import { makePrivateFolder, ProjectLayout } from '../../server/home/layout';
import type { ProjectId } from '../../shared/ids';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import { terminal } from '../support/terminal';
import { visitorOf } from './visitor';

/** Null on a machine without that address. */
async function occupy(host: string, port = 0) {
  const server = createServer();
  onTestFinished(() => void server.close());
  return once(server.listen({ host, port }), 'listening').then(
    () => ({ port: (server.address() as AddressInfo).port, free: () => void server.close() }),
    () => null,
  );
}

async function portOf(p: ReturnType<typeof project>) {
  return Number(new URL(await p.text('daemon', 'dashboard-url')).port);
}

async function doctorLine(p: ReturnType<typeof project>) {
  const { checks } = await p.lazy('doctor');
  return checks.find(({ name }: { name: string }) => name === 'dashboard');
}

describe("the dashboard's port", () => {
  test('is another when the one that is wanted is taken, and then stays that other', async () => {
    const taken = (await occupy('127.0.0.1'))!;
    const p = project({ config: { server: { port: taken.port } } });
    const port = await portOf(p);
    expect(port).not.toBe(taken.port);
    expect(await doctorLine(p)).toMatchObject({
      state: 'ok',
      detail: `http://lazy.localhost:${port} (port ${taken.port} was taken)`,
    });

    taken.free();
    await p.lazy('daemon', 'restart');
    expect(await portOf(p)).toBe(port);
  });

  test('is held on both loopback addresses, and follows the setting without a restart', async () => {
    const p = project();
    const first = await portOf(p);
    const takenInIpv6 = await occupy('::1');
    const taken = takenInIpv6 ?? (await occupy('127.0.0.1'))!;
    p.configure({ server: { port: taken.port } });

    const visitor = visitorOf((await p.lazy('daemon', 'status')).dashboardUrl);
    expect([first, taken.port]).not.toContain(visitor.port);
    for (const address of takenInIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1']) {
      expect((await visitor.send('/', { address })).status).toBe(401);
    }
    // On Linux this could not be had if the daemon listened on every address.
    if (process.platform === 'linux')
      expect(await occupy('127.0.0.2', visitor.port)).not.toBeNull();
  });

  test("is tried from the wanted one upwards, past those of the user's other projects", () => {
    const home = temporaryFolder();
    const [own, other] = ['own', 'other'].map((id) => new ProjectLayout(home, id as ProjectId));
    for (const { folder } of [own, other]) makePrivateFolder(folder);
    const tried = (wanted: number) => [...candidatePorts(own, wanted)];

    keepPort(other, { wanted: 26_024, port: 26_025 });
    expect(tried(26_024).slice(0, 3)).toEqual([26_024, 26_026, 26_027]);
    keepPort(own, { wanted: 26_024, port: 26_030 });
    expect(tried(26_024).slice(0, 2)).toEqual([26_030, 26_024]);
    expect(tried(65_535)).toEqual([65_535, 0, 0, 0]);
  });
});

test('dashboard_url becomes the address of links, and the only host that is answered', async () => {
  const p = project();
  const port = await portOf(p);
  expect(
    (await p.refusal('config', 'set', 'server.dashboard_url', 'https://a.test/b')).message,
  ).toMatch('without a path');
  p.configure({ server: { dashboard_url: 'https://Lazy.Example.test/' } });
  const origin = 'https://lazy.example.test';
  expect(await p.lazy('daemon', 'dashboard-url')).toEqual({ dashboardUrl: origin });
  expect((await doctorLine(p)).detail).toMatch(new RegExp(`^${origin}, .*127.0.0.1:${port}$`));

  const proxy = visitorOf(origin, port);
  const { headers } = await proxy.follow((await p.lazy('dashboard')).url);
  expect(headers.location).toBe(`${origin}/`);
  expect(headers['set-cookie']![0]).toMatch(/; Secure$/);
  const cookie = headers['set-cookie']![0].split(';')[0];
  const page = await proxy.send('/', { headers: { cookie } });
  expect(page.headers['content-security-policy']).toContain(' wss://lazy.example.test');
  expect((await (await proxy.connect(cookie)).ask('lazy/tasks/list')).result.items).toEqual([]);

  expect(await proxy.upgrade({ cookie, origin: 'http://lazy.example.test' })).toBe(403);
  const direct = visitorOf(`http://lazy.localhost:${port}`);
  expect((await direct.send('/', { headers: { cookie } })).status).toBe(421);
});

describe('lazy dashboard', () => {
  test("prints a link to a task's page when there is no terminal", async () => {
    const p = project();
    const { id } = await p.lazy('create', '--goal', 'Look', '--code', 'look');
    expect(await p.text('dashboard', id.slice(0, 8))).toMatch(
      /^http:\/\/lazy\.localhost:\d+\/sign-in\?ticket=[\w-]{43}&to=\/tasks\/look\n$/,
    );
    expect((await p.refusal('dashboard', 'lok')).code).toBe('task_not_found');
    expect(await p.text('dashboard', '--sessions')).toBe('No browser is signed in.\n');
    for (const args of [
      ['look', '--sessions'],
      ['--print', '--sign-out', 'all'],
    ]) {
      expect((await p.run(['dashboard', ...args])).code).toBe(2);
    }
  });

  test.each([
    ['darwin', {}, ['open']],
    ['darwin', { SSH_CONNECTION: 'x' }, []],
    ['linux', {}, []],
    ['linux', { DISPLAY: ':0' }, ['xdg-open']],
    ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, ['xdg-open']],
    ['linux', { DISPLAY: ':10', SSH_TTY: 'x' }, []],
    ['linux', { WSL_DISTRO_NAME: 'Debian' }, ['wslview', 'xdg-open']],
  ] as const)('on %s with %o opens a browser with %o', (platform, env, openers) => {
    expect(openersFor(platform, env)).toEqual(openers);
  });
});

describeIf('tmux', 'lazy dashboard in a terminal', () => {
  test('opens the link without showing it, and prints it when told to or when that fails', async () => {
    const p = project();
    const visitor = visitorOf('http://lazy.example.test', await portOf(p));
    // Under its usual name the command would also ask the machine's resolver.
    p.configure({ server: { dashboard_url: visitor.origin } });
    const [bin, opened] = ['bin', 'opened'].map((name) => join(p.box.folder, name));
    for (const opener of ['xdg-open', 'open']) {
      writeFiles(bin, { [opener]: `#!/bin/sh\n[ ! -e '${opened}' ] && echo "$1" > '${opened}'\n` });
      chmodSync(join(bin, opener), 0o755);
    }
    const { enter, shows } = terminal(p, { DISPLAY: ':0' });
    await shows(/[$#]\s*$/);

    await enter('lazy dashboard --no-open', /ticket=[^]*signs one browser in/);
    expect(textOf(opened)).toBe('');
    expect(await enter('lazy dashboard', /Opened http/)).not.toContain('ticket');
    const link = textOf(opened).trim();
    expect((await visitor.follow(link)).status).toBe(303);
    await enter('lazy dashboard', /ticket=/);
  });
});
