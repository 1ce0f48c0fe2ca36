import type { Locator } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { box, button, card, dialog, field, gone, sees, statusBar, tab } from './support/locators';
import { SHOP } from './support/shop';
import { WIDE } from './support/start-dashboard';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'comments and their drafts', () => {
  const dashboard = suiteDashboard(SHOP);
  const cart = (page = dashboard.page) => card(page, 'src/cart.js');
  const read = async (method: 'lazy/threads/list' | 'lazy/drafts/list') =>
    (await dashboard.project.connect()).all(method, { task: 'prices' });
  const lastThread = async () => (await read('lazy/threads/list')).at(-1);
  const drafts = async () => (await read('lazy/drafts/list')).map(({ text }) => text).sort();

  /** After `loseAnswers`, the daemon gets the next write and the tab hears nothing more. */
  async function openLossyTab(path: string) {
    const page = await dashboard.page.context().newPage();
    let [isArmed, isDeaf] = [false, false];
    await page.routeWebSocket(/./, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((message) => {
        isDeaf ||= isArmed && /notes\/add|drafts\/save/.test(String(message));
        server.send(message);
      });
      server.onMessage((message) => isDeaf || socket.send(message));
    });
    await dashboard.open(path, page);
    return { page, loseAnswers: () => (isArmed = true) };
  }

  it('comments on a range by dragging, and withdraws it', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/prices/changes');
    await button(cart(), 'Comment on line 31').dragTo(button(cart(), 'Comment on line 33'));
    await box(page, 'Comment on src/cart.js:31–33').fill('Too long.');
    await dashboard.audit('comment-box');
    await button(cart(), 'Add comment').click();
    await sees(cart(), 'Pending, goes with the next unblock');
    await sees(statusBar(page), '1 comment queued');
    expect(await lastThread()).toMatchObject({
      file: 'src/cart.js',
      side: 'new',
      line: 31,
      endLine: 33,
    });
    await button(cart(), 'Withdraw').click();
    await sees(statusBar(page), '0 comments queued');
  });

  it('takes the words along when Shift extends the range', async () => {
    const { page } = dashboard;
    await button(cart(), 'Comment on line 32').click();
    await page.keyboard.type('Both.');
    await button(cart(), 'Comment on line 34').click({ modifiers: ['Shift'] });
    expect(await box(page, 'Comment on src/cart.js:32–34').inputValue()).toBe('Both.');
    await button(cart(), 'Cancel').click();
    await expect.poll(drafts).toEqual([]);
  });

  it('asks about a removed line, and shows the answer under it', async () => {
    await button(cart(), 'Comment on old line 33').click();
    await dashboard.page.keyboard.type('Why did this go?');
    await button(cart(), 'Ask agent').click();
    await sees(cart(), 'Because half a cent cannot be paid.');
    await sees(cart(), 'Answered in turn');
    expect(await lastThread()).toMatchObject({ side: 'old', line: 33 });
  });

  const instead = 'Comment on this line instead';

  it('makes a reply a comment on its line, after the unsent words that were there', async () => {
    const { page } = dashboard;
    const asked = await lastThread();
    const thread = page.locator(`#thread-${asked.id}`);
    await button(cart(), 'Comment on old line 33').click();
    await page.keyboard.type('Earlier.');
    await button(thread, 'Reply').click();
    await page.keyboard.type('A new point');
    await expect.poll(drafts).toEqual(['A new point', 'Earlier.']);
    await thread.scrollIntoViewIfNeeded();
    await dashboard.audit('reply-box');
    await button(thread, instead).click();
    await gone(box(page, 'Reply'));
    await page.keyboard.type(', too.');
    const body = 'Earlier.\n\nA new point, too.';
    expect(await box(cart(), 'Comment on src/cart.js:33 (old)').inputValue()).toBe(body);
    await expect.poll(drafts).toEqual([body]);
    await button(cart(), 'Add comment').click();
    await expect.poll(lastThread).toMatchObject({ side: 'old', line: 33, messages: [{ body }] });
    await expect.poll(drafts).toEqual([]);
  });

  it('does the same in Current review, away from the diff', async () => {
    const { page } = dashboard;
    const thread = page.locator(`#thread-${(await lastThread()).id}`);
    await dashboard.visit('/tasks/prices/review');
    await button(thread, 'Reply').click();
    await page.keyboard.type('From');
    await button(thread, instead).click();
    await gone(box(page, 'Reply'));
    await page.keyboard.type(' afar.');
    await tab(page, 'changes').click();
    expect(await box(cart(), 'Comment on src/cart.js:33 (old)').inputValue()).toBe('From afar.');
    await button(cart(), 'Cancel').click();
    await expect.poll(drafts).toEqual([]);
  });

  it.each([
    [
      'summary',
      'A total is now a whole number of cents.',
      { prose: { section: 'behavior_change' } },
    ],
    ['summary', 'The new logo', { prose: { quote: 'The new logo', section: 'screenshot' } }],
    ['verify', 'Open the cart and read its total.', { prose: { section: 'how_to_verify' } }],
    ['raised', 'The zones are never used.', { prose: { section: 'raised' } }],
    ['changes', 'The sum is rounded once, at the end.', { prose: { section: 'walkthrough' } }],
    ['changes#f-README.md', 'Prices are whole cents.', { file: 'README.md', line: 11 }],
  ])('on %s, comments on “%s”', async (path, words, anchor) => {
    const { page } = dashboard;
    await dashboard.visit(`/tasks/prices/${path}`);
    const passage = page.locator('.passage', { hasText: words });
    await button(passage, 'Comment on this passage').click();
    await page.keyboard.type('Noted.');
    await page.keyboard.press('Control+Enter');
    await sees(passage, 'Pending');
    expect(await lastThread()).toMatchObject({ ...anchor, messages: [{ body: 'Noted.' }] });
  });

  it('comments on a section of the walkthrough, quoting its title', async () => {
    const { page } = dashboard;
    await dashboard.visit('/tasks/prices/changes');
    const section = page.locator('.group-words', { hasText: 'The guide' });
    await button(section, 'Comment on this section').click();
    await page.keyboard.type('Too short.');
    await dashboard.audit('section-comment');
    await button(section, 'Add comment').click();
    await sees(section, 'Pending');
    expect((await lastThread()).prose).toEqual({ quote: 'The guide', section: 'walkthrough' });
  });

  it('makes a reply on the task a new question, with its words', async () => {
    const { page, project } = dashboard;
    await project.lazy('ask', 'prices', '-m', 'Why cents?');
    await dashboard.visit('/tasks/prices/review');
    await button(page.locator(`#thread-${(await lastThread()).id}`), 'Reply').click();
    await page.keyboard.type('And taxes?');
    await button(page, 'Ask about the task instead').click();
    expect(await box(dialog(page), 'About the task as a whole').inputValue()).toBe('And taxes?');
    await expect.poll(drafts).toEqual(['And taxes?']);
    await button(dialog(page), 'Cancel').click();
    await expect.poll(drafts).toEqual([]);
  });

  it("comments on a report's diagram, quoting its source", async () => {
    await dashboard.visit('/tasks/prices');
    await button(dashboard.page, 'Comment on this diagram').click();
    await dashboard.page.keyboard.type('Nice.');
    await button(dashboard.page, 'Add comment').click();
    await sees(card(dashboard.page, 'Implementation'), 'Pending');
    expect((await lastThread()).prose.quote).toContain('items --> sum');
  });

  it('offers a line only to a reply that has one, in a document too', async () => {
    const { page } = dashboard;
    await button(card(page, 'Implementation'), 'Reply').click();
    await box(page, 'Reply').waitFor();
    expect(await button(page, instead).count()).toBe(0);
    await button(page, 'Cancel').click();

    const readme = card(page, 'README.md');
    await dashboard.visit('/tasks/prices/changes#f-README.md');
    await button(readme, 'Reply').click();
    await page.keyboard.type('Apart.');
    await button(readme, instead).click();
    expect(await box(readme, 'Comment on README.md:11').inputValue()).toBe('Apart.');
    await button(readme, 'Cancel').click();
    await expect.poll(drafts).toEqual([]);
  });

  const caretIn = (field: Locator) =>
    field.evaluate((own: HTMLTextAreaElement) => ({
      at: [own.selectionStart, own.selectionEnd],
      hasFocus: own.matches(':focus'),
    }));

  it("restores the caret after a reload, and leaves the reader's place alone", async () => {
    const { page } = dashboard;
    const field = box(card(page, 'src/round.ts'), 'Comment on src/round.ts:3');
    await page.setViewportSize({ width: 1400, height: 500 });
    await dashboard.open('/tasks/prices/changes');
    await button(card(page, 'src/round.ts'), 'Comment on line 3').click();
    await page.keyboard.type('Round up');
    await sees(page, 'Draft saved');
    for (const key of ['ArrowLeft', 'Shift+ArrowLeft']) await page.keyboard.press(key);
    await page.evaluate('scrollTo(0, 0)');
    await page.reload();
    await expect.poll(() => caretIn(field)).toEqual({ at: [6, 7], hasFocus: true });
    expect((await field.boundingBox())!.y).toBeGreaterThan(500);
    expect(await page.evaluate('scrollY')).toBe(0);
    await page.keyboard.type('it u');
    expect(await field.inputValue()).toBe('Round it up');
    await expect.poll(drafts).toEqual(['Round it up']);

    // Another browser has only what the daemon holds, and its keys stay review keys.
    await page.goto(`${dashboard.origin}/`);
    await page.evaluate(`localStorage.removeItem('lazy:carets')`);
    await page.setViewportSize(WIDE);
    await dashboard.open('/tasks/prices/changes');
    await expect.poll(() => caretIn(field)).toEqual({ at: [10, 10], hasFocus: false });
    await button(page, 'Cancel').click();
    await expect.poll(drafts).toEqual([]);
  });

  it('restores the caret of the feedback, without a focus that it had lost', async () => {
    const { page } = dashboard;
    const field = box(page, 'Feedback');
    await dashboard.visit('/tasks/prices/review');
    await field.fill('Nearly there');
    await expect.poll(drafts).toEqual(['Nearly there']);
    await field.press('ArrowLeft');
    await field.blur();
    await page.reload();
    await expect.poll(() => caretIn(field)).toEqual({ at: [11, 11], hasFocus: false });
    await field.fill('');
    await expect.poll(drafts).toEqual([]);
  });

  const typed = (page = dashboard.page) => box(page, 'Comment on src/cart.js:32');

  it('keeps what is typed through a layout switch, a fold and an instant reload', async () => {
    const { page } = dashboard;
    await dashboard.visit('/tasks/prices/changes');
    await button(cart(), 'Comment on line 32').click();
    await page.keyboard.type('Half a');
    await button(page, 'Split').click();
    expect(await typed().inputValue()).toBe('Half a');
    await button(page, 'Fold src/cart.js').click();
    await sees(page, 'Unsent comments');
    await typed().fill('Half a thought');
    await page.reload();
    await expect.poll(() => typed(page).inputValue()).toBe('Half a thought');
    await expect.poll(drafts).toEqual(['Half a thought']);
  });

  it('keeps the focus and the caret in a box that moves to its line', async () => {
    const { page } = dashboard;
    await button(page, 'Fold src/cart.js').click();
    await page.getByRole('region', { name: 'Unsent comments' }).getByRole('textbox').click();
    await page.keyboard.press('Control+Home');
    // Unlike a click, this leaves the focus where it is, as a file that finishes loading does.
    await button(page, 'Unfold src/cart.js').dispatchEvent('click');
    await box(cart(), 'Comment on src/cart.js:32').waitFor();
    await gone(page.getByRole('region', { name: 'Unsent comments' }));
    await page.keyboard.type('av ');
    expect(await typed().inputValue()).toBe('av Half a thought');
    await typed().fill('Half a thought');
    await expect.poll(drafts).toEqual(['Half a thought']);
  });

  it('posts once when the answer is lost and the page is reloaded', async () => {
    const { page, loseAnswers } = await openLossyTab('/tasks/prices/comments');
    await box(page, 'New comment').fill('Only once.');
    await sees(page, 'Draft saved');
    loseAnswers();
    await button(page, 'Add comment').click();
    const notes = async () =>
      (await dashboard.project.connect()).all('lazy/notes/list', { task: 'prices' });
    await expect.poll(notes).toHaveLength(1);
    await page.close();

    const again = await dashboard.openTab('/tasks/prices/comments');
    await button(again, 'Add comment').click();
    await expect.poll(drafts).toEqual(['Half a thought']);
    expect(await notes()).toHaveLength(1);
    await again.close();
  });

  it('shares drafts with a second tab, and neither erases the other', async () => {
    const other = await dashboard.openTab('/tasks/prices/review');
    await expect.poll(() => typed(other).inputValue()).toBe('Half a thought');
    await box(other, 'Feedback').fill('From the other tab');
    await typed().fill('Half a thought, continued');
    await expect.poll(drafts).toEqual(['From the other tab', 'Half a thought, continued']);
    await expect.poll(() => typed(other).inputValue()).toBe('Half a thought, continued');
    await other.close();
  });

  it('shows a lost connection, heals it, and saves what was typed meanwhile', async () => {
    const { page, project } = dashboard;
    await project.killDaemon();
    await sees(page, 'The connection to the daemon was lost.');
    await typed().fill('Typed offline');
    await sees(page, 'Kept on this machine only');
    await dashboard.audit('offline');
    await project.lazy('daemon', 'start');
    await gone(page.locator('.connection-banner'));
    await sees(cart(), 'Draft saved');
    expect(await drafts()).toEqual(['From the other tab', 'Typed offline']);
  });

  it("keeps the box, its focus and the reader's place while the agent works", async () => {
    const { page, project } = dashboard;
    await page.evaluate('scrollTo(0, 300)');
    await typed().click();
    await page.keyboard.press('Control+End');
    const { y } = (await typed().boundingBox())!;
    project.release(await project.lazy('unblock', 'prices', '-m', 'More.'), 'go');
    await button(page, /There are new commits/).waitFor();
    await project.settled('prices');
    await sees(page, /Delivered in turn \d+, \w/);
    await tab(page, 'commits').getByRole('img', { name: 'changed' }).waitFor();
    await page.keyboard.type(', still');
    expect(await typed().inputValue()).toBe('Typed offline, still');
    expect(Math.abs((await typed().boundingBox())!.y - y)).toBeLessThan(3);
  });

  it('unblocks from a box, which delivers its words as a comment', async () => {
    const { page, project } = dashboard;
    await button(cart(), 'Unblock').click();
    await gone(typed());
    await expect.poll(async () => (await lastThread()).messages[0].state).toBe('delivered');
    await gone(dialog(page));
    expect(project.prompt(await project.settled('prices'), 5)).toContain('Typed offline, still');
  });

  it('does not bring back sent words that a closed tab thought unsaved', async () => {
    const { page, project } = dashboard;
    await dashboard.visit('/tasks/prices/review');
    const lossy = await openLossyTab('/tasks/prices/review');
    lossy.loseAnswers();
    await box(lossy.page, 'Feedback').fill('Say it once');
    await expect.poll(() => box(page, 'Feedback').inputValue()).toBe('Say it once');
    await lossy.page.close();
    await project.lazy('unblock', 'prices', '-m', 'Say it once');
    await project.settled('prices');
    await expect.poll(() => box(page, 'Feedback').inputValue()).toBe('');

    await page.reload();
    expect(await box(page, 'Feedback').inputValue()).toBe('');
  });

  it('keeps a refused tick through a reload, and saves it when asked again', async () => {
    const page = await dashboard.page.context().newPage();
    let isRefusing = true;
    await page.routeWebSocket(/./, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage(async (message) => {
        const { id, method } = JSON.parse(String(message));
        if (method !== 'lazy/drafts/tick') return server.send(message);
        // The page's own retries stay refused, so that it is the button that saves.
        if (!isRefusing && (await page.evaluate('window.wasPressed'))) return server.send(message);
        const error = { code: -32603, message: 'The disk is full.' };
        socket.send(JSON.stringify({ jsonrpc: '2.0', id, error }));
      });
    });
    await dashboard.open('/tasks/prices/verify', page);
    const verified = field(card(page, 'Step 2'), 'Verified');
    const retry = button(statusBar(page), /^Not saved: try again/);
    await verified.check();
    await retry.waitFor();
    await page.reload();
    await retry.waitFor();
    expect(await verified.isChecked()).toBe(true);
    await page.setViewportSize({ width: 390, height: 844 });
    const { x, width } = (await retry.boundingBox())!;
    expect(x + width).toBeLessThan(390);

    await page.evaluate("addEventListener('click', () => (window.wasPressed = true), true)");
    isRefusing = false;
    await retry.click();
    await gone(retry);
    const client = await dashboard.project.connect();
    expect(await client.all('lazy/drafts/ticks', { task: 'prices' })).toMatchObject([
      { kind: 'step' },
    ]);
    await page.close();
  });

  it('does not keep saving a box that holds only blanks', async () => {
    const { page } = dashboard;
    const saves = [];
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => {
        const { method, params } = JSON.parse(String(payload));
        if (method === 'lazy/drafts/save' && params.box === 'feedback') saves.push(params.text);
      }),
    );
    await dashboard.open('/tasks/prices/review');
    await box(page, 'Feedback').fill('Soon');
    await expect.poll(drafts).toEqual(['Soon']);
    await box(page, 'Feedback').fill(' ');
    await expect.poll(drafts).toEqual([]);
    for (const id of ['turns', 'commits', 'comments']) await tab(page, id).click();
    await box(page, 'New comment').fill('Later');
    await sees(page, 'Draft saved');
    expect(saves).toEqual(['Soon', ' ']);
  });

  it('names the turn in words typed under the steps, and groups notes by delivery', async () => {
    const { page, project } = dashboard;
    const words = box(page, 'About the task, while verifying turn 1');
    const group = (name: string) => page.getByRole('region', { name });
    await tab(page, 'verify').click();
    await words.fill('The cart is empty.');
    await sees(page, 'Draft saved');
    await dashboard.audit('verify-box');
    await button(page, 'Add comment').click();
    await expect.poll(() => words.inputValue()).toBe('');
    await tab(page, 'comments').click();
    await sees(group('Seen by the agent'), 'Only once.');
    await sees(group('Queued for the next turn'), 'While verifying turn 1:');
    await dashboard.audit('comment-groups');

    await tab(page, 'verify').click();
    await words.fill('Fill it.');
    await button(page, 'Unblock').click();
    await expect.poll(() => words.inputValue()).toBe('');
    await tab(page, 'comments').click();
    await sees(group('Seen by the agent'), 'The cart is empty.');
    await gone(group('Queued for the next turn'));
    expect(project.prompt(await project.settled('prices'), 7)).toContain(
      'While verifying turn 1:\n\nFill it.',
    );
  });

  it('has Accept in the status bar of a phone, and of no wider window', async () => {
    const { page } = dashboard;
    const accept = button(statusBar(page), 'Accept');
    await page.setViewportSize({ width: 390, height: 844 });
    const { x, width } = (await accept.boundingBox())!;
    expect(x + width).toBeLessThan(390);
    await accept.click();
    await box(dialog(page), 'Reason').waitFor();
    await page.keyboard.press('Escape');
    await page.setViewportSize(WIDE);
    await gone(accept);
  });
});
