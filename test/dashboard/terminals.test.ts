import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { engine } from '../support/engine';
import { FIND_STRAGGLERS, FULL_SCREEN, PASTE, PASTED, STRAGGLERS } from '../support/full-screen';
import { describeIf } from '../support/requirements';
import { shellAgent } from '../support/shell-agent';
import { calls, commits } from '../vscode/support/agent-steps';
import { button, card, dialog, gone, link, sees, tab } from './support/locators';
import { WIDE } from './support/start-dashboard';
import { suiteDashboard } from './support/suite-dashboard';
import { enter, panel, shows, textOf } from './support/terminal';

const fence = (language: string, code: string) =>
  ['', `\`\`\`${language}`, ...code.split('\n'), '```', ''].join('\n   ');
const STEPS = [
  `1. Count the runs.\n${fence('console', '$ echo run >> /tmp/runs\nignored output\n$ echo "runs: $(grep -c . /tmp/runs)"')}`,
  `2. Read the setting, and see the check fail.\n${fence('json', '{ "a": 1 }')}${fence('sh', 'test -e /tmp/runs && exit 3')}`,
].join('\n');
const AGENT = [
  `if [ $turn = 1 ]; then\n${commits('Add a screen', { 'screen.js': FULL_SCREEN })}\nfi`,
  calls('lazy_report', { sections: [{ kind: 'how_to_verify', body: STEPS }] }),
  String.raw`printf 'Plain \033[31mwords\033[2J\033]52;c;aGk=\007 only.\n'; seq 40; echo Done $turn.`,
].join('\n');

