import { expect, it } from 'vitest';
import { calls } from '../support/agent-steps';
import type { Workbench } from '../support/workbench';

const progress = (message: string) => calls('lazy_update_progress', { message });
const writes = (file: string) =>
  `mkdir -p src; echo $LAZY_TASK > src/${file}; commit Work; ${calls('lazy_final', { note: 'Done, with tests.' })}`;

let busy: { id: string };

/** For before the window opens. */
export async function prepareSidebar({ project }: Workbench) {
  const question = {
    blocking: true,
    content:
      'Should sessions outlive a restart?\n\nThey are kept in a `Map<string, Session>` now.\n\n<img src="x"> ![a](x)',
    options: ['Keep them in memory', 'Store them in SQLite'],
  };
  project.agentFor('login', `${calls('lazy_raise', question)}; ${writes('routes.ts')}`);
  project.agentFor('logout', writes('routes.ts'));
  project.agentFor(
    'search',
    `echo Indexing.; ${progress('Reading the code')}; await_file next; ${progress('Running the tests')}; await_file end; ${writes('search.ts')}`,
  );
  await project.work('login');
  await project.work('logout');
  await project.text('create', '--code', 'captcha', '--goal', 'Add a captcha', '--parent', 'login');
  busy = await project.start('search');
}

export function sidebarTests(code: Workbench) {
  const attribute = (view: string, text: string | RegExp, name: string) =>
    code.row(view, text).getAttribute(name);

  it('says nothing of the tasks that were waiting when the window opened', async () => {
    await code.statusBarItem(/1 running.*2 need you/).click();
    await code.row('Review Queue', 'logout').waitFor();
    const badge = code.page.locator('.activitybar .badge[aria-label^="lazy"] .badge-content');
    await expect.poll(() => badge.textContent()).toBe('2');
    expect(await code.notification(/needs? you|ready for review/).count()).toBe(0);
  });

  it('keeps selection and expansion while rows change, come and go', async () => {
    await code.collapseView(1);
    await code
      .row('Tasks', /^logout.*would conflict with login/)
      .locator('.monaco-tl-twistie')
      .click();
    await code.row('Tasks', /^Would conflict with login/).click();
    await code.row('Tasks', 'routes.ts').waitFor();
    await code
      .row('Tasks', /^login/)
      .locator('.monaco-tl-twistie')
      .click();
    await code
      .row('Tasks', /^Would conflict with login/)
      .locator('.monaco-tl-twistie')
      .click({ clickCount: 1 });
    await code.row('Tasks', /^Would conflict with login/).click();

    code.project.release(busy, 'next');
    await code.row('Tasks', 'Running the tests').waitFor();
    await code.project.text('create', '--code', 'later', '--goal', 'Come and go');
    await code.row('Tasks', 'later').waitFor();
    await code.project.text('close', 'later', '--yes', '--reason', 'No.');
    await code.row('Tasks', 'Finished').waitFor();

    expect(await attribute('Tasks', /^login/, 'aria-expanded')).toBe('false');
    expect(await attribute('Tasks', /^logout/, 'aria-expanded')).toBe('true');
    expect(await attribute('Tasks', /^Would conflict with login/, 'aria-expanded')).toBe('true');
    expect(await attribute('Tasks', /^Would conflict with login/, 'aria-selected')).toBe('true');
  });

  it('shows the first subtask of a task without being asked', async () => {
    await code.project.text('create', '--code', 'ranking', '--goal', 'Rank', '--parent', 'search');
    await code.row('Tasks', 'ranking').waitFor();
    expect(await attribute('Tasks', 'ranking', 'aria-level')).toBe('2');
  });

  it('watches an agent, and tells when it is done', async () => {
    await code.clickAction(code.row('Tasks', /^search/), 'Watch Agent');
    await code.page.locator('.terminal-wrapper .xterm-rows', { hasText: 'Indexing.' }).waitFor();
    code.project.release(busy, 'end');
    const told = code.notification('search is ready for review');
    await told.waitFor();
    await code.row('Tasks', /^logout/).hover();
    await code.page.locator('.monaco-hover', { hasText: 'lazy/logout' }).waitFor();
    expect(await told.locator('.monaco-button').allInnerTexts()).toEqual(['Review', 'Turn Off']);
  });

  it('shows a raised item in full, without its images, and takes an answer', async () => {
    await code.collapseView('Tasks');
    await code.expandView('Raised');
    await code.row('Raised', 'Should sessions').click();
    const body = code.page
      .frameLocator('iframe.webview.ready')
      .frameLocator('#active-frame')
      .locator('body');
    await body.getByText('Store them in SQLite').waitFor();
    expect(await body.locator('img').count()).toBe(0);

    await code.clickAction(code.row('Raised', 'Should sessions'), 'Decide Raised Item');
    await code.quickPickRow('Promote to Task').waitFor();
    await code.page.keyboard.press('Escape');
    code.project.configure({ remote: { push_on_accept: true } });
    await code.project.run(['accept', 'logout', '--yes']);
    await code.expandView('Inbox');
    await code.expandView('Tasks');
    await code.collapseView('Review Queue');
    await code.row('Inbox', 'unread').waitFor();

    await code.clickAction(code.row('Raised', 'Store them in SQLite'), 'Answer with This Option');
    await body.getByText('The agent reads this with the next turn').waitFor();
    await code.row('Inbox', 'unread').click();
    await code.tab('Message').waitFor();
  });

  it("begins a task from the view's title", async () => {
    await code.clickAction(code.view('Tasks').locator('.pane-header'), 'New Task');
    await expect.poll(() => code.quickInput.innerText()).toContain('What is the goal');
    await code.page.keyboard.press('Escape');
  });

  it('shows a place in the queue, and the limit behind it', async () => {
    code.project.configure({ limits: { max_concurrent_tasks: 1 } });
    for (const task of ['ahead', 'behind']) {
      code.project.agentFor(task, 'await_file never');
      await code.project.start(task);
    }
    await code.row('Tasks', /^behind.*in line for a slot/).waitFor();
    await code.statusBarItem('all slots in use').click();
    expect(await code.quickPickRow('Slots').innerText()).toContain('1 of 1 in use: ahead');
    await code.quickPickRow(/behind.*waiting/).waitFor();
    await code.screenshot('usage-limits');
    await code.page.keyboard.press('Escape');

    for (const task of ['behind', 'ahead']) await code.project.text('close', task, '--yes');
    await code.statusBarItem('all slots in use').waitFor({ state: 'hidden' });
  });

  it('says that the daemon is down, and comes back as it was', async () => {
    await code.project.text('daemon', 'stop', '--yes');
    await code.statusBarItem('daemon down').waitFor();
    await code.row('Raised', 'The daemon is down').click();
    await code.row('Tasks', 'ranking').waitFor();
    expect(await attribute('Tasks', /^login/, 'aria-expanded')).toBe('false');
  });
}
