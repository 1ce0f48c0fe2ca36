import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { button, card, dialog, field, link, sees, settled } from './support/locators';
import { GOAL, SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'each page of a busy project', () => {
  const dashboard = suiteDashboard({
    ...SHOP,
    async prepare(project) {
      await SHOP.prepare!(project);
      await project.work('landed');
      await project.lazy('accept', 'landed', '--reason', 'It does the job');
      await project.lazy(
        'create',
        '--code',
        'write-docs',
        '--goal',
        'Describe the rounding',
        '--parent',
        'prices',
      );
      await project.lazy('tag', 'prices', 'money');
      await project.lazy('review', 'prices');
      project.agentFor(
        'slow',
        `lazy-agent call lazy_update_progress '{"message": "Running the tests"}'; await_file go`,
      );
      await project.start('slow');
      project.agentFor('broken', 'echo "No such module" >&2; exit 3');
      await project.work('broken');
      const client = await project.connect();
      const lines = { file: 'src/cart.js', line: 33 };
      await client.call('lazy/threads/post', {
        task: 'prices',
        intent: 'comment',
        body: 'Name the **unit** here.',
        lines,
      });
      const ask = await client.call('lazy/threads/post', {
        task: 'prices',
        intent: 'ask',
        body: 'Why round at all?',
      });
      await client.call('lazy/threads/wait', { task: 'prices', message: ask.id });
      await client.call('lazy/notes/add', { task: 'prices', body: 'Accounting has agreed.' });
    },
  });

  async function check(path: string, text: string) {
    await sees(dashboard.page.getByRole('main'), text);
    await settled(dashboard.page);
    await dashboard.audit(path.slice(1).replaceAll('/', '-') || 'home');
  }

  it.each([
    ['/', 'Running the tests'],
    ['/tasks/prices/reviews', 'A negative half rounds towards zero.'],
    ['/tasks/prices/artifacts', 'cart.png'],
    ['/settings/credentials', 'No credentials'],
    ['/settings/browsers', 'This browser'],
    ['/tasks/nothing-here', 'nothing-here'],
    ['/tasks/prices/turns/99', 'There is no page at this address'],
    ['/tasks/broken', 'No such module'],
    ['/tasks/landed/review', 'nothing left to decide'],
    ['/tasks/write-docs/changes', 'No changes yet'],
  ])('%s says “%s” when it loads, fits a phone and passes axe', async (path, text) => {
    await dashboard.open(path);
    await check(path, text);
  });

  // Other tests load these pages afresh.
  it.each([
    ['/tasks', 'Describe the rounding'],
    ['/tasks/new', 'Start now'],
    ['/tasks/link', 'only ever read'],
    ['/tasks/prices/edit', 'already worked'],
    ['/review', GOAL],
    ['/raised', 'The zones are never used.'],
    ['/inbox', 'No unread messages'],
    ['/settings', 'permissions.protected'],
    ['/settings/doctor', 'not been run'],
    ['/tasks/prices', 'A total is now a whole number of cents.'],
    ['/tasks/prices/verify', '0 of 2 verified'],
    ['/tasks/prices/regions', 'Other changes'],
    ['/tasks/prices/changes', 'Name the unit here.'],
    ['/tasks/prices/turns', 'Because half a cent cannot be paid.'],
    ['/tasks/prices/commits', 'Round the total'],
    ['/tasks/prices/subtasks', '0 of 1 accepted'],
    ['/tasks/prices/raised', 'To even'],
    ['/tasks/prices/comments', 'Accounting has agreed.'],
    ['/tasks/prices/review', 'Before you can accept'],
    ['/tasks/broken/review', 'broken came to rest on a failure'],
    ['/tasks/landed/comments', 'Accepted: It does the job'],
  ])('%s says “%s”, fits a phone and passes axe', async (path, text) => {
    await dashboard.visit(path);
    await check(path, text);
  });

  it('so do the dialogs, the palette and a raised item', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/prices/review?do=accept');
    await sees(dialog(page), 'Merge without delivering the queued comments');
    await dashboard.audit('accept');
    await dashboard.open('/tasks/prices');
    await button(card(page, 'Screenshots'), 'Enlarge The cart after the change').click();
    await dialog(page).getByRole('img').waitFor();
    await dashboard.audit('viewer');
    await page.keyboard.press('Escape');
    await page.keyboard.press('?');
    await dashboard.audit('legend');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Control+k');
    await dashboard.audit('palette');
    await dashboard.open('/raised');
    await link(page, 'Should half a cent round up?').click();
    await field(page, 'Your response').waitFor();
    await dashboard.audit('raised-item');
  });

  it('counts what waits in the top bar, and what was done on Home', async () => {
    const { page } = dashboard;
    await dashboard.visit('/');
    const nav = page.getByRole('navigation', { name: 'Project' });
    await expect.poll(() => nav.locator('.badge').allTextContents()).toEqual(['1', '2', '1/1']);
    await expect
      .poll(() => page.locator('.totals p').allTextContents())
      .toEqual(['4 started', '1 accepted', '0 abandoned']);
  });

  it('filters the tasks by status, words and tag, and sorts the queue', async () => {
    const { page } = dashboard;
    const shown = () =>
      page.locator('[data-task]').evaluateAll((rows) => rows.map((row) => row.dataset.task));
    await dashboard.visit('/tasks');
    await expect.poll(shown).toEqual(['broken', 'slow', 'prices', 'write-docs']);
    await link(page, 'Running').click();
    await expect.poll(shown).toEqual(['slow']);
    await link(page, 'Ended').click();
    await expect.poll(shown).toEqual(['landed']);
    await link(page, 'All').click();
    await page.getByRole('searchbox').fill('ROUND');
    await expect.poll(shown).toEqual(['prices', 'write-docs']);
    await link(page, '#money').click();
    await expect.poll(shown).toEqual(['prices']);

    await dashboard.visit('/review');
    // The ask changed no status, but it is the latest turn.
    await expect.poll(shown).toEqual(['prices', 'broken']);
    await link(page, 'Last active').click();
    await expect.poll(shown).toEqual(['broken', 'prices']);
    await link(page, 'Subtasks').click();
    await expect.poll(shown).toEqual(['prices', 'broken']);
    await link(page, 'Subtasks').click();
    await expect.poll(shown).toEqual(['broken', 'prices']);
  });

  it('finds a task and runs a command from the palette', async () => {
    const { page, origin } = dashboard;
    await dashboard.open('/inbox');
    await button(page, 'Search').waitFor();
    await page.keyboard.press('Control+k');
    await page.keyboard.type('describe');
    await page.getByRole('option', { name: 'write-docs' }).waitFor();
    await page.keyboard.press('Enter');
    await page.waitForURL(`${origin}/tasks/write-docs`);
    await page.keyboard.press('Control+Shift+K');
    await page.keyboard.type('new task');
    await page.keyboard.press('Enter');
    await field(dialog(page), 'Goal').waitFor();
    expect(page.url()).toBe(`${origin}/tasks/write-docs`);
  });

  it.each(['prices', 'landed'])('finds %s in the palette by the start of its id', async (code) => {
    const { page, project, origin } = dashboard;
    const { id } = await project.lazy('show', code);
    await dashboard.open('/inbox');
    await button(page, 'Search').click();
    await page.getByRole('combobox').fill(id.slice(0, 8).toUpperCase());
    await expect
      .poll(() => page.getByRole('option').locator('code').allTextContents())
      .toEqual([code]);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${origin}/tasks/${code}`);
  });

  it("offers a command for each page that the top bar, Settings and a task's tabs link to", async () => {
    const { page, project } = dashboard;
    const { id } = await project.lazy('show', 'prices');
    const linked = new Set([
      '/search',
      '/report',
      '/why',
      '/tasks/new?type=cluster',
      '/tasks/link',
      '/tasks/prices/edit',
      '/tasks/prices/summary',
    ]);
    for (const [path, links] of [
      ['/settings', 'header a[href^="/"], nav a'],
      ['/tasks/prices', 'a[data-tab]:not([data-tab=summary])'],
    ]) {
      await dashboard.open(path);
      await page.locator(links).first().waitFor();
      for (const each of await page.locator(links).all())
        linked.add((await each.getAttribute('href'))!);
    }
    expect([...linked]).toEqual(
      expect.arrayContaining(['/settings/credentials', '/tasks/prices/turns']),
    );

    await dashboard.open(`/tasks/${id}`);
    const commands = page.getByRole('option', { name: /^(Go to|Edit) (?!Tasks:)/ });
    const edit = page.getByRole('option', { name: 'Edit prices' });
    await button(page, 'Search').click();
    await page.getByRole('combobox', { name: 'Search' }).fill('>');
    await edit.waitFor();
    await dashboard.audit('commands');
    const titles = (await commands.allTextContents()).map((title) => title.trim());
    // The summary would draw its diagram and its pictures again after each command.
    await dashboard.open(`/tasks/${id}/commits`);
    await button(page, 'Search').waitFor();
    const reached = [];
    for (const name of titles) {
      await page.keyboard.press('Control+Shift+K');
      await edit.waitFor();
      await page.getByRole('option', { name, exact: true }).click();
      reached.push(await page.evaluate('location.pathname + location.search'));
      await page.goBack();
      await page.getByRole('heading', { name: GOAL }).waitFor();
    }
    expect(reached.toSorted()).toEqual([...linked].toSorted());
  });

  it("opens a report's screenshot from its turn", async () => {
    const { page } = dashboard;
    await dashboard.visit('/tasks/prices/turns/1');
    const report = page.getByRole('region', { name: 'Report of turn 1' });
    await sees(report, 'The sum is rounded once, at the end.');
    await settled(page);
    await dashboard.audit('turn-report');
    await button(report, 'The new logo').click();
    await dialog(page).getByRole('img', { name: 'The new logo' }).waitFor();
  });
});

describeIf('vscode', 'an empty project', () => {
  const dashboard = suiteDashboard();

  it.each([
    ['/', 'No tasks yet'],
    ['/tasks', 'No open tasks'],
    ['/review', 'Nothing is waiting for you'],
    ['/raised', 'Nothing is open'],
  ])('%s says “%s”', async (path, text) => {
    await dashboard.open(path);
    await sees(dashboard.page, text);
    await dashboard.audit(`empty-${path.slice(1)}`);
  });

  it('says that it is loading until the daemon answers', async () => {
    const { page } = dashboard;
    await page.routeWebSocket(/./, () => undefined);
    await dashboard.open('/tasks');
    await sees(page, 'Loading…');
    await dashboard.audit('loading');
  });
});
