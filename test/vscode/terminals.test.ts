import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { SERVICES_PLACE } from '../../shared/terminal';
import { engine } from '../support/engine';
import { engineGate } from '../support/engine-gate';
import { FIND_STRAGGLERS, FULL_SCREEN, PASTE, PASTED, STRAGGLERS } from '../support/full-screen';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { say, scriptedModel } from '../support/scripted-model';
import { shellAgent } from '../support/shell-agent';
import { calls, commits } from './support/agent-steps';
import { suiteWorkbench } from './support/suite-workbench';

const STEPS = [
  '1. Run the checks:\n\n   ```console\n   $ cat c\n   a line of output\n   $ exit 3\n   ```',
  '2. Look at the settings.\n\n   ```json\n   {"port": 3000}\n   ```',
  `3. Count.\n\n   \`\`\`sh\n${'   echo counting\n'.repeat(20)}   echo counted $((20+1))\n   \`\`\``,
].join('\n\n');

const AGENT = [
  commits('Add the app', { c: 'the cart works\n' }),
  calls('lazy_report', { sections: [{ kind: 'how_to_verify', body: STEPS }] }),
].join('\n');

const APP = `require('node:http')
  .createServer((_, response) => response.end('The app of ' + process.env.LAZY_TASK))
  .listen(3000, '127.0.0.1');`;

