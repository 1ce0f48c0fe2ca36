import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { button, dialog, gone, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Doctor', () => {
  const dashboard = suiteDashboard();

  it("shows the CLI's report as it comes, and again on opening without a new run", async () => {
    const { page, project } = dashboard;
    await dashboard.open('/settings/doctor');
    await sees(page, 'not been run');
    await project.lazy('doctor');
    await sees(page, 'Agents run on this machine');

    const report = textOf(project.layout().doctorReport);
    await dashboard.open('/settings/doctor');
    await sees(page, 'Last run');
    expect(textOf(project.layout().doctorReport)).toBe(report);
  });

  it('lists worktrees, and removes them only when told to', async () => {
    const { page, project } = dashboard;
    const { worktrees } = project.layout();
    await button(page, 'Clean up worktrees…').click();
    await sees(page, 'There are none.');

    writeFiles(worktrees, { 'old-idea/notes': 'unsaved' });
    symlinkSync(project.root, join(worktrees, 'shortcut'));
    await button(page, 'Clean up worktrees…').click();
    await sees(dialog(page), 'Stays: It is a link');
    await dashboard.audit('clean-up-list');
    await button(dialog(page), 'Cancel').click();
    await gone(dialog(page));
    expect(existsSync(join(worktrees, 'old-idea'))).toBe(true);

    await button(page, 'Clean up worktrees…').click();
    await button(dialog(page), 'Remove 1 worktree').click();
    await sees(page, 'The files of old-idea are kept in refs/lazy/');
    expect(existsSync(join(worktrees, 'old-idea'))).toBe(false);
  });

  it('says so when there is no engine to ask', async () => {
    await button(dashboard.page, 'Clean up images…').click();
    await sees(dashboard.page, 'No engine answers');
    await dashboard.audit('clean-up-done');
  });
});
