import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { SAMPLE_APP, withHeaders } from '../support/sample-app';
import { shellAgent } from '../support/shell-agent';
import { box, button, gone, link, sees, tab } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const CODES = ['one', 'two', 'three', 'four', 'five'];
const AGENT = `[ "$LAZY_TASK" = one ] || exit 0
  printf '[serve.services]\\nweb = 3000\\ndocs = 4000\\n' > lazy.toml
  lazy-agent call lazy_commit '{"message": "Serve the docs"}'`;
const ECHO = `new Promise((done, fail) => {
  const socket = new WebSocket('ws://' + location.host + '/socket');
  socket.onopen = () => socket.send('hello');
  socket.onmessage = ({ data }) => done(data);
  socket.onerror = fail;
})`;

describeIf('vscode', 'services in the browser', () => {
  describeIf('engine', "in tasks' containers", () => {
    const dashboard = suiteDashboard({
      env: { DOCKER_HOST: engine().host },
      repository: { files: { 'app.cjs': SAMPLE_APP, 'lazy.toml': '' } },
      config: {
        runner: { type: 'docker' },
        docker: { image: engine().image },
        agents: { script: shellAgent(AGENT) },
        serve: { services: { web: 3000, api: 8080 } },
      },
      async prepare(project) {
        await Promise.all(CODES.map((code) => project.work(code)));
        await project.lazy('daemon', 'restart');
      },
    });
    const urlOf = (code: string) => dashboard.origin.replace('//', `//web.${code}.`);
    const services = (page: Page) => page.getByRole('list', { name: 'Services' });

    async function newTab(url: string) {
      const page = await dashboard.page.context().newPage();
      onTestFinished(() => page.close());
      await page.goto(url);
      return page;
    }

    it('leads from a dead address to a running app', async () => {
      const { page } = dashboard;
      const { turnCount } = await dashboard.project.lazy('show', 'one');
      await page.goto(urlOf('one'));
      await sees(page, 'web is not answering');
      await dashboard.photograph('services-dead');
      await link(page, 'The Services tab of one').click();
      await sees(page, 'Container not running.');
      await sees(page, 'lazy forward one 4000');
      expect((await dashboard.project.lazy('daemon', 'status')).environments).toBe(0);
      await dashboard.audit('services-stopped');

      await button(page, 'Start container').click();
      await sees(page, 'nothing listening on port 3000');
      expect(await services(page).getByRole('link').count()).toBe(0);
      await button(services(page), 'Copy the command').first().click();
      await button(page, 'Copied').waitFor();
      expect(await page.evaluate('navigator.clipboard.readText()')).toBe('lazy url one web');

      await button(page, 'Save command').click();
      await sees(page, 'must not be blank');
      await box(page, 'Command').fill('node app.cjs');
      await button(page, 'Save command').click();
      await button(page, 'Change command').click();
      await box(page, 'Command').fill('node app.cjs 3000');
      await box(page, 'Command').press('Enter');
      await sees(page, 'node app.cjs 3000');
      await button(page, 'Start services').click();
      await sees(page.getByRole('region', { name: 'Services' }), 'Serving on 3000');
      await sees(tab(page, 'services'), '1');
      await sees(page, 'nothing listening on port 8080');
      await dashboard.audit('services-listening');
      await tab(page, 'changes').click();
      await link(page.getByText('Listening now:'), 'web').click();

      const opened = page.context().waitForEvent('page');
      await link(page, urlOf('one')).click();
      const app = await opened;
      await sees(app, 'The app of one');
      await app.close();

      await button(page, 'Close Services').click();
      await gone(link(page, urlOf('one')));
      await button(page, 'Clear command').click();
      await box(page, 'Command').waitFor();
      expect(await dashboard.project.lazy('show', 'one')).toMatchObject({ turnCount });
    });

    it('gives five tasks port 3000 at once, each with its own app and WebSocket', async () => {
      const servers = CODES.map((code) =>
        dashboard.project.background('shell', code, '--', 'node', 'app.cjs', '3000'),
      );
      for (const { output } of servers) await expect.poll(() => output.stdout).toContain('Serving');
      const apps = await Promise.all(CODES.map((code) => newTab(urlOf(code))));
      expect(await Promise.all(apps.map((app) => app.locator('h1').textContent()))).toEqual(
        CODES.map((code) => `The app of ${code}`),
      );
      expect(await Promise.all(apps.map((app) => app.evaluate(ECHO)))).toEqual(
        CODES.map((code) => `${code} heard hello`),
      );
    });

    it("keeps an app's cookies to itself, and the dashboard's session out of its reach", async () => {
      const { page, project, origin } = dashboard;
      const name = `lazy-${project.layout().id}`;
      const app = await newTab(urlOf('one'));
      const ask = (on: Page, headers: string[][] = []) =>
        on.evaluate(`fetch('${withHeaders(headers)}').then((answer) => answer.json())`);
      await ask(app, [
        ['Set-Cookie', 'session=mine; Domain=lazy.localhost'],
        ['Set-Cookie', `${name}=planted; Domain=lazy.localhost`],
      ]);
      expect(await ask(app)).toMatchObject({ cookie: 'session=mine' });
      expect(await ask(await newTab(urlOf('two')))).not.toHaveProperty('cookie');

      await ask(app, [['Clear-Site-Data', '"cookies"']]);
      const plant = `for (const path of ['/', '/tasks', '/rpc', '/api'])
        document.cookie = '${name}=planted; Domain=lazy.localhost; Path=' + path;
        for (let count = 0; count < 10; count++)
          document.cookie = 'big' + count + '=' + 'x'.repeat(4000) + '; Domain=lazy.localhost';`;
      await app.evaluate(plant);
      const held = (await page.context().cookies(origin)).filter((each) => each.name === name);
      expect(held.map(({ domain }) => domain).sort()).toEqual([
        '.lazy.localhost',
        'lazy.localhost',
      ]);
      await dashboard.open('/tasks/one/services');
      await link(page, urlOf('one')).waitFor();

      const stranger = await page.context().browser()!.newPage();
      onTestFinished(() => stranger.close());
      await stranger.goto(urlOf('one'));
      await stranger.evaluate(plant);
      expect((await stranger.goto(origin))!.status()).toBe(401);
    });
  });
});
