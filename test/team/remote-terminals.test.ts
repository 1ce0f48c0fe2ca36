import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { memberMachine } from '../support/member-machine';
import { describeIf } from '../support/requirements';
import { suiteProject } from '../support/suite-project';
import { terminal } from '../support/terminal';
import { startTlsProxy, type TlsProxy } from '../support/tls-proxy';

const SERVER = `require('http').createServer((_, answer) => answer.end('from the task')).listen(3000, () => console.log('listening'))`;

describeIf('nginx', 'through a TLS proxy', () =>
  describeIf('engine', "a member's CLI reaches a task's containers", () => {
    const p = suiteProject({
      runner: 'docker',
      config: { runner: { network: 'none' }, member_terminals: { linger: 3600 } },
    });
    let proxy: TlsProxy;
    beforeAll(async () => {
      proxy = await startTlsProxy(p);
      await p.work('t');
      await p.lazy('team', 'enable');
    });
    afterAll(() => proxy.stop());

    async function loggedIn(email: string) {
      const m = memberMachine({ NODE_EXTRA_CA_CERTS: proxy.caFile });
      await m.lazy('login', (await p.lazy('team', 'invite', email)).invitation.url);
      return m;
    }

    test("lazy forward brings a port of the agent's container to this machine", async () => {
      const m = await loggedIn('visitor@example.com');
      const serving = p.background('shell', 't', '--', 'node', '-e', SERVER);
      await expect.poll(() => serving.output.stdout).toContain('listening');
      const forwarding = m.background('forward', 't', '0:3000');
      await expect.poll(() => forwarding.output.stdout).toContain('\n');
      const answer = await fetch(`http://${forwarding.output.stdout.trim()}`);
      expect(await answer.text()).toBe('from the task');
      serving.child.kill();
      const server = await p.connect();
      await expect
        .poll(() => server.call('lazy/terminals/list', { task: 't' }))
        .toMatchObject({ terminals: [] });
    });

    test('lazy shell passes bytes and exit codes, and lazy commit records its edits', async () => {
      const m = await loggedIn('piper@example.com');
      const input = randomBytes(1_000_000).toString('base64');
      const script = 'tee sent; echo done >&2; exit 3';
      const ran = await m.run(['shell', 't', '--', 'sh', '-c', script], { input });
      expect([ran.code, ran.stdout === input]).toEqual([3, true]);
      expect(ran.stderr).toContain('done');
      await m.lazy('stop', 't');
      await m.lazy('commit', 't', 'sent', '-m', 'Add what was sent');
      expect(p.git('cat-file', '-s', 'lazy/t:sent')).toBe(String(input.length));
    });

    describeIf('tmux', 'in a real terminal', () => {
      test('lazy shell is interactive, until its member is removed', async () => {
        const m = await loggedIn('typist@example.com');
        const screen = terminal(m, {}, { columns: 123, rows: 45 });
        screen.type('lazy shell t; echo "ended $?"');
        await screen.shows(/\/workspace.*[$#] *$/m);
        screen.type('stty size; cat c');
        await screen.shows(/45 123\nturn 1/);
        await p.lazy('team', 'remove', 'typist@example.com');
        await screen.shows(/no longer accepts your login[^]*ended 1/);
        await expect.poll(async () => (await p.lazy('show', 't')).heldBy).toBeUndefined();
      });
    });
  }),
);
