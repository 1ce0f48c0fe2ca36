import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Store } from '../../server/store/store';
import { describeIf } from '../support/requirements';
import { DRIVER } from '../support/store';
import { addTurn, usage } from '../usage/seed';
import { button, link, sees, tab } from './support/locators';
import { WIDE } from './support/start-dashboard';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'the Stats tab', () => {
  const dashboard = suiteDashboard({
    async prepare(project) {
      const top = await project.work('shop');
      const child = await project.lazy('create', '--goal', 'Cart', '--parent', 'shop');
      await project.lazy('create', '--goal', 'Later');
      await project.lazy('daemon', 'stop');
      const store = Store.open(DRIVER, join(project.layout().folder, 'store.db'));
      store.transaction(() => {
        for (let turn = 1; turn <= 2000; turn++) {
          addTurn(store, child, usage(2000, 1000 + (turn % 4) * 2000, (turn % 10) * 2000, 3000));
        }
        addTurn(store, top, usage(9000, 4000, 20_000, 2000), { model: 'small' });
        addTurn(store, top, usage(5000, 1000, 8000, null), { model: 'small' });
        const { toolRecords } = store;
        for (const [tool, tokens] of [
          ['Read', 9000],
          ['Bash', 1000],
          ['Grep', null],
        ] as const) {
          toolRecords.addRequest(top.id, 2, Date.now(), { usage: usage(16_000, 300) });
          toolRecords.addCall(top.id, tool, tool, Date.now());
          const call = toolRecords.addResult(top.id, tool, Date.now());
          if (tokens !== null) toolRecords.setSize(call, tokens);
        }
      });
      store.close();
    },
  });
  const tile = (name: string) =>
    dashboard.page
      .locator('.stat-tiles > div', { has: dashboard.page.getByText(name, { exact: true }) })
      .locator('.stat-value');
  const rowsOf = async (name: string) =>
    (await dashboard.page.getByRole('table', { name }).locator('tbody tr').allInnerTexts()).map(
      (row) => row.replaceAll('\t', '|'),
    );
  async function audit(name: string) {
    // Tall enough for a picture of the whole tab.
    await dashboard.page.setViewportSize({ ...WIDE, height: 2100 });
    await dashboard.audit(name);
  }

  it('opens on the subtree, with complete totals and the latest turns charted', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/shop');
    await tab(page, 'stats').click();
    await sees(page, 'Showing shop and the 1 task nested under it.');
    await sees(page, 'last ran on small at high effort');
    expect(await tile('Turns').innerText()).toBe('2,003');
    expect(await tile('Tokens').innerText()).toBe('≥ 36,049,000');
    await sees(page, 'before the charts begin: 1,942 turns');
    await sees(page, 'Not in the charts: 1 turn with no usage reported.');
    await sees(page, 'Size not recorded for 1 result.');
    expect((await rowsOf('Tokens by tool')).slice(0, 3)).toEqual([
      'Read|1|≥ 9,000|90%|9,000|–',
      'Bash|1|≥ 1,000|10%|1,000|–',
      'Grep|1|not recorded|–|–|–',
    ]);

    const firstTurn = async () => (await rowsOf('Turns, newest first'))[0];
    await expect.poll(firstTurn).toMatch(/^shop\|Turn 3\|work\|small\|high/);
    await button(page, 'Older turns').click();
    await expect.poll(firstTurn).toMatch(/^cart\|Turn 1982\|/);
    await button(page, 'Newer turns').click();
    await expect.poll(firstTurn).toMatch(/^shop\|Turn 3\|/);
    await audit('stats-subtree');
  });

  it('shows one task alone, reads its charts out by keyboard, and follows a new turn', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/tasks/shop/stats');
    await link(page, 'This task only').click();
    await sees(page, 'Showing shop only');
    const chart = page.getByRole('slider', { name: 'Per turn' });
    const reading = () => chart.getAttribute('aria-valuetext');
    expect(await reading()).toBe(
      'Turn 3: ≥ 14,000 (input 5,000, output 1,000, cache read 8,000, cache write not recorded)',
    );
    await chart.press('ArrowLeft');
    await expect.poll(reading).toMatch(/^Turn 2: 35,000/);
    await audit('stats-task');

    await project.lazy('unblock', 'shop', '-m', 'More.');
    await project.settled('shop');
    await expect.poll(() => tile('Turns').innerText()).toBe('4');
    await expect.poll(() => tile('Commits').innerText()).toBe('2');
    await link(page, 'Turn 4').waitFor();
  });

  it('has no toggle and no zeros for a task that never ran', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/later/stats');
    await sees(page, 'There is no tool record');
    expect(await tile('Tokens').innerText()).toBe('not recorded');
    expect(await link(page, 'This task only').count()).toBe(0);
    await page
      .getByRole('listitem')
      .filter({ hasText: /In backlog .* 100%/ })
      .waitFor();
  });
});
