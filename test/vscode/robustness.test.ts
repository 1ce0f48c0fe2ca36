import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FINDING, SAMPLE, sampleAgent } from '../api/lsp-sample';
import { isRunning, textOf } from '../support/project-driver';
import { describeIf } from '../support/requirements';
import { suiteWorkbench } from './support/suite-workbench';

// The tests are one story, since a window that was once trusted stays so.
describeIf('vscode', 'the installed extension', () => {
  const w = suiteWorkbench({
    ...SAMPLE,
    vsix: true,
    allBuiltIns: true,
    workspaceTrust: true,
    agent: 'await_file go; echo "turn $turn" >> c; commit Work',
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
  });
  const status = () => w.project.lazy('daemon', 'status');

  test('starts nothing until the workspace is trusted', async () => {
    const { root, env } = w.project;
    await w.statusBarItem('Restricted Mode').waitFor();
    // The last extensions to be activated are those that wait for start-up to finish, as lazy does.
    await expect.poll(() => w.extensionHostLog()).toContain('onStartupFinished');
    expect(w.extensionHostLog()).not.toContain('lazy-orchestrator');
    expect([env.LAZY_HOME, join(root, '.git/lazy')].filter((path) => existsSync(path))).toEqual([]);

    await w.statusBarItem('Restricted Mode').click();
    await w.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await expect.poll(() => existsSync(join(env.LAZY_HOME, 'runtime'))).toBe(true);
    await expect.poll(async () => (await status()).running).toBe(true);
  });

  test('is usable while the daemon does not answer', async () => {
    const { pid } = await status();
    await w.project.start('slow');
    await w.page.goto('about:blank');
    process.kill(pid, 'SIGSTOP');
    onTestFinished(() => void process.kill(pid, 'SIGCONT'));

    await w.open();
    await w.openSidebar();
    await w.statusBarItem(/connecting|daemon down/).waitFor();
    await w.palette('lazy: Show Daemon Log');
    await w.tab('daemon.log').waitFor();
    await w.screenshot('daemon-connecting');

    process.kill(pid, 'SIGCONT');
    await w.row('Tasks', 'slow').waitFor();
    expect(await status()).toMatchObject({ pid });
  });

  test('says that the daemon is stopped, and starts it on request', async () => {
    await w.project.lazy('daemon', 'stop');
    await w.view('Tasks').getByText('The daemon is stopped').waitFor();
    await w.screenshot('daemon-stopped');
    expect(await status()).toMatchObject({ running: false });

    await w.palette('lazy: Start or Reconnect to the Daemon');
    await w.row('Tasks', 'slow').waitFor();
    await expect.poll(async () => (await status()).running).toBe(true);
  });

  test("draws the daemon's lenses and findings on a remote file", async () => {
    w.project.agentFor('lenses', sampleAgent([{ ...FINDING, file: 'rules', line: 1 }]));
    const { worktree } = await w.project.work('lenses');
    await w.page.keyboard.press('F1');
    await w.quickInput.locator('.quick-input-box input').fill(join(worktree, 'rules'));
    await w.pick('worktrees');
    const lenses = w.page.locator('.codelens-decoration');
    await lenses.getByText('Approve', { exact: true }).click();
    await lenses.getByText('Undo').waitFor();
    expect(await w.project.text('protected', 'lenses')).toMatch(/approved +rules/);
    expect(await lenses.locator('.codicon').count()).toBe(0);

    await w.project.lazy('review', 'lenses');
    await w.page.locator('.squiggly-error').waitFor();
    await w.palette('View: Toggle Problems');
    await w.page.locator('.markers-panel').getByText(FINDING.body).waitFor();
    await w.screenshot('lenses-and-findings');
  });

  test('leaves a turn running when its window, its editor and its own folder are gone', async () => {
    const p = w.project;
    const { pid } = await status();
    const task = await p.start('lasting');
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).toContain('Do lasting');

    await w.quit();
    const installed = join(p.box.folder, 'vscode', 'extensions');
    expect(readdirSync(installed).join()).toContain('lazy-orchestrator');
    rmSync(installed, { recursive: true });

    p.release(task, 'go');
    await p.settled('lasting');
    await p.lazy('unblock', 'lasting', '-m', 'Once more');
    const { history } = await p.settled('lasting');
    expect(history.map(({ to }) => to)).not.toContain('interrupted');
    expect(await p.text('diff', 'lasting')).toContain('+turn 1\n+turn 2\n');
    expect(isRunning(pid)).toBe(true);
  });
});
