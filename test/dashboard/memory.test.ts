import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { shellAgent } from '../support/shell-agent';
import { button, card, dialog, field, link, sees, tab } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'Memories and the Journal', () => {
  const dashboard = suiteDashboard();

  it('adds, edits, removes, restores, compacts and summarizes memories, and keeps what is typed', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/memory');
    await sees(page, 'No memories');
    expect(new URL(page.url()).pathname).toBe('/settings/memories');
    await project.lazy('memory', 'save', 'tabs', '-m', 'Indent with tabs, and never with spaces.');
    await link(page, 'tabs').waitFor();

    await link(page, 'Add a memory').click();
    await field(page, 'Name').fill('tabs');
    await field(page, 'Text').fill('Tag first.\n\n- Then **push**.');
    await page.reload();
    await button(page, 'Save').click();
    await sees(page, 'There is a memory named tabs already.');
    await dashboard.audit('memory-form');
    await field(page, 'Name').fill('Release steps');
    await button(page, 'Save').click();
    await sees(card(page, 'release-steps'), 'Then push.');
    expect(new URL(page.url()).search).toBe('?name=release-steps');

    await link(page, 'Edit').click();
    await field(page, 'Text').fill('Just push.');
    await button(page, 'Save').click();
    await sees(card(page, 'release-steps'), 'Just push. · saved by');
    await button(page, 'Remove').click();
    await sees(page, 'Removed, and in no prompt');
    await page.getByText('Tag first. · saved by').click();
    await dashboard.audit('memory-page');
    await button(page, 'Restore this version').click();
    await link(page, 'Edit').waitFor();
    expect((await project.lazy('memory', 'show', 'release-steps')).body).toContain('Tag first.');

    await link(page, 'Memories').click();
    await page.getByText('Show it').click();
    await button(page, 'Compact…').click();
    await button(dialog(page), 'Compact').click();
    await sees(page, /The index went from \d+ to \d+ characters/);
    await sees(page, 'Names: release-steps, tabs');
    await dashboard.audit('memory-list');
    await button(page, 'Undo compaction').click();
    await sees(page, '- release-steps: Tag first.');

    project.configure({ agent: { agent_id: 'sums' }, agents: { sums: shellAgent('echo Tidy.') } });
    await button(page, 'Summarize…').click();
    await button(dialog(page), 'Summarize').click();
    await sees(dialog(page), 'The index is too short for a summary to shorten it.');
    const client = await project.connect();
    for (let count = 1; count <= 8; count++)
      await client.call('lazy/memory/save', {
        name: `rule-${count}`,
        body: 'Keep it tidy, '.repeat(8),
      });
    await button(dialog(page), 'Summarize').click();
    await sees(page.getByRole('region', { name: 'The index' }), '> Tidy.');
    await button(page, 'Undo compaction').waitFor();
  });

  it("keeps a draft of an ended task's journal entry, adds it, and shows others' at once", async () => {
    const { page, project } = dashboard;
    await project.lazy('create', '--code', 'plan', '--goal', 'Plan');
    await project.lazy('close', 'plan', '--reason', 'Not now.', '--yes');
    await dashboard.open('/tasks/plan/journal');
    await sees(page, 'The journal is empty');
    await field(page, 'New entry').fill('We chose **SQLite**.');
    await sees(page, 'Draft saved');
    await page.reload();
    await expect.poll(() => field(page, 'New entry').inputValue()).toBe('We chose **SQLite**.');
    await button(page, 'Add entry').click();
    await sees(page.getByRole('article'), 'We chose SQLite.');
    await expect.poll(() => field(page, 'New entry').inputValue()).toBe('');

    await project.lazy('journal', 'plan', '-m', 'From a shell.');
    await sees(page.getByRole('article').first(), 'From a shell.');
    await sees(tab(page, 'journal'), '2');
    await dashboard.audit('journal');
  });
});
