import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { button, link, sees } from './support/locators';
import { GOAL, SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Search', () => {
  const dashboard = suiteDashboard(SHOP);
  const results = () => dashboard.page.getByRole('list', { name: 'Results' }).getByRole('listitem');

  it('finds as one types, marks the match, and leads to its place', async () => {
    const { page } = dashboard;
    await dashboard.open('/search');
    await link(page, 'tag:urgent').waitFor();
    await dashboard.audit('search-syntax');
    await page.getByRole('searchbox').fill('round');
    await expect.poll(() => results().count()).toBeGreaterThan(2);
    await dashboard.audit('search');

    await page.getByRole('searchbox').fill('"half a cent"');
    await link(page.getByRole('navigation', { name: 'Search in' }), 'Raised').click();
    await expect.poll(() => results().locator('mark').allTextContents()).toEqual(['half a cent']);
    await link(results(), GOAL).click();
    await page.waitForURL(/\/tasks\/prices\/raised#raised-/);
  });

  it('allows typos when asked', async () => {
    const { page } = dashboard;
    await dashboard.open('/search?q=prcies&in=tasks');
    await sees(page, 'Nothing matches');
    await page.getByLabel('Allow typos').check();
    await expect.poll(() => results().first().innerText()).toContain(GOAL);
  });

  it('marks the mistake in a query', async () => {
    await dashboard.open(`/search?q=${encodeURIComponent('cart status:asleep')}`);
    expect(await dashboard.page.getByRole('alert').locator('mark').textContent()).toContain(
      'asleep',
    );
    await dashboard.audit('search-mistake');
  });

  it('offers matches in the palette, and the full page last', async () => {
    const { page, origin } = dashboard;
    await dashboard.open('/inbox');
    await button(page, 'Search').click();
    await page.getByRole('combobox').fill('half a cent');
    await page.getByRole('option', { name: 'prices raised item' }).waitFor();
    await dashboard.audit('search-palette');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('Enter');
    await page.waitForURL(`${origin}/search?q=half%20a%20cent`);
  });

  it('lists the prompts under Settings', async () => {
    await dashboard.open('/settings/prompts');
    await dashboard.page.getByText('turns/types/fix').click();
    expect(await dashboard.page.locator('details[open]').innerText()).toContain('This is a fix');
    await dashboard.audit('prompts');
  });
});
