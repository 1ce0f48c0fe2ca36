import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { writeFiles } from '../../support/sandbox';
import { calls, commits, says } from '../support/agent-steps';
import { takeOver } from '../support/take-over';
import type { Workbench } from '../support/workbench';

const REPORT = {
  sections: [
    { kind: 'behavior_change', body: 'Orders over **50** now ship for free.' },
    { kind: 'how_to_verify', body: '1. Run `python cart.py`.\n2. Order for 60.' },
  ],
};
const AGENT = `${commits('Ship large orders for free', { 'cart.py': 'FREE_FROM = 50\n' })}
${calls('lazy_report', REPORT)}
${says('Shipping is free from 50. [Quit](command:workbench.action.quit)')}`;

export function commandsTests(code: Workbench) {
  takeOver(code, {
    agent: AGENT,
    prepare: async ({ project }) => {
      await project.work('shipping', '--prompt', 'Ship large orders for free.\n\n- Keep the tax.');
    },
  });
  // The commands and a draft must work with lazy's views closed.
  beforeAll(() => code.palette('View: Show Explorer'));

  const editor = () => code.page.locator('.editor-instance .monaco-editor[data-uri*=".md"]');
  const lens = (text: string) => editor().locator('.codelens-decoration a', { hasText: text });

  it('lists the worktrees to clean up, and removes them once the person agrees', async () => {
    const folder = join(code.project.layout().worktrees, 'old-idea');
    writeFiles(folder, { notes: 'unsaved' });
    await code.palette('lazy: Clean Up…');
    await code.pick('that no task is using');
    await code.dialog.getByText('old-idea').waitFor();
    await code.screenshot('clean-up');
    expect(existsSync(folder)).toBe(true);

    await code.button(code.dialog, /^Remove$/).click();
    await code.notification('Removed 1 worktree').waitFor();
    expect(existsSync(folder)).toBe(false);
  });

  it('shows a task on a page, where an agent has no command link', async () => {
    await code.palette('lazy: Show Task');
    await code.pick('shipping');
    const page = code.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await page.getByText('now ship for free').waitFor();
    expect(await page.locator('a', { hasText: 'Quit' }).count()).toBe(0);
    await code.screenshotThemes('task-page');
    await code.palette('View: Close All Editors');
  });

  it('keeps a draft and its pasted image through a reload, and then sends it', async () => {
    const { page, project } = code;
    await code.palette('lazy: New Task…');
    await code.answer('What is the goal', 'Round the totals');
    await lens('Create Task').waitFor();
    await code.screenshot('draft-empty');
    await page.keyboard.type('Round to whole cents, as in ');
    await editor()
      .locator('.native-edit-context, textarea.inputarea')
      .first()
      .evaluate((target) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File(['pixels'], 'receipt.png', { type: 'image/png' }));
        target.dispatchEvent(
          new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
        );
      });
    await editor().locator('.view-line', { hasText: 'receipt.png' }).waitFor();
    // A tab also looks clean while an earlier text is being saved.
    await expect.poll(() => code.draftTexts()).toEqual([expect.stringContaining('receipt.png')]);
    await code.tab('Round the totals').and(page.locator(':not(.dirty)')).waitFor();

    const reloaded = page.waitForEvent('load');
    await code.palette('Developer: Reload Window');
    await reloaded;
    await lens('receipt.png').waitFor();
    await code.screenshotThemes('draft');
    await lens('Create Task').click();
    await code.quickPickRow('Add to Backlog').waitFor();
    await code.screenshot('draft-options');
    await code.pick('Add to Backlog');
    await code.tab('Round the totals').waitFor({ state: 'detached' });
    expect(await project.lazy('show', 'round-the-totals')).toMatchObject({
      prompt: 'Round to whole cents, as in `receipt.png`',
    });
    expect(await project.text('artifact', 'list', 'round-the-totals')).toContain('receipt.png');
  });

  it('leads from a refusal to an accept by its buttons', async () => {
    const { project } = code;
    await project.text('comment', 'shipping', '--file', 'cart.py', '--line', '1', '-m', 'Why 50?');
    await code.palette('lazy: Accept Task…');
    await code.pick('shipping');
    const refusal = code.notification('1 comment that its agent has not seen');
    await refusal.waitFor();
    await code.screenshotThemes('refusal');
    // A toast that has timed out is still in the list.
    await code.palette('Notifications: Show Notifications');
    await code.button(code.page.locator('.notifications-center'), 'Accept anyway').click();
    await code.quickInput.getByText(/^Accept shipping at [0-9a-f]{7} into main$/).waitFor();
    await code.screenshotThemes('accept-pick');
    await code.pick('Do shipping');
    await expect.poll(() => project.git('log', '-1', '--format=%s')).toBe('Do shipping');
    // The next suite could not close a task that is still merging.
    await expect.poll(async () => (await project.lazy('show', 'shipping')).status).toBe('complete');
  });
}
