import { expect, it } from 'vitest';
import { GOAL, SHOP } from '../../dashboard/support/shop';
import { takeOver } from '../support/take-over';
import type { Workbench } from '../support/workbench';

export function dashboardTests(code: Workbench) {
  takeOver(code, {
    repository: SHOP.repository,
    config: SHOP.config,
    prepare: async ({ project }) => void (await SHOP.prepare!(project)),
  });
  const webview = () =>
    code.page
      .locator('iframe.webview')
      .filter({ visible: true })
      .contentFrame()
      .frameLocator('#active-frame');
  const tab = (id: string) => webview().locator(`[data-tab=${id}]`);
  const button = (name: string) => webview().getByRole('button', { name, exact: true });
  const cart = () => webview().getByRole('article', { name: 'src/cart.js' });
  const typed = () => webview().getByRole('textbox', { name: 'Comment on src/cart.js:33' });

  it('searches in a quick pick, and opens what was found', async () => {
    await code.palette('lazy: Search…');
    const box = code.page.getByPlaceholder('filters such as');
    const rows = code.page.locator('.quick-input-list .monaco-list-row');
    await box.fill('cart status:asleep');
    await rows.filter({ hasText: '⟦' }).waitFor();
    await box.fill('"half a cent" in:raised');
    await rows.filter({ hasText: 'raised item · prices' }).waitFor();
    await code.screenshot('search');
    await box.press('Enter');
    await expect.poll(() => tab('raised').getAttribute('aria-current')).toBe('page');
    await code.palette('View: Close All Editors');
    await code.page.locator('.editor-group-container .tab').waitFor({ state: 'detached' });
  });

  it("opens a task's page from its row, with its pictures and its diagram", async () => {
    await code.contextMenu(code.row('Review Queue', GOAL), 'Open Task in Dashboard');
    await code.tab(`prices · ${GOAL}`).waitFor();
    await webview().getByRole('img', { name: 'Mermaid' }).waitFor();
    const picture = webview().locator('.screenshots img').first();
    await expect
      .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBe(320);
    await code.screenshotThemes('dashboard-summary');
  });

  it("highlights the diff, and follows the editor's theme", async () => {
    await tab('changes').click();
    await cart().locator('.syntax-keyword').first().waitFor();
    await code.screenshotThemes('dashboard-changes');
    const background = () =>
      webview()
        .locator('body')
        .evaluate((body) => getComputedStyle(body).backgroundColor);
    await code.setTheme('dark');
    await expect.poll(background).toMatch(/^rgb\(\d\d?, /);
    await code.setTheme('light');
    await expect.poll(background).toMatch(/^rgb\(2\d\d, /);
  });

  it('goes back and forward, and keeps its page and its words through a reload', async () => {
    await code.editorAction('Back in Dashboard').click();
    await code.tab(`prices · ${GOAL}`).waitFor();
    await code.editorAction('Forward in Dashboard').click();
    await cart().getByRole('button', { name: 'Comment on line 33' }).click();
    await typed().fill('From the editor.');
    const reloaded = code.page.waitForEvent('load');
    await code.palette('Developer: Reload Window');
    await reloaded;
    await expect.poll(() => typed().inputValue(), { timeout: 90_000 }).toBe('From the editor.');
    await button('Add comment').click();
    await cart().getByText('Pending').waitFor();
  });

  it("hands a diff and a file to the editor's own views", async () => {
    const back = () => code.tab('prices · Changes').click();
    await cart().getByRole('button', { name: 'Open the diff in the editor' }).click();
    await code.page.locator('.monaco-diff-editor').getByText('roundCents').first().waitFor();
    await back();
    await webview()
      .getByRole('article', { name: 'src/round.ts' })
      .getByRole('button', { name: 'Open the file in the editor' })
      .click();
    await code.dialog.getByRole('button', { name: 'Open File' }).click();
    await expect
      .poll(() => code.page.locator('.tab.active').allTextContents())
      .toContainEqual(expect.stringContaining('round.ts'));
    await back();
  });

  it('signs a browser in on the same page', async () => {
    const opened = code.page.context().waitForEvent('page');
    await code.editorAction('Open in Browser').click();
    const browser = await opened;
    await browser.getByText('From the editor.').waitFor();
    expect(new URL(browser.url()).pathname).toBe('/tasks/prices/changes');
    await browser.close();
  });

  it("opens a task's stats from its row", async () => {
    await code.contextMenu(code.row('Review Queue', GOAL), 'Show Stats');
    await code.tab('prices · Stats').waitFor();
    await webview().getByText('Agent running').waitFor();
    expect(await webview().getByRole('term').allInnerTexts()).toEqual(
      expect.arrayContaining(['Turns', 'Elapsed', 'Tokens', 'Commits']),
    );
    await code.screenshotThemes('dashboard-stats');
    await code.tab('prices · Stats').click({ button: 'middle' });
    await cart().waitFor();
  });

  it('decides and accepts', async () => {
    await tab('review').click();
    await button('Up').click();
    await button('Approve').click();
    await button('Withdraw').click();
    await webview().getByText('Nothing holds up an accept.').waitFor();
    await code.screenshotThemes('dashboard-review');
    await button('Accept').click();
    await webview().getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
    await webview().getByText('prices has landed on main').waitFor();
    expect((await code.project.lazy('show', 'prices')).status).toBe('complete');
  });
}
