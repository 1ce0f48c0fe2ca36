import type { Workbench } from '../support/workbench';

/** By its place, since its title names the task. */
const UNDER_REVIEW = 1;

/** Each starts from the window as the one before left it. */
export const SCENES: Record<string, (code: Workbench) => Promise<void>> = {
  review: showReview,

  async protected(code) {
    await code.clickFor(fileRow(code, 'test_login.py'), code.thread('It expected a tenth'));
  },

  async changes(code) {
    await code.palette('lazy: Open Changes');
    await code.page.locator('.multiDiffEntry', { hasText: 'class Limiter' }).waitFor();
  },

  async task(code) {
    await code.contextMenu(code.row('Review Queue', 'rate-limit'), 'Show Task');
    await preview(code).getByText('a login gets a 429').waitFor();
  },

  async refusal(code) {
    await code.clickAction(code.view(UNDER_REVIEW).locator('.pane-header'), 'Accept');
    await code.notification('protected file').waitFor();
  },

  async draft(code) {
    await code.palette('Notifications: Clear All Notifications');
    await code.clickAction(code.view(UNDER_REVIEW).locator('.pane-header'), 'Unblock');
    await code.page.locator('.monaco-editor.focused[data-uri^="lazy-draft:"]').waitFor();
    await code.page.keyboard.type('Read the limit from the settings.');
  },

  async raised(code) {
    await code.collapseView(UNDER_REVIEW);
    await code.expandView('Raised');
    await code.expandView('Inbox');
    await code.row('Raised', 'Round half a cent').click();
    await preview(code).getByText('as the till does').waitFor();
    await code.clickAction(code.row('Tasks', 'isbn-search'), 'Watch Agent');
    await code.page.locator('.xterm-rows', { hasText: 'Running the tests' }).waitFor();
  },

  async inbox(code) {
    code.project.configure({ remote: { push_on_accept: true } });
    await code.project.run([
      'accept',
      'rate-limit',
      '--yes',
      '--approve-file',
      'tests/test_login.py',
    ]);
    await code.clickFor(code.row('Inbox', 'rate-limit'), code.tab('Message'));
    await preview(code).getByText('What to do').waitFor();
  },

  async stopped(code) {
    await code.project.text('daemon', 'stop', '--yes');
    await code.statusBarItem('daemon down').waitFor();
  },
};

export async function showReview(code: Workbench) {
  await code.openSidebar();
  await code.clickFor(code.row('Review Queue', 'rate-limit'), fileRow(code, '1 comment'));
  await code.row('Tasks', 'Running the tests').waitFor();
  const tick = fileRow(code, 'limiter.py').getByRole('checkbox');
  await code.clickFor(tick, code.row(UNDER_REVIEW, '1/3 viewed'));
  await code.page.mouse.move(900, 885);
  await code.clickFor(fileRow(code, '1 comment'), code.thread('only the guesser waits'));
  await code.page.mouse.move(900, 885);
}

/** The last, as a protected file is among the gates too. */
function fileRow(code: Workbench, name: string | RegExp) {
  return code.view(UNDER_REVIEW).locator('.monaco-list-row', { hasText: name }).last();
}

function preview({ page }: Workbench) {
  return page.locator('iframe.webview.ready:visible').contentFrame().frameLocator('#active-frame');
}