describeIf('vscode', 'terminals and services in the workbench', () => {
  describeIf('engine', 'with a real container', () => {
    let gate: Awaited<ReturnType<typeof engineGate>>;
    afterAll(() => gate?.stop());
    const code = suiteWorkbench(async () => ({
      forwardsPorts: true,
      repository: { files: { 'screen.js': FULL_SCREEN, 'app.js': APP } },
      env: {
        DOCKER_HOST: (gate = await engineGate(engine().host)).host,
        ANTHROPIC_API_KEY: 'sk-ant-api03-made-up',
      },
      config: {
        runner: { type: 'docker' },
        docker: { image: engine().image },
        agents: { script: shellAgent(AGENT) },
        serve: { services: { web: 3000, api: 4000 } },
      },
      async prepare({ project }) {
        expect((await project.work('cart')).problem).toBeNull();
        await project.lazy('create', '--code', 'later', '--goal', 'Not started');
        // That takes the container down.
        await project.lazy('daemon', 'restart');
      },
    }));
    const screen = () => code.page.locator('.terminal-wrapper.active .xterm-rows');
    const shows = (text: string | RegExp) => screen().filter({ hasText: text }).waitFor();
    const press = (key: string) => code.page.keyboard.press(key);
    const answer = (name: string) => code.dialog.getByRole('button', { name, exact: true }).click();
    const stragglers = () => code.project.text('shell', 'cart', '--', ...FIND_STRAGGLERS);
    const copied = () => code.page.evaluate(() => navigator.clipboard.readText());
    const review = (text: string | RegExp) => code.row('Under Review', text);

    async function terminals() {
      const client = await code.project.connect();
      return (await client.call('lazy/terminals/list', { task: 'cart' })).terminals;
    }

    async function paste(text: string) {
      await code.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      await press('Control+Shift+V');
    }

    async function type(command: string) {
      await screen().click({ force: true });
      await code.page.keyboard.type(`${command}\n`);
    }

    /** Waits for this very tab to go, since VS Code may fill an empty panel with a shell of its own. */
    async function closedBy(act: () => Promise<unknown>) {
      const tab = await screen().elementHandle();
      await act();
      await tab!.waitForElementState('hidden');
    }

    const closeTab = () =>
      closedBy(() => code.palette('Terminal: Kill the Active Terminal Instance'));

    it('shows a refused start with its remedy, and calls off a start whose tab is closed', async () => {
      await code.openSidebar();
      code.project.configure({ docker: { idle_timeout: 'soon' } });
      await code.palette('lazy: Open Shell');
      await code.pick('Do cart');
      await shows(/idle_timeout.*Enter tries again/);
      await code.notification('idle_timeout').waitFor();
      await code.screenshot('terminal-refused');
      await code.palette('Notifications: Clear All Notifications');

      code.project.configure({ docker: { idle_timeout: 600 } });
      const start = gate.shutAt(/^POST \S*\/containers\/\w+\/start/);
      await type('');
      await start.reached;
      await shows('Starting the container');
      await closeTab();
      start.open();
      expect(await stragglers()).toBe('');
      await expect.poll(terminals).toEqual([]);
    });

    it('runs a full-screen program, with a resize, a paste of 100 KB and Ctrl-C', async () => {
      await code.contextMenu(code.row('Review Queue', 'Do cart'), 'Open Shell');
      await shows('/workspace');
      await type('node screen.js');
      const size = async () => {
        const [, columns, rows] = /size (\d+)x(\d+)/.exec((await screen().textContent())!) ?? [];
        return { columns: Number(columns), rows: Number(rows) };
      };
      const rowsDrawn = () => screen().locator('> div').count();
      await shows(/^size \d+x\d+/);
      const before = await size();
      expect(before.rows).toBe(await rowsDrawn());

      await code.page.setViewportSize({ width: 1200, height: 900 });
      await expect.poll(async () => (await size()).columns).toBeLessThan(before.columns);
      await code.page.setViewportSize({ width: 1500, height: 900 });
      await code.palette('View: Toggle Maximized Panel');
      await expect.poll(async () => (await size()).rows).toBeGreaterThan(before.rows);
      await expect.poll(async () => (await size()).rows - (await rowsDrawn())).toBe(0);
      await code.palette('View: Toggle Maximized Panel');
      await screen().click({ force: true });

      await paste(PASTE);
      await shows(PASTED);
      await press('Control+C');
      await shows(/node screen\.js.*interrupted/);
    });

    it('joins a character that comes in two pieces, and outlasts a flood', async () => {
      await type(String.raw`clear; printf 'half \342\202'; read -s; printf '\254 whole\n'`);
      await shows(/^half/);
      await press('Enter');
      await shows('half € whole');

      await type('seq 1000000000');
      await shows(/(\d{6}\s*){5}/);
      await press('Control+C');
      await type('clear; echo calm $((40+2))');
      await shows('calm 42');
      expect(await screen().textContent()).toMatch(/^calm 42/);
    });

    it('leaves no process behind when its tab is closed', async () => {
      await type(STRAGGLERS);
      await shows('left 3');
      await expect.poll(stragglers).toMatch(/(sleep 700[^]*){3}/);
      await closeTab();
      await expect.poll(stragglers).toBe('');
    });

    it('has a profile that asks for the task, and keeps a bad exit code on screen', async () => {
      const profile = async () => {
        await code.palette('Create New Terminal (With Profile)');
        await code.pick('lazy: Task Shell');
        await code.quickPickRow('Do cart').waitFor();
      };
      await profile();
      expect(await code.quickPickRow('Not started').count()).toBe(0);
      await press('Escape');

      await profile();
      await code.pick('Do cart');
      await shows('/workspace');
      expect(await code.page.locator('.notification-list-item').allTextContents()).toEqual([]);
      await type('echo in $LAZY_TASK; exit 7');
      await shows(/in cart.*ended with exit code 7/);
      await code.screenshot('terminal-exit');
      await press('Enter');
      await shows(/closes this tab.*\/workspace/);
      await closedBy(() => type('exit'));
    });

    it("shows a step's commands, runs them, and prints their exit status", async () => {
      await code.collapseView('Tasks');
      await code.clickFor(code.row('Review Queue', 'Do cart'), review('How to verify'));
      await code.collapseView('Review Queue');
      await code.clickAction(review('Do cart'), 'Open Shell');
      await shows('/workspace');
      await closeTab();

      await code.clickFor(review('How to verify'), review('cat c'));
      expect(await review('"port"').count()).toBe(0);
      await code.clickAction(review('cat c'), 'Copy Commands');
      await expect.poll(copied).toBe('cat c\nexit 3');
      await code.clickAction(review('cat c'), 'Run Verification Step');
      expect(await code.dialog.locator('.dialog-message-detail').innerText()).toBe('cat c\nexit 3');
      expect(await terminals()).toEqual([]);
      await code.screenshot('terminal-step-question');
      await answer('Run');
      await shows(/the cart works.*\[lazy\] exit status: 3/);
      await review('Run the checks').getByRole('checkbox').click();
      await review('1/3 verified').waitFor();
      await code.screenshotThemes('terminal-step');

      const [first] = await terminals();
      await code.clickAction(review('cat c'), 'Run Verification Step');
      await answer('Run Again');
      await expect
        .poll(terminals)
        .toEqual([expect.objectContaining({ id: expect.not.stringMatching(first.id) })]);
      await shows('[lazy] exit status: 3');
      await closeTab();
    });

    it('shows commands that are too long for a dialog in an editor', async () => {
      await code.palette('lazy: Run Verification Step');
      await code.pick('Do cart');
      await code.pick('Verify 2');
      await code.page.locator('.view-line', { hasText: 'echo counted' }).waitFor();
      await code.button(code.notification('are in the editor'), 'Run').click();
      await shows(/counted 21.*exit status: 0/);
      expect(await terminals()).toMatchObject([{ title: 'Verify 2' }]);
      await closeTab();
      await code.palette('View: Close All Editors');
    });

    it('stays when the daemon stops, and opens a new shell once it is back', async () => {
      await code.palette('lazy: Open Shell');
      await code.pick('Do cart');
      await shows('/workspace');
      await code.project.lazy('daemon', 'restart');
      await shows('Enter opens a new one');
      await review('How to verify').waitFor();
      await code.screenshot('terminal-lost');
      await type('');
      await shows(/closes this tab.*\/workspace/);
      expect(await terminals()).toHaveLength(1);
      await closeTab();
    });

    it('starts the container and the services, and opens one through a forwarded port', async () => {
      await code.project.lazy('daemon', 'restart');
      await code.clickFor(review('Start Container'), review('nothing listening on port 3000'));
      await code.clickFor(review('Start Services'), code.quickInput.getByPlaceholder('npm run'));
      await code.answer('Start Services Command', 'node app.js');
      await review('1/2 listening').waitFor();
      await review(/Start Services\s*node app\.js/).waitFor();
      await review('nothing listening on port 4000').waitFor();
      expect(await terminals()).toMatchObject([{ place: SERVICES_PLACE }]);
      await code.screenshotThemes('terminal-services');

      const opened = code.page.context().waitForEvent('page');
      await review('listening on port 3000').click();
      const app = await opened;
      await app.getByText('The app of cart').waitFor();
      await app.close();
      await code.clickAction(review('listening on port 3000'), 'Copy Service URL');
      await expect.poll(copied).toBe(app.url());

      await closeTab();
      await review('nothing listening on port 3000').waitFor();
    });

    it("takes a step's Run from the dashboard", async () => {
      await code.palette('lazy: Open Task in Dashboard');
      await code.pick('Do cart');
      const webview = code.page
        .locator('iframe.webview')
        .contentFrame()
        .frameLocator('#active-frame');
      await webview.locator('[data-tab=verify]').click();
      const run = webview.locator('#step-3').getByRole('button', { name: 'Run in shell' });
      await run.click();
      await shows(/counted 21.*exit status: 0/);
      await code.screenshot('terminal-dashboard');
      await run.click();
      await answer('Show Terminal');
      expect(await terminals()).toMatchObject([{ title: 'Verify 2' }]);
      await closeTab();
      await code.palette('View: Close All Editors');
    });

    describeIf('claude', 'and the real Claude Code', () => {
      /** Claude Code takes an Enter that comes with the words for part of a paste. */
      async function send(words: string) {
        await screen().click({ force: true });
        await code.page.keyboard.type(words);
        await shows(words);
        await press('Enter');
      }

      it('pairs and chats, and says which turn each became', { timeout: 300_000 }, async () => {
        const model = await scriptedModel([say('Nothing to do.')]);
        code.project.configure({
          agents: { 'claude-code': { endpoint: model.url } },
          runner: { network: 'none' },
        });
        const task = await code.project.work('talk', '--agent', 'claude-code');
        const sessions = code.project.homeFile(task, '.claude/projects/-workspace');
        const transcripts = () =>
          readdirSync(sessions)
            .filter((name) => name.endsWith('.jsonl'))
            .map((name) => textOf(join(sessions, name)))
            .join();

        await code.palette('lazy: Pair with Agent');
        await code.quickPickRow('Do talk').waitFor();
        // Its agent is a script, which has no interactive mode.
        expect(await code.quickPickRow('Do cart').count()).toBe(0);
        await code.pick('Do talk');
        await shows('bypass permissions on');
        model.push(say('Gladly.'));
        await send('Shall we');
        await shows('Gladly.');
        await code.screenshot('terminal-pair');
        // Claude Code writes its transcript a moment after its screen.
        await expect.poll(transcripts).toContain('Gladly.');
        await closeTab();
        await code.notification('The pairing on talk is recorded as turn 2.').waitFor();

        await code.palette('lazy: Chat with Agent');
        await code.pick('Do talk');
        await shows('bypass permissions on');
        model.push(say('Because.'));
        await send('Why so');
        await shows('Because.');
        await closedBy(() => send('/exit'));
        await code.notification('The chat with talk is recorded as turn 3.').waitFor();
        await code.palette('Notifications: Clear All Notifications');
      });

      it('opens the builder after its posture, and resumes it', { timeout: 300_000 }, async () => {
        const model = await scriptedModel([say('Let us plan.')]);
        code.project.configure({
          agents: { 'claude-code': { endpoint: model.url } },
          runner: { network: 'none' },
        });
        await code.palette('lazy: Open Builder');
        expect(await code.dialog.textContent()).toContain('read-only copy');
        await code.screenshot('builder-posture');
        await answer('Start Autonomously');
        await shows('bypass permissions on');
        await send('What next');
        await shows('Let us plan.');
        await code.screenshot('builder');

        await code.palette('lazy: Update Agent CLIs');
        await code.notification('docker.image names the image').waitFor();
        await code.palette('lazy: Upgrade Daemon and Image');
        expect(await code.dialog.textContent()).toContain('an unsent message is lost');
        await code.screenshot('upgrade');
        await answer('Upgrade');
        await code.notification('is on lazy').waitFor();
        await code.palette('Notifications: Clear All Notifications');
        const work = () => code.project.lazy('rpc', 'lazy/daemon/work');
        await expect.poll(work).toMatchObject({ builders: 1 });
        await shows(/Let us plan\.[^]*bypass permissions on/);
        await code.screenshot('builder-upgraded');
        await closedBy(() => send('/exit'));
        await code.notification("The builder's conversation is kept").waitFor();
        await code.palette('Notifications: Clear All Notifications');

        await code.palette('lazy: Resume Builder');
        await code.pick('What next');
        await answer('Start Autonomously');
        await shows('Let us plan.');
        await closeTab();
        await code.notification("The builder's conversation is kept").waitFor();
        await code.palette('Notifications: Clear All Notifications');
      });
    });

    it('offers a plain terminal in the worktree with the host runner', async () => {
      code.project.configure({ runner: { type: 'host' } });
      await code.palette('lazy: Open Shell');
      await code.pick('Do cart');
      expect(await code.dialog.textContent()).toContain('not sandboxed');
      await answer('Open Terminal');
      await code.page.locator('.part.panel').getByText('Not sandboxed').first().waitFor();
      await shows(/\S/);
      await type('cat c; echo "in $LAZY_TASK"');
      await shows(/the cart works\s*in cart/);
      await code.screenshot('terminal-host');
    });
  });
});
