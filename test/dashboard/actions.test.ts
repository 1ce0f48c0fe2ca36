import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { BUILT_IN_PROFILES, HARNESSES } from '../../server/agents/registry';
import { describeIf } from '../support/requirements';
import { calls, says } from '../vscode/support/agent-steps';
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
    await act('Reopen', { Reason: 'Now it is time' });
    await tab(page, 'comments').click();
    await sees(page.getByRole('article'), 'Reopened: Now it is time');
    expect(await show('one')).toMatchObject({ status: 'blocked', tags: ['blue', 'red'] });
  });

  it('clones, reparents and redoes', async () => {
    const { page, origin } = dashboard;
    await act('Clone', { Code: 'two' });
    await page.waitForURL(`${origin}/tasks/two`);
    await act('Reparent', { 'New parent': 'one' });
    await act('Redo', { Code: 'three', Reason: 'A false start' });
    await page.waitForURL(`${origin}/tasks/three`);
    expect(await show('three')).toMatchObject({
      parent: 'one',
      origin: { kind: 'redo', task: 'two' },
    });
    const { history } = await (
      await dashboard.project.connect()
    ).call('lazy/tasks/get', { task: 'two' });
    expect(history.at(-1).reason).toContain('A false start');
  });

  it('adds a note, and keeps, shows and gives back a file', async () => {
    const { page } = dashboard;
    await tab(page, 'comments').click();
    await box(page, 'New comment').fill('Mind the gap.');
    await button(page, 'Add comment').click();
    await sees(page.getByRole('region', { name: 'Queued for the next turn' }), 'Mind the gap.');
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
    await box(page, 'Your response').fill('Start with the proxy.');
    await sees(page, 'Draft saved');
    await page.evaluate('localStorage.clear()');
    await dashboard.open('/tasks/noisy/raised');
    await expect.poll(() => box(page, 'Your response').inputValue()).toBe('Start with the proxy.');
    await field(page, 'Viewed').check();
    await gone(box(page, 'Your response'));
    await link(page.getByRole('article'), /^[0-9a-f]{8}$/).click();
    await button(page, 'Promote to task').click();
    await field(dialog(page), 'Code').fill('quiet');
    await button(dialog(page), 'Promote').click();
    await page.waitForURL(`${origin}/tasks/quiet`);
    expect(await show('quiet')).toMatchObject({
      status: 'backlog',
      prompt: expect.stringContaining('Start with the proxy.'),
    });
    const client = await project.connect();
    await expect.poll(() => client.all('lazy/drafts/list', { task: 'noisy' })).toEqual([]);
  });

  it('shows a message in the inbox as it comes, and marks it as read', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/inbox');
    await sees(page, 'No unread messages');
    // A missing folder with the task's name, so that git's error has a name to link.
    project.git('remote', 'add', 'origin', 'not-pushed');
    project.configure({ remote: { push_on_accept: true } });
    await project.work('not-pushed');
    await project.run(['accept', 'not-pushed']);
    await button(page, 'Mark as read').waitFor();
    await link(page.getByRole('alert'), 'not-pushed').first().waitFor();
    await dashboard.audit('inbox-unread');
    await button(page, 'Mark all as read').click();
    await sees(page, 'No unread messages');
    project.resetConfig();
  });

  const profiles = () =>
    field(dashboard.page, 'Agent profile')
      .locator('optgroup')
      .evaluateAll((groups) =>
        groups.map((group) => [
          group.getAttribute('label'),
          ...[...group.children].map((option) => option.textContent),
        ]),
      );
  const CONFIGURED = [
    'Configured profiles (lazy.toml)',
    'script: command · default model · no endpoint · no credential',
  ];
  const BUILT_IN = [
    'Built-in profiles',
    'claude-code: claude-code · default model · https://api.anthropic.com · credential anthropic',
    ...BUILT_IN_PROFILES.slice(1).map((name) => {
      const { endpoint, credential } = HARNESSES[name].defaults;
      return `${name}: ${name} · default model · ${endpoint} · credential ${credential}`;
    }),
  ];

  it('offers the configured profiles before the built-in one, each with what it runs', async () => {
    const { page, project, origin } = dashboard;
    const deep = {
      harness: 'claude-code',
      model: 'big',
      endpoint: 'https://models.invalid',
      credential: 'work',
      description: 'For hard problems',
    };
    project.configure({ agents: { deep } });
    await dashboard.open('/tasks/new');
    await expect
      .poll(profiles)
      .toEqual([
        [...CONFIGURED, 'deep: claude-code · big · https://models.invalid · credential work'],
        BUILT_IN,
      ]);
    await field(page, 'Goal').fill('Think');
    await field(page, 'Agent profile').selectOption('deep');
    await sees(page, 'For hard problems');
    await dashboard.audit('profiles');
    await button(page, 'Create task').click();
    await page.waitForURL(`${origin}/tasks/think`);
    expect((await show('think')).agent).toBe('deep');
  });

  it('keeps a profile that lazy.toml has lost pinned on its task', async () => {
    const { page, project, origin } = dashboard;
    project.resetConfig();
    await dashboard.open('/tasks/think/edit');
    await expect.poll(profiles).toEqual([CONFIGURED, BUILT_IN, ['Pinned on this task', 'deep']]);
    expect(await field(page, 'Agent profile').inputValue()).toBe('deep');
    await dashboard.audit('profile-pinned');
    await field(page, 'Agent profile').selectOption('script');
    await field(page, 'Agent profile').selectOption('deep');
    await field(page, 'Goal').fill('Think again');
    await button(page, 'Save').click();
    await page.waitForURL(`${origin}/tasks/think`);
    expect(await show('think')).toMatchObject({ goal: 'Think again', agent: 'deep' });
  });

  it('says when lazy.toml cannot be read, and offers only the built-in profile', async () => {
    const { page, project } = dashboard;
    onTestFinished(() => project.resetConfig());
    appendFileSync(join(project.root, 'lazy.toml'), '\n[unclosed\n');
    await dashboard.open('/tasks/think/edit');
    await sees(page, 'lazy.toml cannot be read');
    expect(await profiles()).toEqual([BUILT_IN, ['Pinned on this task', 'deep']]);
    await dashboard.audit('profiles-unreadable');
  });

  it('shows each report with the turn that filed it, as it comes', async () => {
    const { page, project } = dashboard;
    const files = (body: string) =>
      calls('lazy_report', {
        sections: [
          { kind: 'what_was_done', body },
          { kind: 'how_to_verify', body: `1. Check: ${body}` },
        ],
      });
    project.agentFor(
      'told',
      `case $turn in
1) ${files('Laid the floor.')}; ${says('The floor is done.')} ;;
2) ${says('Nothing to report.')} ;;
*) ${files('Built the walls.')} ;;
esac`,
    );
    await project.work('told');
    await dashboard.open('/tasks/told/turns');
    const turn = (number: number) => page.locator(`#turn-${number}`);
    await sees(turn(1), 'Laid the floor.');
    const client = await project.connect();
    for (const message of ['Wait.', 'Go on.']) {
      await client.call('lazy/turns/unblock', { task: 'told', message });
      await project.settled('told');
    }
    await sees(turn(3), 'Check: Built the walls.');
    await sees(turn(2), 'Nothing to report.');
    await sees(turn(1), 'Check: Laid the floor.');
    await sees(turn(1), 'Superseded');
    expect(await turn(2).getByRole('region').count()).toBe(0);
    expect(await turn(3).getByText('Superseded').count()).toBe(0);
    expect(await turn(1).getByText('The floor is done.').isVisible()).toBe(false);

    const prose = { quote: 'The floor is done.' };
    await client.call('lazy/threads/post', {
      task: 'told',
      intent: 'comment',
      body: 'Is it level?',
      prose,
    });
    await sees(turn(1), 'Is it level?');
    await dashboard.audit('turn-reports');
  });

  it('says why an ask that is being answered cannot be withdrawn, and counts it in the queue', async () => {
    const { page, project } = dashboard;
    project.agentFor('asked', `[ $LAZY_TURN_KIND != ask ] || await_file go; ${says('Done.')}`);
    const task = await project.work('asked');
    const client = await project.connect();
    const ask = await client.call('lazy/threads/post', {
      task: 'asked',
      intent: 'ask',
      body: 'Why?',
    });
    await dashboard.open('/tasks/asked/review');
    await expect
      .poll(() => button(page, 'Withdraw').getAttribute('title'))
      .toContain('is being answered');
    expect(await button(page, 'Withdraw').isDisabled()).toBe(true);
    await link(page, 'Home').click();
    await sees(page.locator('[data-task=asked]'), '1 open ask');
    project.release(task, 'go');
    await client.call('lazy/threads/wait', { task: 'asked', message: ask.id });
    await gone(page.getByText('1 open ask'));
  });

  it('finds a task in the palette after a hundred more have ended', async () => {
    const { page, project } = dashboard;
    const client = await project.connect();
    for (let count = 0; count <= 100; count++) {
      const { code } = await client.call('lazy/tasks/create', {
        goal: count === 0 ? 'Long ago' : `Filler ${count}`,
      });
      await client.call('lazy/tasks/close', { task: code, reason: 'Not needed' });
    }
    await dashboard.open('/inbox');
    await button(page, 'Search').click();
    await page.getByRole('combobox').fill('long ago');
    await expect.poll(() => page.getByRole('option').first().textContent()).toContain('long-ago');
  });

  it('links that task in prose, with a raised item of another task and any start of a commit', async () => {
    const { page, project } = dashboard;
    const client = await project.connect();
    const [raised] = await client.all('lazy/raised/list', { task: 'noisy' });
    const { id: commit } = (await client.call('lazy/tasks/get', { task: 'one' })).commits[0];
    const { id } = await show('long-ago');
    const names = ['long-ago', id.slice(0, 8), `#${raised.id}`, commit.slice(0, 11), 'not-yet'];
    await client.call('lazy/journal/add', { task: 'one', body: names.join(', ') });
    await dashboard.open('/tasks/one/journal');
    const links = () =>
      page.locator('.markdown a').evaluateAll((all) => all.map((a) => a.getAttribute('href')));
    const known = [
      '/tasks/long-ago',
      '/tasks/long-ago',
      `/raised/${raised.id}`,
      `/tasks/one/commits/${commit}`,
    ];
    await expect.poll(links).toEqual(known);
    await client.call('lazy/tasks/create', { code: 'not-yet', goal: 'Later' });
    await expect.poll(links).toEqual([...known, '/tasks/not-yet']);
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
