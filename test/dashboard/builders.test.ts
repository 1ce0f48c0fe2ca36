import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { keepSession } from '../support/claude-sessions';
import { describeIf } from '../support/requirements';
import { shellAgent } from '../support/shell-agent';
import { button, field, link, sees } from './support/locators';
import { WIDE } from './support/start-dashboard';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Builders and the report', () => {
  const dashboard = suiteDashboard();
  const add = (session: string, texts: string[]) => {
    const { project } = dashboard;
    const file = keepSession(join(project.env.HOME, '.claude'), session, project.root, texts);
    return project.lazy('import-conversation', file);
  };
  const badge = () => dashboard.page.locator('.top-nav [href="/builders"] .badge').allInnerTexts();

  it('counts what grew until the list is looked at, which a search does not do', async () => {
    const { page } = dashboard;
    await dashboard.open('/builders');
    await sees(page, 'No conversations');
    await link(page, 'Home').click();
    await add('one', ['Which store suits the shop?', 'Use **SQLite**. <img src=x>']);
    await add('two', ['Plan the checkout']);
    await expect.poll(badge).toEqual(['2']);

    await dashboard.open('/builders?q=sqlite');
    await link(page.getByRole('list', { name: 'Results' }), 'Which store suits the shop?').click();
    await sees(page.locator('article[aria-current]'), 'Use SQLite. <img src=x>');
    await sees(page, 'lazy builder --resume 1');
    await dashboard.audit('conversation');
    expect(await badge()).toEqual(['2']);

    await link(page, 'All conversations').click();
    await sees(page, 'Plan the checkout');
    await expect.poll(badge).toEqual([]);
    await dashboard.audit('builders');
    await dashboard.open('/');
    await add('two', ['Plan the checkout', 'Three steps.']);
    await expect.poll(badge).toEqual(['1']);
  });

  it('shows a long conversation a hundred messages at a time', async () => {
    const { page } = dashboard;
    const texts = Array.from({ length: 130 }, (_, at) => `Message ${at}.`);
    texts[128] = 'Look at the-plan.';
    await dashboard.project.lazy('create', '--code', 'the-plan', '--goal', 'Plan');
    const [{ id }] = await add('long', texts);
    await dashboard.open(`/builders/${id}#message-120`);
    await link(page.locator('#message-128'), 'the-plan').waitFor();
    await sees(page.locator('article[aria-current]'), 'Message 120.');
    expect(await page.getByRole('article').count()).toBe(30);
    await link(page, 'Earlier messages').click();
    await sees(page, 'Message 0.');
    await link(page, 'Later messages').click();
    await sees(page, 'Message 129.');

    await button(page, 'Remove…').click();
    await dashboard.audit('remove-conversation');
    await button(page.getByRole('dialog'), 'Remove').click();
    await sees(page, 'Plan the checkout');
    expect(await page.getByText('Message 0.').count()).toBe(0);
  });

  it('reports on a period, and hands it over as Markdown and as a PDF', async () => {
    const { page, project } = dashboard;
    await project.work('cents');
    await dashboard.open('/report');
    await sees(page.getByRole('region', { name: 'In progress' }), 'Do cents');
    await project.lazy('accept', 'cents', '--reason', 'Rounds correctly', '--yes');
    await sees(page.getByRole('region', { name: 'Accepted' }), 'Rounds correctly');
    project.configure({ agent: { agent_id: 'sums' }, agents: { sums: shellAgent('echo Quiet.') } });
    await button(page, 'Summarize…').click();
    await button(page.getByRole('dialog'), 'Summarize').click();
    await sees(page.getByRole('region', { name: 'Overview' }), 'Quiet.');
    await dashboard.audit('report');

    for (const [name, start] of [
      ['Markdown', '# Report on'],
      ['PDF', '%PDF-'],
    ]) {
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        button(page, name).click(),
      ]);
      expect(readFileSync(await download.path(), 'latin1').slice(0, start.length)).toBe(start);
    }
    await field(page, 'To').fill('2001-01-31');
    await sees(page, 'Nothing happened in this period');
  });

  it('keeps every link of the top bar in view at any width, with wide badges', async () => {
    const { page } = dashboard;
    await dashboard.open('/');
    await sees(page, 'New task');
    await page.evaluate(`for (const area of ['clusters', 'tasks', 'review', 'raised', 'inbox', 'builders']) {
      const link = document.querySelector('.top-nav [href="/' + area + '"]');
      link?.querySelector('.badge')?.remove();
      const textContent = area === 'raised' ? '12/34' : '123';
      link?.append(Object.assign(document.createElement('span'), { className: 'badge', textContent }));
    }`);
    const misplaced = `[...document.querySelectorAll('.top-nav a, .top-actions > *, .top-brand strong')]
      .filter((each) => {
        const { left, right, top, height } = each.getBoundingClientRect();
        return [left + 2, right - 2].some((x) => !each.contains(document.elementFromPoint(x, top + height / 2)));
      })
      .map((each) => each.textContent)`;
    for (let width = 320; width <= 1500; width += 20) {
      await page.setViewportSize({ width, height: 600 });
      expect(await page.evaluate(misplaced), `at ${width}`).toEqual([]);
    }
    await page.setViewportSize(WIDE);
  });
});
