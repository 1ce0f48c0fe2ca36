import type { Locator, Page } from 'playwright-core';

type Text = string | RegExp;
type Side = 'original' | 'modified';

/** The parts of the workbench, found and worked as a person would. */
export function controlsOf(page: Page) {
  const quickInput = page.locator('.quick-input-widget');
  const quickInputBox = quickInput.locator('.quick-input-box input');
  const sidebar = page.locator('.part.sidebar');

  const button = (within: Locator, name: Text) =>
    within.getByRole('button', { name }).filter({ visible: true }).first();
  const quickPickRow = (text: Text) =>
    quickInput.locator('.monaco-list-row', { hasText: text }).filter({ visible: true }).first();

  /** A view of the side bar, by its title or its place. */
  const view = (title: Text | number) =>
    typeof title === 'number'
      ? sidebar.locator('.pane').nth(title)
      : sidebar.locator('.pane', { has: page.locator('.pane-header .title', { hasText: title }) });
  const row = (title: Text | number, text: Text) =>
    view(title).locator('.monaco-list-row', { hasText: text }).first();

  const diffSide = (side: Side) =>
    page.locator(`.monaco-diff-editor .editor.${side}`).filter({ visible: true });
  /** The editor draws spaces as no-break spaces, which a string matches but a RegExp's space does not. */
  const diffLine = (text: Text, side: Side = 'modified') =>
    diffSide(side).locator('.lines-content > .view-lines > .view-line', { hasText: text }).first();

  async function setExpanded(title: Text | number, expanded: boolean) {
    const header = view(title).locator('.pane-header');
    // A view that comes or goes moves the others from under the pointer.
    await retrying(async (timeout) => {
      if ((await header.getAttribute('aria-expanded')) === String(expanded)) return;
      await header.click({ position: { x: 10, y: 10 }, timeout });
      await header.and(page.locator(`[aria-expanded=${expanded}]`)).waitFor({ timeout });
    });
  }

  /** Gives a function that tells whether a click has since arrived within `selector`. */
  async function watchForClick(selector: string) {
    await page.evaluate(`globalThis.awaitsClickOn = '${selector}';
      globalThis.noteClick ??= ({ target }) => {
        if (awaitsClickOn && target.closest?.(awaitsClickOn)) awaitsClickOn = null;
      };
      addEventListener('click', noteClick, { capture: true })`);
    return () => page.evaluate<boolean>('!globalThis.awaitsClickOn');
  }

  return {
    button,
    quickInput,
    quickPickRow,
    view,
    row,
    diffSide,
    diffLine,
    dialog: page.locator('.monaco-dialog-box'),
    statusBarItem: (text: Text) => page.locator('.statusbar-item', { hasText: text }).first(),
    tab: (text: Text) => page.locator('.tabs-container .tab', { hasText: text }).first(),
    editorAction: (name: Text) =>
      button(page.locator('.editor-group-container.active .editor-actions'), name),
    notification: (text: Text) =>
      page.locator('.notification-list-item', { hasText: text }).first(),
    thread: (text: Text) =>
      page.locator('.review-widget', { hasText: text }).filter({ visible: true }).first(),
    expandView: (title: Text | number) => setExpanded(title, true),
    collapseView: (title: Text | number) => setExpanded(title, false),

    /** Runs a command by its name in the palette, such as "lazy: New Task". */
    async palette(command: string) {
      const hasArrived = await watchForClick('.quick-input-list');
      // The palette lists the commands that were there when it opened, and closes if a terminal or
      // a webview takes the focus late. A slow click that did arrive must not be made again.
      await retrying(async (timeout) => {
        if (await hasArrived()) return;
        if (await quickInput.isVisible()) await page.keyboard.press('Escape');
        await page.keyboard.press('F1');
        await quickInputBox.fill(`>${command}`, { timeout });
        await quickPickRow(command).click({ timeout });
      });
    },

    pick: (text: Text) => quickPickRow(text).click(),

    /** Answers the input box that shows `asking` in its title, prompt or placeholder. */
    async answer(asking: Text, text: string) {
      const shown = quickInput
        .filter({ hasText: asking })
        .or(quickInput.filter({ has: page.getByPlaceholder(asking) }));
      await shown.locator('.quick-input-box input').fill(text);
      await page.keyboard.press('Enter');
    },

    async openSidebar() {
      const item = page.locator('.activitybar .action-item', {
        has: page.locator('.action-label[aria-label^="lazy"]'),
      });
      if ((await item.getAttribute('aria-selected')) !== 'true') await item.click();
      await sidebar.locator('.composite.title', { hasText: 'lazy' }).waitFor();
    },

    /** Clicks a button that shows while the pointer is on a row or a view. */
    async clickAction(on: Locator, name: Text) {
      const hasArrived = await watchForClick('.action-item');
      await retrying(async (timeout) => {
        if (await hasArrived()) return;
        await on.hover({ timeout });
        await button(on, name).click({ timeout });
        // A button that is drawn again between the press and the release gets no click.
        if (!(await hasArrived())) throw new Error(`The click on ${name} was dropped.`);
      });
    },

    /** VS Code drops a click on a tree that it is drawing again, so this clicks until `result` shows. */
    async clickFor(on: Locator, result: Locator) {
      await on.waitFor();
      await retrying(async (timeout) => {
        await on.click({ timeout });
        await result.waitFor({ timeout: 5 * timeout });
      });
    },

    /** A right click is dropped in the same way. */
    async contextMenu(on: Locator, name: Text) {
      const item = page.getByRole('menuitem', { name }).filter({ visible: true }).first();
      await on.waitFor();
      await retrying(async (timeout) => {
        const menus = page.locator('.monaco-menu').filter({ visible: true });
        if ((await menus.count()) > 0) await page.keyboard.press('Escape');
        await on.click({ button: 'right', timeout });
        // A menu ignores a click that comes right after it opened, but not a key.
        await item.hover({ timeout: 2 * timeout });
      });
      await page.keyboard.press('Enter');
    },

    /** Opens a comment box on a line of the diff, and returns its widget with the focus in it. */
    async startComment(text: Text, side: Side = 'modified') {
      const line = diffLine(text, side);
      const glyph = diffSide(side).locator('.comment-range-glyph').first();
      const focused = page.locator('.comment-form .monaco-editor.focused');
      await glyph.waitFor({ state: 'attached' });
      await line.hover({ position: { x: 5, y: 5 } });
      const [across, down] = [await boxOf(glyph), await boxOf(line)];
      await page.mouse.click(across.x + across.width / 2, down.y + down.height / 2);
      await focused.waitFor();
      return page.locator('.review-widget', { has: focused });
    },
  };
}

/** For steps that have no effect until the window is ready for them, which nothing announces. */
async function retrying(attempt: (timeout: number) => Promise<void>) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(2000 * tries);
    } catch (error) {
      if (tries === 8) throw error;
    }
  }
}

/** The editor replaces a line as it colours it, and one that is being replaced has no box. */
async function boxOf(part: Locator) {
  for (let tries = 0; tries < 20; tries += 1) {
    const box = await part.boundingBox();
    if (box !== null) return box;
  }
  throw new Error(`${part} is not on screen.`);
}