describeIf('vscode', 'terminals in the browser', () => {
  describeIf('engine', "in a task's container", () => {
    const dashboard = suiteDashboard({
      env: { DOCKER_HOST: engine().host },
      config: {
        runner: { type: 'docker' },
        docker: { image: engine().image },
        agents: { script: shellAgent(AGENT) },
      },
      async prepare(project) {
        await project.work('t');
      },
    });
    const inContainer = (...command: string[]) =>
      dashboard.project.text('shell', 't', '--', ...command);
    const clipboard = (page: Page) => page.evaluate('navigator.clipboard.readText()');
    const setClipboard = (page: Page, text: string) =>
      page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    const index = (page: Page) => page.getByRole('list', { name: 'Terminals' });

    function closeAllAfterwards() {
      onTestFinished(async () => {
        const client = await dashboard.project.connect();
        for (const { id } of (await client.call('lazy/terminals/list', { task: 't' })).terminals)
          await client.call('lazy/terminals/close', { terminal: id });
      });
    }

    async function newShell() {
      closeAllAfterwards();
      await dashboard.open('/tasks/t/shell');
      await button(dashboard.page, 'New').click();
      const shell = panel(dashboard.page, 'Shell');
      await shows(shell, /[#$]\s*$/);
      return shell;
    }

    /** Waits until the full-screen program has drawn the rows that are on the page. */
    async function drawnSize(shell: Locator, other = '') {
      let size = '';
      await expect
        .poll(async () => {
          const [drawn = '', rows] = /size \d+x(\d+)/.exec(await textOf(shell)) ?? [];
          size = drawn;
          return (
            size !== other && Number(rows) === (await shell.locator('.xterm-rows > *').count())
          );
        })
        .toBe(true);
      return size;
    }

    it('runs a full-screen program, resizes it, pastes 100 KB, interrupts it, and leaves no process', async () => {
      const { page } = dashboard;
      const shell = await newShell();
      await enter(page, 'node screen.js');
      const first = await drawnSize(shell);
      await button(shell, 'Maximise').click();
      const maximised = await drawnSize(shell, first);
      await dashboard.audit('shell-maximised');
      await page.setViewportSize({ width: 900, height: 600 });
      await drawnSize(shell, maximised);
      await page.setViewportSize(WIDE);
      await button(shell, 'Restore').click();
      await shows(shell, first);

      await setClipboard(page, PASTE);
      await page.keyboard.press('Control+Shift+V');
      await shows(shell, PASTED);
      await page.keyboard.press('Control+C');
      await shows(shell, /node screen\.js[^]*interrupted/);

      await enter(page, STRAGGLERS);
      await shows(shell, 'left 3');
      expect(await inContainer(...FIND_STRAGGLERS)).toContain('sleep 7001');
      await button(shell, 'Close Shell').click();
      await sees(page, 'No terminal is open');
      expect(await inContainer(...FIND_STRAGGLERS)).toBe('');
    });

    it('keeps its scrollback through another page, a lost connection and a reload, and answers a question once', async () => {
      const { page } = dashboard;
      await page.addInitScript(
        'window.WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this; } }',
      );
      const shell = await newShell();
      await enter(
        page,
        String.raw`echo first-$((1+1)); seq 60; printf '\033[6n'; read -rsd R; echo answered-$?; cat -v`,
      );
      await shows(shell, 'answered-0');

      await link(page, /^Tasks/).click();
      await gone(shell);
      await page.goBack();
      await shows(shell, 'answered-0');

      await page.evaluate(
        `new Promise((resolve) => { socket.addEventListener('close', resolve); window.old = socket; socket.close(); })`,
      );
      await expect.poll(() => page.evaluate('socket !== old && socket.readyState')).toBe(1);
      await sees(shell, /^Connected$/);
      await shell.locator('.xterm').click();
      await enter(page, 'again');
      await shows(shell, /60\s+answered-0\s+again\s+again\s*$/);

      await page.reload();
      await sees(shell, /^Connected$/);
      await shows(shell, 'again');
      await shell.locator('.xterm').click();
      await enter(page, 'reloaded');
      await shows(shell, /again\s+again\s+reloaded\s+reloaded\s*$/);
      for (let pages = 0; pages < 4; pages++) await page.keyboard.press('Shift+PageUp');
      await shows(shell, 'first-2');
    });

    it("takes the page's keys, copies a selection, and can be left by keyboard", async () => {
      const { page } = dashboard;
      const shell = await newShell();
      await enter(page, 'clear; echo pick$((2*2))me; stty -icanon; cat -v');
      await shows(shell, 'pick4me');
      for (const key of ['1', '?', 'Control+K']) await page.keyboard.press(key);
      await shows(shell, /\^K/);
      expect(await dialog(page).count()).toBe(0);

      for (const keys of ['Control+Shift+C', 'Control+C']) {
        await setClipboard(page, '');
        await shell.locator('.xterm-screen').dblclick({ position: { x: 12, y: 8 } });
        await page.keyboard.press(keys);
        await expect.poll(() => clipboard(page)).toBe('pick4me');
      }
      await page.keyboard.press('z');
      await shows(shell, 'zz');
      expect(await textOf(shell)).not.toContain('^C');

      await page.keyboard.press('Control+Shift+X');
      await page.keyboard.press('Enter');
      await page.keyboard.press('y');
      await shows(shell, 'zzyy');
      await page.keyboard.press('Control+Shift+X');
      await page.keyboard.press('1');
      await page.waitForURL(/summary$/);
      await page.keyboard.press('8');
      await shows(shell, 'zzyy');
    });

    it('shows colours under the policy, and lets output neither write the clipboard nor link to a script', async () => {
      const { page, origin } = dashboard;
      const shell = await newShell();
      const osc8 = (url: string, words: string) => String.raw`\e]8;;${url}\a${words}\e]8;;\a\n`;
      await setClipboard(page, 'mine');
      await enter(
        page,
        String.raw`clear; printf '${osc8('javascript:alert(1)', 'script')}${osc8(`${origin}/inbox`, 'marked')}${origin}/raised.\n\e]52;c;aGk=\a\e[31mred\e[38;2;0;0;200m\e[48;2;255;255;200mtrue\e[0m ok-%s\n' 1; ls --color /`,
      );
      await shows(shell, 'ok-1');
      const colourOf = (text: string) =>
        page.evaluate(
          `getComputedStyle([...document.querySelectorAll('.xterm-rows span')].find((each) => each.textContent === '${text}')).color`,
        );
      expect(await colourOf('true')).toBe('rgb(0, 0, 200)');
      expect(await colourOf('red')).toBe('rgb(184, 31, 45)');
      await page.emulateMedia({ colorScheme: 'dark' });
      await expect.poll(() => colourOf('red')).toBe('rgb(244, 123, 128)');
      expect(await clipboard(page)).toBe('mine');

      const opened: string[] = [];
      page.context().on('page', (popup) => {
        void popup
          .waitForURL(/^http/)
          .then(() => popup.close().then(() => opened.push(popup.url())));
      });
      const screen = shell.locator('.xterm-screen');
      const rowHeight = (await shell.locator('.xterm-rows > *').first().boundingBox())!.height;
      const at = (row: number) => ({ position: { x: 12, y: (row + 0.5) * rowHeight } });
      const title = () => shell.locator('.xterm').getAttribute('title');
      for (const [row, url] of [
        [1, `${origin}/inbox`],
        [2, `${origin}/raised`],
      ] as const) {
        await screen.hover(at(row));
        await expect.poll(title).toBe(`Ctrl/⌘ click opens ${url}`);
        await screen.click({ ...at(row), modifiers: ['Control'] });
        await expect.poll(() => opened.at(-1)).toBe(url);
      }
      page.context().removeAllListeners('page');
      await screen.hover(at(0));
      await expect.poll(title).toBeNull();
      await dashboard.audit('shell');
    });

    it('shares a terminal between two tabs: the one in use sizes it and answers for it', async () => {
      const { page } = dashboard;
      const shell = await newShell();
      const second = await dashboard.openTab('/tasks/t/shell');
      onTestFinished(() => second.close());
      await second.setViewportSize({ width: 800, height: 700 });
      const mirror = panel(second, 'Shell');
      await sees(mirror, /^Connected$/);
      await mirror.locator('.xterm').click();
      await enter(second, 'node screen.js');
      const small = await drawnSize(mirror);
      expect(await drawnSize(shell)).toBe(small);
      await shell.locator('.xterm').click();
      await page.keyboard.press('x');
      const large = await drawnSize(shell, small);
      expect(await drawnSize(mirror, small)).toBe(large);

      await page.keyboard.press('Control+C');
      await shows(shell, 'interrupted');
      await enter(page, String.raw`clear; printf '\033[6n'; read -rsd R; echo once-$?; cat -v`);
      await shows(mirror, 'once-0');
      await enter(second, 'end');
      await shows(shell, /^once-0\s+end\s+end\s*$/);
      await button(shell, 'Close Shell').click();
      await sees(mirror, 'Ended with exit status');
    });

    it('is not held up by a hidden tab whose timers have stopped, which catches up later', async () => {
      const { page } = dashboard;
      const shell = await newShell();
      const hidden = await dashboard.openTab('/tasks/t/shell');
      onTestFinished(() => hidden.close());
      await shows(panel(hidden, 'Shell'), /[#$]\s*$/);
      await hidden.evaluate(`{
        const [running, held] = [setTimeout, []];
        Object.defineProperty(document, 'hidden', { value: true, configurable: true });
        window.setTimeout = (...timer) => held.push(timer);
        window.reveal = () => {
          delete document.hidden;
          window.setTimeout = running;
          for (const timer of held) setTimeout(...timer);
        };
        undefined;
      }`);
      await enter(page, 'head -c 5000000 /dev/zero; echo through-$((9+9))');
      await shows(shell, 'through-18');
      await hidden.evaluate('reveal()');
      await shows(panel(hidden, 'Shell'), 'through-18');
    });

    it('takes typing elsewhere on the page while a terminal prints without end', async () => {
      const { page } = dashboard;
      const shell = await newShell();
      await enter(page, 'yes flood; echo stopped-$?');
      await shows(shell, /flood\s+flood/);
      await button(page, 'Search').click();
      const search = page.getByRole('combobox', { name: 'Search' });
      await search.pressSequentially('typed meanwhile');
      expect(await search.inputValue()).toBe('typed meanwhile');
      await page.keyboard.press('Escape');

      await button(page, 'New').click();
      await enter(page, 'echo calm-$((3+4)); exit 5');
      await shows(panel(page, 'Shell 2'), 'calm-7');
      await sees(panel(page, 'Shell 2'), 'Ended with exit status 5');

      await page.reload();
      await button(index(page), 'Go to Shell').click();
      await shows(shell, /flood\s+flood/);
      await page.keyboard.press('Control+C');
      await enter(page, 'echo over-$((4+4))');
      await shows(shell, 'over-8');
    });

    it('runs a block of a step under that step, only on a click, and says how it ended', async () => {
      const { page } = dashboard;
      closeAllAfterwards();
      await dashboard.open('/tasks/t/verify');
      await sees(page, 'lazy shell t');
      const [first, second] = [card(page, 'Step 1'), card(page, 'Step 2')];
      await button(first, 'Copy').click();
      const copied = (await clipboard(page)) as string;
      expect(copied).toBe('echo run >> /tmp/runs\necho "runs: $(grep -c . /tmp/runs)"');
      expect(await button(page, 'Run in shell').count()).toBe(2);

      await button(first, 'Run in shell').click();
      await shows(panel(first, 'Verify 1'), /runs: 1\s+\[lazy\] exit status: 0/);
      expect(await textOf(first)).toContain(copied.replace(/^/gm, '$ '));
      await button(second, 'Run in shell').click();
      await shows(panel(second, 'Verify 2'), '[lazy] exit status: 3');

      await page.reload();
      await shows(panel(first, 'Verify 1'), 'runs: 1');
      await button(first, 'Re-run Verify 1').dblclick();
      await shows(panel(first, 'Verify 1'), /runs: 2\s+\[lazy\] exit status: 0/);
      await dashboard.audit('verify-run');

      await second.getByLabel('Verified').check();
      await tab(page, 'shell').click();
      await sees(index(page), 'Verification step 2');
      expect(await index(page).getByRole('listitem').count()).toBe(2);
      expect(await page.locator('.xterm').count()).toBe(0);
      await button(index(page), 'Go to Verify 2').click();
      await shows(panel(second, 'Verify 2'), '[lazy] exit status: 3');
      await enter(page, 'echo still-$((5+5))');
      await shows(panel(second, 'Verify 2'), 'still-10');
    });

    it("fetches xterm only for Watch, which drops the agent's control sequences and can be dragged taller", async () => {
      const { page } = dashboard;
      const hasXterm = () => page.evaluate(`customElements.get('adopted-style') !== undefined`);
      await dashboard.open('/tasks/t/verify');
      await sees(page, 'Run in shell');
      expect(await hasXterm()).toBe(false);
      await button(page, 'Watch').click();
      const watch = panel(page, 'Live output');
      await watch.locator('.xterm').waitFor();
      expect(await hasXterm()).toBe(true);
      await dashboard.project.lazy('unblock', 't', '-m', 'Again.');
      await shows(watch, 'Done 2.');
      await dashboard.project.settled('t');
      await sees(watch, 'The agent is not running');
      await watch.locator('.xterm').click();
      await page.keyboard.press('Home');
      await shows(watch, 'Plain words only.');

      const rows = () => watch.locator('.xterm-rows > *').count();
      const before = await rows();
      const edge = (await watch.getByRole('separator').boundingBox())!;
      await page.mouse.move(edge.x + 200, edge.y + 6);
      await page.mouse.down();
      await page.mouse.move(edge.x + 200, edge.y + 206);
      await page.mouse.up();
      await expect.poll(rows).toBeGreaterThan(before + 8);
    });

    it('says that its daemon has gone, shows why a container does not start, and starts it once that is mended', async () => {
      const { page, project } = dashboard;
      const shell = await newShell();
      await enter(page, 'echo before-$((6+6))');
      await shows(shell, 'before-12');
      writeFileSync(
        join(project.root, 'Broken.dockerfile'),
        `FROM ${engine().image}\nRUN exit 9\n`,
      );
      project.configure({ docker: { image: undefined, dockerfile: 'Broken.dockerfile' } });
      await project.lazy('daemon', 'restart');
      await button(shell, 'New shell here').waitFor();
      await shows(shell, 'before-12');
      await gone(page.locator('.connection-banner'));

      await button(shell, 'New shell here').click();
      await button(shell, 'Start container').waitFor();
      await shell.getByRole('alert').waitFor();
      await dashboard.audit('shell-failed');
      project.configure({ docker: { image: engine().image, dockerfile: undefined } });
      await button(shell, 'Start container').click();
      await enter(page, 'echo ahead-$((7+7))');
      await shows(shell, 'ahead-14');
    });

    it('has no Shell tab and no Run where the runner has no container', async () => {
      const { page, project } = dashboard;
      await dashboard.open('/tasks/t/verify');
      await tab(page, 'shell').waitFor();
      project.configure({ runner: { type: 'host' } });
      await page.reload();
      await sees(page, 'lazy shell t --host');
      const run = button(card(page, 'Step 1'), 'Run in shell');
      expect(await run.isDisabled()).toBe(true);
      expect(await run.getAttribute('title')).toContain('has no container');
      expect(await tab(page, 'shell').count()).toBe(0);
    });
  });
});
