import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, it } from 'vitest';
import { Logins } from '../../server/client/remote/logins';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { shellAgent } from '../support/shell-agent';
import { enableTeam, type TestMember } from '../support/team';
import { startTlsProxy, type TlsProxy } from '../support/tls-proxy';
import { commits } from './support/agent-steps';
import { CHECKOUT } from './support/checkout';
import { suiteWorkbench } from './support/suite-workbench';

const AGENT = `if [ -e cart.js ]; then
${commits('Note the rounding', { 'rounded.md': 'Rounded.\n' })}
else
${commits('Add the cart', { 'cart.js': 'sum(prices);\n', 'cart.test.js': 'new;\n' })}
fi`;
const APP = "require('node:http').createServer((_, out) => out.end('The shop')).listen(3000);";
const EMAIL = 'reviewer@example.com';

describeIf('vscode', "VS Code on a member's machine", () => {
  describeIf('engine', 'with real containers', () => {
    describeIf('nginx', 'behind a TLS proxy', () => {
      const undos: (() => void)[] = [];
      let proxy: TlsProxy;
      let admin: TestMember;
      let laptop: { folder: string; env: Record<string, string> };
      afterAll(async () => {
        for (const undo of undos) undo();
        await proxy?.stop();
      });

      const code = suiteWorkbench(async () => ({
        forwardsPorts: true,
        repository: { files: { 'cart.test.js': 'old;\n', 'app.js': APP } },
        env: { DOCKER_HOST: engine().host },
        config: {
          runner: { type: 'docker' },
          docker: { image: engine().image },
          agents: { script: shellAgent(AGENT) },
          serve: { services: { web: 3000 } },
          permissions: { protected: ['*.test.js'] },
        },
        settings: { 'comments.openView': 'never', 'diffEditor.codeLens': true },
        async editorEnv(project) {
          expect((await project.work('cart')).problem).toBeNull();
          proxy = await startTlsProxy(project);
          admin = await enableTeam(project, 'Admin', (undo) => undos.push(undo));
          const home = join(project.box.folder, 'laptop');
          const env = {
            HOME: home,
            LAZY_HOME: join(home, '.lazy'),
            DOCKER_HOST: `unix://${home}/no-engine.sock`,
            NODE_EXTRA_CA_CERTS: proxy.caFile,
          };
          laptop = { folder: join(home, 'shop'), env };
          mkdirSync(laptop.folder, { recursive: true });
          return env;
        },
        folder: () => laptop.folder,
      }));

      const tasksView = () => code.view('Tasks');
      const fileRow = (name: string) => code.row('Under Review', name);
      const copied = () => code.page.evaluate(() => navigator.clipboard.readText());
      const webview = () =>
        code.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
      const atServer = async () => await code.project.connect();

      async function invitation() {
        const params = { email: EMAIL, name: 'Reviewer' };
        return (await (await atServer()).call('lazy/team/invite', params)).invitation.url;
      }

      /** The palette's rows for a search that also finds a command that is always there. */
      async function offered(search: string, always: string) {
        await code.page.keyboard.press('F1');
        await code.quickInput.locator('.quick-input-box input').fill(`>lazy: ${search}`);
        await code.quickPickRow(always).waitFor();
        const rows = await code.quickInput.locator('.monaco-list-row').allInnerTexts();
        await code.page.keyboard.press('Escape');
        return rows.join('\n');
      }

      it('logs in from the welcome view of a folder that is no repository', async () => {
        await code.openSidebar();
        const offer = code.page.getByText('log in to it', { exact: true });
        await offer.waitFor();
        await code.screenshot('team-welcome');
        await offer.press('Enter');
        await code.answer('Log In to a Team', 'ftp://nowhere');
        await code.quickInput.getByText("neither a team's address nor an invitation").waitFor();
        await code.answer('Log In to a Team', await invitation());

        await code.notification(`Logged in to ${proxy.origin} as Reviewer (member)`).waitFor();
        await code.row('Tasks', 'Do cart').waitFor();
        expect(existsSync(join(laptop.env.LAZY_HOME, 'projects'))).toBe(false);
      });

      it("shows a diff, and sends a comment under the member's name", async () => {
        await code.clickFor(
          code.row('Tasks', 'Do cart'),
          code.view('Under Review').getByText('cart.js'),
        );
        await code.collapseView('Review Queue');
        await code.collapseView('Tasks');
        await code.clickFor(fileRow('cart.js'), code.diffLine('sum(prices)'));
        await code.startComment('sum(prices)');
        await code.page.keyboard.type('Round the total.');
        await code.button(code.thread('Round the total.'), 'Add Comment').click();

        await code.thread(/Reviewer.*Round the total/s).waitFor();
        expect(await code.project.lazy('threads', 'cart')).toMatchObject([
          { file: 'cart.js', messages: [{ actor: 'member', actorName: 'Reviewer' }] },
        ]);
        await code.screenshot('team-comment');
      });

      it("decides on a protected file by the daemon's own code lens", async () => {
        await code.clickFor(fileRow('cart.test.js'), code.diffLine('new;'));
        await code.page.locator('.codelens-decoration a', { hasText: 'Approve' }).first().click();
        await expect
          .poll(() => code.project.lazy('protected', 'cart'))
          .toMatchObject({ files: [{ decision: 'approved' }] });
        await code.page.locator('.codelens-decoration', { hasText: 'file, approved' }).waitFor();
      });

      it("keeps the member's own credential on the server", async () => {
        await code.palette('lazy: Store Credential');
        await code.pick('anthropic');
        await code.quickInput.getByText(`kept encrypted at ${proxy.origin}`).waitFor();
        await code.screenshot('team-credential');
        await code.answer('Store Credential: anthropic', 'sk-ant-api03-made-up');
        await code.notification('for your own turns in this team').waitFor();
        await code.palette('lazy: List Credentials');
        await code.quickPickRow("stored in the team's store").waitFor();
        await code.page.keyboard.press('Escape');
        expect((await admin.call('lazy/auth/list', {})).credentials).toEqual([]);
        expect(await code.project.lazy('auth', 'list')).toEqual([]);
        expect(existsSync(join(laptop.env.LAZY_HOME, 'credentials.json'))).toBe(false);
      });

      it('brings a service to this machine, until it is stopped', async () => {
        const app = code.project.background('shell', 'cart', '--', 'node', 'app.js');
        await code.clickAction(
          fileRow('listening on port 3000').filter({ hasNotText: 'nothing' }),
          'Copy Service URL',
        );
        await expect.poll(copied).toMatch(/^http:\/\/127\.0\.0\.1:\d+/);
        const url = await copied();
        const served = async () => (await fetch(url)).text();
        expect(await served()).toBe('The shop');
        await code.screenshot('team-service');

        await code.statusBarItem('1 forwarded').click();
        await code.pick('web of cart');
        // code-server stands in front of the port, and passes on why it cannot connect.
        await expect.poll(served).toContain('ECONNREFUSED');
        app.child.kill();
        await app.exited;
        await fileRow('nothing listening on port 3000').waitFor();
      });

      it('opens a shell on the server, and the dashboard', async () => {
        await code.palette('lazy: Open Shell');
        await code.pick('Do cart');
        const screen = code.page.locator('.terminal-wrapper.active .xterm-rows');
        await screen.filter({ hasText: '/workspace' }).click({ force: true });
        expect(await code.project.lazy('show', 'cart')).toMatchObject({
          heldBy: { name: 'Reviewer' },
        });
        await fileRow('held by Reviewer').waitFor();
        await code.page.keyboard.type('cat cart.js; exit 3\n');
        await screen.filter({ hasText: /sum\(prices\)[^]*exit code 3/ }).waitFor();

        await code.palette('lazy: Show Members');
        await webview().getByText(admin.email).first().waitFor();
        await code.screenshot('team-shell');
      });

      it('offers a member nothing of the server, and a viewer nothing that changes a task', async () => {
        await code.palette('View: Close All Editors');
        expect(await offered('Show', 'Show Members')).not.toContain('Show Daemon Log');
        expect(await offered('Open', 'Open Dashboard')).toContain('Open Builder');
        await (await atServer()).call('lazy/team/role', { member: EMAIL, role: 'viewer' });
        await expect.poll(() => offered('Open', 'Open Dashboard')).not.toContain('Open Builder');
      });

      it('comes back after the daemon has restarted', async () => {
        await code.project.lazy('daemon', 'restart');
        await code.project.lazy('create', '--code', 'later', '--goal', 'Made meanwhile');
        await code.expandView('Tasks');
        expect(await code.row('Tasks', 'Made meanwhile').innerText()).toContain('not started');
      });

      it('says that the member was removed, and notices a login made in a terminal', async () => {
        await (await atServer()).call('lazy/team/remove', { member: EMAIL });
        await code.button(tasksView(), 'Log In').waitFor();
        await code.button(code.notification('no longer accepts your login'), 'Log In').waitFor();
        await code.statusBarItem('signed out').waitFor();
        expect(await code.row('Tasks', 'Do cart').count()).toBe(0);
        await code.screenshot('team-removed');

        const login = [join(CHECKOUT, 'dist/cli.js'), 'login', await invitation()];
        const env = { ...code.project.box.env, ...laptop.env };
        await promisify(execFile)(process.execPath, login, { cwd: laptop.folder, env });
        await code.row('Tasks', 'Do cart').waitFor();
      });

      it('logs out', async () => {
        await code.palette('lazy: Log Out');
        await code.dialog.getByRole('button', { name: 'Log Out' }).click();
        await code.page.getByText('log in to it', { exact: true }).waitFor();
        expect(new Logins(laptop.env.LAZY_HOME, laptop.env).knows(proxy.origin)).toBe(false);
      });

      it('logs an admin in by a code, who invites someone and reads the audit log', async () => {
        await code.palette('lazy: Log In to a Team');
        await code.answer('Log In to a Team', proxy.origin);
        const prompt = await code.quickInput.getByText('Confirm the code').first().innerText();
        const browser = await code.page.context().browser()!.newPage({ ignoreHTTPSErrors: true });
        const client = await admin.connect();
        const path = /\/device\?code=[A-Z-]+/.exec(prompt)![0];
        await browser.goto((await client.call('lazy/dashboard/link', { path })).url);
        await browser.getByText(/VS Code on/).waitFor();
        await browser.getByRole('button', { name: 'Approve' }).click();
        await code.page.bringToFront();
        await code.notification('as Admin (admin)').waitFor();

        await code.palette('lazy: Invite a Member');
        await code.answer('Their email address', 'guest@example.com');
        await code.pick('Viewer');
        await expect.poll(copied).toContain(`${proxy.origin}/join#`);
        expect((await client.call('lazy/team/list', {})).members).toContainEqual(
          expect.objectContaining({ email: 'guest@example.com', role: 'viewer' }),
        );
        await code.palette('lazy: Show Audit Log');
        await webview().getByText('guest@example.com').first().waitFor();
        await code.screenshot('team-audit');
        await code.palette('View: Close All Editors');
        await code.page.locator('iframe.webview').waitFor({ state: 'detached' });
        await code.palette('lazy: Show Project Settings');
        await webview().getByText('Review gate').first().waitFor();
      });

      it('sends feedback from a draft and accepts, both in the name of who is logged in', async () => {
        await code.palette('View: Close All Editors');
        await code.clickFor(code.row('Tasks', 'Do cart'), fileRow('cart.js'));
        const header = code.view('Under Review').locator('.pane-header');
        await code.clickAction(header, 'Unblock');
        await code.page
          .locator('.editor-instance .monaco-editor.focused[data-uri^="lazy-draft:"]')
          .waitFor();
        await code.page.keyboard.type('Say that it is rounded.');
        await code.page.keyboard.press('ControlOrMeta+Enter');
        await fileRow('rounded.md').waitFor();
        await code.project.lazy('wait', 'cart');
        await code.clickFor(fileRow('Look at the new commits'), fileRow('Ready to accept'));

        await code.clickAction(header, 'Accept');
        await code.quickInput.getByText(/^Accept \S+ at [0-9a-f]{7} into main$/).waitFor();
        await code.pick('Accept');
        await code.notification(/Accepted \S+ [0-9a-f]{7} on main/).waitFor();
        expect(code.project.git('log', '-1', '--format=%B', 'main')).toContain(admin.email);
        const { items } = await (await atServer()).call('lazy/turns/list', { task: 'cart' });
        const prompt = items.findLast(({ role }) => role === 'human');
        expect(prompt).toMatchObject({ actor: 'member', actorName: 'Admin' });
        expect(prompt!.content).toContain('Say that it is rounded.');
      });
    });
  });
});
