import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import {
  box,
  button,
  card,
  dialog,
  field,
  gone,
  link,
  sees,
  statusBar,
  tab,
} from './support/locators';
import { GOAL, ROUNDED_CART, ROUNDING_AGENT, SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

const PASSPHRASE = 'correct horse battery';

describeIf('vscode', 'a task from its form to its accept', () => {
  const dashboard = suiteDashboard({
    ...SHOP,
    prepare: (project) => project.agentFor('prices', ROUNDING_AGENT),
  });
  const status = (name: string) => sees(statusBar(dashboard.page), name);

  it('keeps the form through a refusal and a reload, then creates and starts', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/');
    await link(page, 'Write the first task').click();
    await field(page, 'Goal').fill(GOAL);
    await field(page, 'Prompt').fill('Nobody can pay half a cent.');
    await field(page, 'Code').fill('prices');
    await field(page, 'Parent').fill('nowhere');
    await field(page, 'Start now').check();
    await button(page, 'Create and start').click();
    await sees(page.getByRole('alert'), 'nowhere');
    await page.reload();
    await field(page, 'Parent').fill('');
    await button(page, 'Create and start').click();
    await status('conflict');
    await sees(page, 'A total is now a whole number of cents.');
    expect(await project.lazy('show', 'prices')).toMatchObject({
      goal: GOAL,
      prompt: 'Nobody can pay half a cent.',
    });
  });

  it('walks the screenshots, links a heading, and ticks a step', async () => {
    const { page } = dashboard;
    await button(page, 'Enlarge The cart after the change').click();
    await page.keyboard.press('ArrowLeft');
    await sees(dialog(page), '2 of 2');
    await sees(dialog(page), 'The new logo');
    await page.keyboard.press('Escape');
    await link(page.getByRole('heading', { name: 'Totals' }), 'Link to this heading').click();
    expect(page.url()).toMatch(/#totals$/);

    await tab(page, 'verify').click();
    await card(page, 'Step 1').locator('.code-actions[data-language=sh]').waitFor();
    await button(card(page, 'Step 1'), 'Copy').click();
    await expect
      .poll(() => page.evaluate('navigator.clipboard.readText()'))
      .toBe('npm ci\nnpm test');
    await button(card(page, 'Step 1'), 'Copy this command').last().click();
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('npm test');
    await field(card(page, 'Step 1'), 'Verified').check();
    await sees(tab(page, 'verify'), '1/2');
  });

  it('is refused an accept with the remedy, and keeps the reason', async () => {
    const { page } = dashboard;
    await link(page, 'Go to Current review').click();
    await sees(page, 'Before you can accept');
    await sees(page, /By the agent, as of turn \d, .+, at [0-9a-f]{8}/);
    await button(page, 'Accept').click();
    await box(dialog(page), 'Reason').fill('Accounting asked for it.');
    await button(dialog(page), 'Accept').click();
    await dialog(page).getByRole('alert').locator('code', { hasText: 'lazy ' }).waitFor();
    const bottomOf = async (part: Locator) => {
      const { y, height } = (await part.boundingBox())!;
      return y + height;
    };
    await expect
      .poll(() => bottomOf(dialog(page).getByRole('alert')))
      .toBeLessThan(await bottomOf(dialog(page)));
    await dashboard.audit('accept-refused');
    await page.keyboard.press('Escape');
    await button(page, 'Accept').click();
    expect(await box(dialog(page), 'Reason').inputValue()).toBe('Accounting asked for it.');
    await page.keyboard.press('Escape');
  });

  it('shows the evidence in the Accept dialog, and takes decisions there', async () => {
    const { page, project } = dashboard;
    const accept = page.getByRole('dialog', { name: 'Accept prices' });
    await button(page, 'Accept').click();
    await link(accept, 'Open test/cart.test.js').waitFor();
    await accept.getByText('1 of 2 steps verified').click();
    await sees(accept, 'Open the cart and read its total.');
    await accept.getByText('0 of 1 maintained group updated').click();
    await sees(accept, 'CHANGELOG.md');
    await dashboard.audit('accept-evidence');
    await button(accept, 'The new logo').click();
    await dialog(page).getByRole('img', { name: 'The new logo' }).waitFor();
    await page.keyboard.press('Control+Enter');
    await page.keyboard.press('Escape');

    await box(accept, 'Your response').fill('Half a thought');
    await sees(accept, '1 draft of feedback or comments');
    await box(accept, 'Your response').fill('');
    await button(accept, 'Up').click();
    await gone(accept.getByText('Decide below.'));
    await button(accept, 'Undo').click();
    await sees(accept, 'Decide below.');

    await accept.getByText('1 open item for information').click();
    const note = accept.getByRole('region').filter({ hasText: 'The zones are never used.' });
    await button(note, 'Promote to task').click();
    await field(note, 'Code').fill('zones');
    await page.keyboard.press('Enter');
    await sees(accept, '0 open items for information');
    // Neither dialog within it has sent the accept, which would have been refused.
    expect(await accept.getByRole('alert').count()).toBe(0);
    expect((await project.lazy('show', 'prices')).status).toBe('conflict');
    await page.keyboard.press('Escape');
    await gone(accept);
  });

  it('decides, comments and unblocks, and watches the turn', async () => {
    const { page, project } = dashboard;
    await button(page, 'To even').click();
    await sees(page, 'Pending: rides the next unblock.');
    await button(page, 'Approve').click();
    await status('blocked');
    await tab(page, 'changes').click();
    await button(card(page, 'src/round.ts'), 'Comment on line 3').click();
    await page.keyboard.type('Round to even here.');
    await button(page, 'Add comment').click();
    await status('1 comment queued');

    await tab(page, 'review').click();
    await box(page, 'Feedback').fill('See my comment.');
    await button(page, 'Unblock').click();
    await button(dialog(page), 'Unblock').click();
    await gone(dialog(page));
    await sees(page, 'Reading the feedback');
    await expect.poll(() => box(page, 'Feedback').inputValue()).toBe('');
    expect(await button(page, 'Accept').isDisabled()).toBe(true);
    await button(page, 'Watch').click();
    await sees(page.getByRole('region', { name: 'Live output' }), 'Thinking it over.');
    await dashboard.audit('watch');

    const task = await project.lazy('show', 'prices');
    project.release(task, 'go');
    await status('blocked');
    await link(card(page, 'Since you last looked'), 'Turn 3').waitFor();
    for (const words of ['See my comment.', 'Round to even here.', 'To even'])
      expect(project.prompt(task, 2)).toContain(words);
    await tab(page, 'raised').click();
    await sees(page, /Delivered in turn \d, \w/);
    await tab(page, 'review').click();
  });

  it('lands only what was seen, asking for the passphrase on the way', async () => {
    const { page, project } = dashboard;
    await (await project.connect()).call('lazy/passphrase/set', { next: PASSPHRASE });
    project.configure({ protection: { protected_branches: ['main'] } });
    await box(page, 'Feedback').fill('One more thing');
    await button(page, 'Accept').click();
    await sees(dialog(page), 'newer than the last diff you opened');
    await sees(dialog(page), '1 draft of feedback or comments');
    expect(await button(dialog(page), 'Accept').isDisabled()).toBe(true);
    await link(dialog(page), 'Open Changes').click();
    await sees(page, '// turn 2');
    await tab(page, 'review').click();
    await button(page, 'Accept').click();
    await button(dialog(page), 'Accept').click();
    await field(page, 'Passphrase').fill('not the passphrase');
    await button(page, 'Approve and accept').click();
    await sees(dialog(page), 'That is not the passphrase.');
    await box(dialog(page), 'Reason').fill('Accounting asked for it, twice.');
    await field(page, 'Passphrase').fill(PASSPHRASE);
    await button(page, 'Approve and accept').click();
    await sees(page, 'prices has landed on main');
    await status('complete');
    expect(project.git('show', 'main:src/cart.js').trim()).toBe(ROUNDED_CART.trim());
    expect(project.git('log', '-1', '--format=%B')).toContain('Accounting asked for it, twice.');
    expect(await box(page, 'Feedback').inputValue()).toBe('One more thing');
    expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(PASSPHRASE);
  });
});

describeIf('vscode', 'a review by keyboard alone', () => {
  const dashboard = suiteDashboard(SHOP);
  const current = () => dashboard.page.locator('[data-current]').getAttribute('aria-label');
  const press = async (...keys: string[]) => {
    for (const key of keys) await dashboard.page.keyboard.press(key);
  };
  async function tabTo(name: string) {
    const target = button(dashboard.page, name).last();
    await target.waitFor();
    for (let count = 0; count < 200; count += 1) {
      // Finding a button by its role takes far longer than a look at the focus.
      const words = await dashboard.page.evaluate<string>('document.activeElement.textContent');
      if (words.includes(name) && (await target.evaluate((own) => own.matches(':focus')))) return;
      await press('Tab');
    }
    throw new Error(`Tab never reached ${name}.`);
  }

  it('moves, ticks, comments, approves and accepts', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/tasks/prices');
    await card(page, 'Screenshots').waitFor();
    await press(']');
    await sees(page, '0 of 2 verified');
    await press('4');
    await button(card(page, 'src/cart.js'), 'Comment on line 33').waitFor();
    await press('j', 'j');
    expect(await current()).toBe('src/cart.js');

    await page.keyboard.down('Shift');
    await page.locator('body[data-hints]').waitFor();
    await page.keyboard.up('Shift');
    await press('?');
    await page.locator('body[data-legend]').waitFor();
    await press('Escape');
    await gone(page.locator('body[data-legend]'));
    await press('s');
    await page.locator('.lines.split').first().waitFor();
    await press('s', 'c', 'ArrowDown', 'Shift+ArrowUp', 'Enter');
    await box(page, 'Comment on src/cart.js:32–33').waitFor();
    await page.keyboard.type('just fine');
    await press('Control+Enter');
    await sees(page, '1 comment queued');
    await gone(page.locator('.comment-box'));

    await press('v');
    await expect.poll(current).toBe('src/round.ts');
    await press('n', 'n', 'n', 'n');
    expect(await current()).toBe('test/cart.test.js');
    await press('a');
    await sees(page, '2 viewed');

    await press('9');
    await tabTo('Up');
    await press('Enter');
    await sees(page, 'Pending: rides the next unblock.');
    await tabTo('Accept');
    await press('Enter');
    await sees(dialog(page), 'Merge without delivering');
    await press('Shift+Tab', 'Space', 'Control+Enter');
    await sees(page, 'has landed');
    expect((await project.lazy('show', 'prices')).status).toBe('complete');
  });
});
