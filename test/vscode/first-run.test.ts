import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { keptPlayground } from '../../server/client/playground';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { controlsOf } from './support/controls';
import { suiteWorkbench } from './support/suite-workbench';

/** By its place, since its title names the task. */
const UNDER_REVIEW = 1;
const KEY = 'sk-ant-api03-made-up';

// Several of these open a second window, which takes as long as the first.
vi.setConfig({ testTimeout: 400_000 });

// Only scripted agents run, and the engine's socket does not exist, so neither the key nor an image
// build has anywhere to go.
describeIf('vscode', 'the first run', () => {
  const code = suiteWorkbench({
    vsix: true,
    config: null,
    repository: { files: { 'package.json': '{}\n', 'package-lock.json': '{}\n' } },
  });
  const step = (title: string) => code.page.locator('.getting-started-step', { hasText: title });
  const isTicked = (title: string) => step(title).locator('.codicon.complete').isVisible();

  it('goes from a repository with no lazy.toml to a stored credential', async () => {
    const { page, project } = code;
    await code.openSidebar();
    await code.view(0).locator('a', { hasText: 'walkthrough' }).click();
    await step('Set up your repository').click();
    expect(await isTicked('Set up your repository')).toBe(false);
    await code.screenshotThemes('fr-welcome');

    await code.button(code.view(0), 'Set Up lazy').click();
    await code.dialog.waitFor();
    expect(await code.dialog.innerText()).toMatch(
      /Default branch: main[^]*run "npm ci"[^]*No engine answers/,
    );
    await code.screenshot('fr-init');
    await code.button(code.dialog, /^Set Up$/).click();
    await expect.poll(() => isTicked('Set up your repository')).toBe(true);
    expect(textOf(join(project.root, 'lazy.toml'))).toMatch(/^setup = "npm ci"/m);
    await code.button(code.view('Tasks'), 'New Task').waitFor();

    await code.button(code.notification('lazy is set up'), 'Check Set-Up').click();
    expect(await code.quickPickRow('Engine').innerText()).toMatch(
      /No engine answers[^]*Start Docker/,
    );
    await code.screenshotThemes('fr-doctor');
    await code.pick('Engine');
    await code.button(code.notification('No engine answers'), 'Copy Command').waitFor();
    expect(await isTicked('Store a credential')).toBe(false);

    await step('Store a credential').click();
    await code.button(step('Store a credential'), 'Store Credential').click();
    await code.pick('anthropic');
    await code.answer('Claude Console', 'two words');
    await code.quickInput.getByText('Copy the key again').waitFor();
    expect(await code.quickInput.locator('.quick-input-box input').getAttribute('type')).toBe(
      'password',
    );
    await code.screenshot('fr-credential');
    await code.answer('Store Credential', KEY);
    await code.notification('Stored the API key as anthropic').waitFor();
    expect(textOf(join(project.env.LAZY_HOME, 'credentials.json'))).toContain(KEY);
    await expect.poll(() => isTicked('Store a credential')).toBe(true);
    expect(await isTicked('Check the container engine')).toBe(false);
    expect(await page.content()).not.toContain(KEY);
  });

  it('goes on through the walkthrough to a first accepted task', async () => {
    const { page, project } = code;
    project.resetConfig();
    await expect.poll(() => isTicked('Build the image')).toBe(true);
    const take = async (title: string, button: string) => {
      await step(title).click();
      expect(await isTicked(title)).toBe(false);
      await code.button(step(title), button).click();
    };

    await take('Start your first task', 'New Task');
    await code.answer('What is the goal', 'Write c');
    await page.locator('.codelens-decoration a', { hasText: 'Create Task' }).click();
    await code.pick('Start Now');
    await code.tab('Write c').waitFor({ state: 'detached' });
    await code.row('Review Queue', 'Write c').waitFor();

    await take('Review the work', 'Review a Task');
    await code.pick('write-c');
    await code.row(UNDER_REVIEW, 'Ready to accept').waitFor();

    await take('Accept it', 'Accept a Task');
    await code.quickInput.getByPlaceholder('Choose a task to accept').waitFor();
    await code.pick('write-c');
    await code.quickInput.getByText(/^Accept write-c at/).waitFor();
    await code.pick('Accept');
    for (const title of ['Start your first task', 'Review the work', 'Accept it']) {
      await expect.poll(() => isTicked(title)).toBe(true);
    }
    expect(project.git('log', '-1', '--format=%s')).toBe('Write c');
    await code.screenshotThemes('fr-accepted');
  });

  it('reviews and accepts a task in the playground, then throws that away', async () => {
    const { page, project } = code;
    const { folder, repository } = keptPlayground(project.env.LAZY_HOME);
    await code.palette('lazy: Get Started');
    await step('Try the playground').click();
    const opened = page.context().waitForEvent('page');
    await code.button(step('Try the playground'), 'Open Playground').click();
    const second = await opened;
    const there = controlsOf(second);
    await there.row('Review Queue', 'Add a way to include a tip').click();
    await there.row(UNDER_REVIEW, /^tip\.mjs/).click();
    await there.diffLine('Math.round').waitFor();
    await there.contextMenu(there.row('Review Queue', 'Add a way to include a tip'), /^Accept/);
    await there.quickInput.getByText(/^Accept add-tip at/).waitFor();
    await there.pick('Accept');
    await expect
      .poll(() => project.box.gitIn(repository)('log', '-1', '--format=%s'))
      .toContain('Add a way to include a tip');
    expect(readFileSync(join(repository, 'tip.mjs'), 'utf8')).toContain('withTip');

    await there.palette('lazy: Throw Playground Away');
    await there.button(there.dialog, 'Throw Away').click();
    await second.waitForURL(/ew=true/);
    await there.openSidebar();
    await there.button(there.view(0), 'Open Folder').waitFor();
    await second.close();
    expect(existsSync(folder)).toBe(false);
    expect(readdirSync(join(project.env.LAZY_HOME, 'projects'))).toEqual([project.layout().id]);
  });

  it('follows a link to a project that is not open, once the person agrees', async () => {
    const { page, project } = code;
    const { root } = project.box.repository({ name: 'linked & co' });
    writeFiles(root, { 'lazy.toml': '[runner]\ntype = "host"\n' });
    await project.text('-C', root, 'create', '--code', 'linked', '--goal', 'Be found by a link');

    await code.palette('Developer: Open URL');
    const link = `code-oss://lazy-orchestrator.lazy-orchestrator/task/linked?project=${root.replace('&', '%2526')}`;
    await code.answer('URL to open', link);
    await code.button(code.dialog, /^Open$/).click();
    await code.dialog.getByText(root).waitFor();
    await code.screenshot('fr-link');
    const opened = page.context().waitForEvent('page');
    await code.button(code.dialog, 'Open Folder').click();
    const second = await opened;
    await expect.poll(() => controlsOf(second).view(UNDER_REVIEW).innerText()).toContain('linked');
    await second.close();
  });

  it('leads from a plain folder to a repository', async () => {
    const folder = join(code.project.box.folder, 'plain');
    writeFiles(folder, { 'notes.txt': '' });
    await code.open({ folder });
    await code.openSidebar();
    await code.button(code.view(0), 'Initialize Repository').waitFor();
    await code.screenshot('fr-plain');
    await code.button(code.view(0), 'Initialize Repository').click();
    await code.pick('plain');
    await code.button(code.view(0), 'Set Up lazy').click();
    await expect.poll(() => code.dialog.innerText()).toContain('no commits');
    await code.button(code.dialog, 'Cancel').click();
    await code.view('Review Queue').waitFor({ state: 'detached' });
    await code.button(code.view(0), 'Set Up lazy').waitFor();
    expect(existsSync(join(folder, 'lazy.toml'))).toBe(false);
  });
});
