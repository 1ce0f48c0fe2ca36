import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox-folder';
import { button, card, dialog, field, gone, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', "a person's edits in the dashboard", () => {
  const dashboard = suiteDashboard();

  it('commits the chosen files with a drafted message, and shows the turn as theirs', async () => {
    const { page, project } = dashboard;
    async function openDialog() {
      const actions = page.getByRole('group', { name: 'Actions' });
      await button(actions, 'More actions').click();
      await button(actions, 'Commit edits…').click();
    }
    project.agentFor('fix', 'echo one > one; commit One');
    const { worktree } = await project.work('fix');
    await dashboard.open('/tasks/fix');
    await openDialog();
    await sees(dialog(page), 'No file there differs');
    await field(dialog(page), 'Message').fill('Correct the greeting');
    await sees(dialog(page), 'Draft saved');
    await button(dialog(page), 'Cancel').click();

    writeFiles(worktree, { one: 'mine\n', 'notes/scratch.txt': 'not yet\n' });
    await openDialog();
    await field(dialog(page), 'notes/scratch.txt').uncheck();
    expect(await field(dialog(page), 'Message').inputValue()).toBe('Correct the greeting');
    await dashboard.audit('commit-dialog');
    await button(dialog(page), 'Commit').click();
    await gone(dialog(page));
    expect((await project.lazy('status', 'fix')).uncommitted.files).toEqual(['notes/scratch.txt']);

    const since = card(page, 'Since you last looked');
    await sees(since, 'You sent turn 1');
    await link(since, 'Turn 2, by Test User').waitFor();
    await dashboard.audit('commit-since');
    await link(since, 'Turn 2, by Test User').click();
    await sees(card(page, 'Turn 2'), 'Changed by Test User');
    await link(card(page, 'Turn 2'), 'What turn 2 changed').waitFor();

    project.git('-C', worktree, 'commit', '--amend', '--message', 'Correct the welcome');
    await sees(card(page, 'Turn 3'), 'Taken off the branch');
    await dashboard.audit('commit-turns');
    await openDialog();
    expect(await field(dialog(page), 'Message').inputValue()).toBe('');
  });
});
