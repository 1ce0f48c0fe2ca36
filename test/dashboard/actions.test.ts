import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { calls } from '../vscode/support/agent-steps';
import { box, button, dialog, field, gone, link, sees, statusBar, tab } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'acting from the dashboard', () => {
  const dashboard = suiteDashboard();
  const show = (code: string) => dashboard.project.lazy('show', code);
  const status = (name: string) => sees(statusBar(dashboard.page), name);

  /** Opens an action from the row or its menu, fills in its dialog and sends it. */
  async function act(name: string, fields: Record<string, string> = {}, submit = name) {
    const { page } = dashboard;
    const actions = page.getByRole('group', { name: 'Actions' });
    await button(actions, 'More actions').click();
    await button(actions, name).click();
    for (const [label, value] of Object.entries(fields))
      await field(dialog(page), label).fill(value);
    await button(dialog(page), submit).click();
    await gone(dialog(page));
  }

  it('edits a task, and keeps the earlier prompt', async () => {
    const { page, project } = dashboard;
    await project.lazy(
      'create',
      '--code',
      'one',
      '--goal',
      'First goal',
      '--prompt',
      'First words',
    );
    await dashboard.open('/tasks/one/edit');
    await field(page, 'Prompt').fill('Second words');
    await field(page, 'Effort').selectOption('high');
    await button(page, 'Save').click();
    await page.getByText('Prompt history').click();
    await sees(page, 'First words');
    expect(await show('one')).toMatchObject({ prompt: 'Second words', effort: 'high' });
  });

  it('does nothing by a link alone', async () => {
    await dashboard.open('/tasks/one?do=start');
    await button(dialog(dashboard.page), 'Cancel').click();
    expect((await show('one')).status).toBe('backlog');
  });

  it('starts, stops, resumes, syncs, tags, closes and reopens', async () => {
    const { page, project } = dashboard;
    project.agentFor('one', 'await_file go; echo one > one; commit One');
    await act('Start');
    await status('working');
    await act('Stop', { Reason: 'Wrong file' });
    expect((await show('one')).stopped).toEqual({ reason: 'Wrong file' });
    project.release(await show('one'), 'go');
    await act('Resume');
    await project.settled('one');

    project.commit({ upstream: 'new\n' }, 'Upstream');
    await act('Sync');
    await sees(page, 'one now has what is on main.');
    await act('Tags', { 'New tags': '#red blue' }, 'Add');
    await act('Close', { Reason: 'Not now' });
    await status('abandoned');
    await act('Reopen');
    expect(await show('one')).toMatchObject({ status: 'blocked', tags: ['blue', 'red'] });
  });

  it('clones, reparents and redoes', async () => {
    const { page, origin } = dashboard;
    await act('Clone', { Code: 'two' });
    await page.waitForURL(`${origin}/tasks/two`);
    await act('Reparent', { 'New parent': 'one' });
    await act('Redo', { Code: 'three' });
    await page.waitForURL(`${origin}/tasks/three`);
    expect(await show('three')).toMatchObject({
      parent: 'one',
      origin: { kind: 'redo', task: 'two' },
    });
  });

  it('adds a note, and keeps, shows and gives back a file', async () => {
    const { page } = dashboard;
    await tab(page, 'comments').click();
    await box(page, 'New comment').fill('Mind the gap.');
    await button(page, 'Add comment').click();
    await sees(page, 'Goes with the next turn');
    await tab(page, 'artifacts').click();
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'log.txt', mimeType: 'text/plain', buffer: Buffer.from('größe\n') });
    const download = page.waitForEvent('download');
    await button(page, 'Download log.txt').click();
    expect((await (await (await download).createReadStream()).toArray()).join('')).toBe('größe\n');
    await button(page, 'View log.txt').click();
    await sees(dialog(page), 'größe');
  });

  it('links a branch, has a failed check sent back, and reverts an accept', async () => {
    const { page, project } = dashboard;
    project.git('switch', '--quiet', '--create', 'theirs');
    project.commit({ theirs: 'x\n' }, 'Their work');
    project.git('switch', '--quiet', 'main');
    await dashboard.open('/tasks/link');
    await field(page, 'Branch').fill('theirs');
    await field(page, 'Code').fill('linked');
    await button(page, 'Link').click();
    await sees(page, 'Linked to');

    project.configure({ automation: { accept_check: 'echo "2 tests fail"; exit 1' } });
    await tab(page, 'review').click();
    await button(page, 'Accept').click();
    await button(dialog(page), 'Accept').click();
    await dialog(page).getByRole('list', { name: 'Steps' }).locator('.bad').waitFor();
    await dashboard.audit('check-failed');
    await page.keyboard.press('Escape');
    await sees(page.locator('pre'), '2 tests fail');

    project.resetConfig();
    await project.lazy('accept', 'linked');
    await act('Revert');
    await expect.poll(() => project.git('ls-tree', '--name-only', 'main')).not.toContain('theirs');
  });

  it('flags and promotes a raised item', async () => {
    const { page, project, origin } = dashboard;
    project.agentFor(
      'noisy',
      calls('lazy_raise', { blocking: false, content: 'The logs are noisy.' }),
    );
    await project.work('noisy');
    await dashboard.open('/raised');
    await button(page, 'Make it blocking').click();
    await link(page, 'For information').click();
    await sees(page, 'No item matches');
    await link(page, 'Blocking').click();
    await link(page, 'The logs are noisy.').click();
    await button(page, 'Promote to task').click();
    await field(dialog(page), 'Code').fill('quiet');
    await button(dialog(page), 'Promote').click();
    await page.waitForURL(`${origin}/tasks/quiet`);
    expect((await show('quiet')).status).toBe('backlog');
  });

  it('shows a message in the inbox as it comes, and marks it as read', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/inbox');
    await sees(page, 'No unread messages');
    project.git('remote', 'add', 'origin', `${project.box.folder}/missing.git`);
    project.configure({ remote: { push_on_accept: true } });
    await project.work('pushed');
    await project.run(['accept', 'pushed']);
    await button(page, 'Mark as read').waitFor();
    await dashboard.audit('inbox-unread');
    await button(page, 'Mark all as read').click();
    await sees(page, 'No unread messages');
    project.resetConfig();
  });

  it('changes a setting, stores a credential and runs the doctor', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/settings');
    await button(page, 'Change automation.setup_timeout').click();
    await field(page, 'Value').fill('soon');
    await button(page, 'Save').click();
    await dialog(page).getByRole('alert').waitFor();
    await field(page, 'Value').fill('77');
    await button(page, 'Save').click();
    await gone(dialog(page));
    expect(await project.text('config', 'get', 'automation.setup_timeout')).toContain('77');

    await link(page, 'Credentials').click();
    await button(page, 'Add a credential').click();
    await field(page, 'Secret').fill('sk-ant-made-up');
    await button(page, 'Store').click();
    await button(page, 'Remove anthropic').click();
    await button(dialog(page), 'Remove').click();
    await sees(page, 'No credentials');

    await link(page, 'Doctor').click();
    await button(page, 'Run').click();
    await sees(page, 'Last run');
    await dashboard.audit('doctor');
  });

  it('signs this browser out', async () => {
    const { page } = dashboard;
    await link(page, 'Browsers').click();
    await button(page, 'Sign out').click();
    await expect.poll(async () => dashboard.project.lazy('dashboard', '--sessions')).toEqual([]);
    await sees(page, /signed out|Sign in/i);
  });
});
