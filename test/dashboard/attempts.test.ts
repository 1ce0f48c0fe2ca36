import { expect, it } from 'vitest';
import { shellAgent } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { calls, commits, says } from '../vscode/support/agent-steps';
import { button, card, dialog, field, gone, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const SEVERAL = 'Try several agents, and keep the best attempt';

const agents = {
  tidy: shellAgent(
    [
      commits('Add a cache', {
        'src/search.js': 'export const search = cached(find);\n',
        'test/a-rather-long-folder-name/search-results-are-cached.test.js': 'one\ntwo\nthree\n',
      }),
      calls('lazy_final', { note: 'Results are **cached** for a minute, with a test.' }),
    ].join('\n'),
  ),
  bold: shellAgent(
    [
      'await_file go',
      commits('Add an index', { 'src/search.js': 'a\nb\n', 'src/index.js': 'index\n' }),
      says('I replaced the scan with an index.'),
    ].join('\n'),
  ),
};

describeIf('vscode', 'Attempts', () => {
  const dashboard = suiteDashboard({
    config: { agents, automation: { post_turn: '[ ! -e src/index.js ]' } },
  });

  it('starts several agents, compares them as they work, and accepts one', async () => {
    const { page, project } = dashboard;
    await project.lazy('create', '--code', 'search', '--goal', 'Make search faster');
    await dashboard.open('/tasks/search?do=start');
    await sees(page.locator('.task-facts'), 'script (default)');
    await field(page, SEVERAL).check();
    await button(page, 'Add an attempt').click();
    for (const [at, agent] of ['tidy', 'bold', 'bold'].entries()) {
      await field(page, `Agent ${at + 1}`).selectOption(agent);
    }
    await field(page, 'Model 3').fill('large');
    await dashboard.audit('attempts-start');
    await button(dialog(page), 'Start 3 attempts').click();

    const [tidy, bold, large] = ['search', 'search-bold', 'search-bold-2'].map((code) =>
      card(page, code),
    );
    await sees(tidy, 'passed');
    await sees(large, 'bold · large');
    await sees(bold, 'Nothing committed');
    project.release(await project.lazy('show', 'search-bold'), 'go');
    await sees(bold, 'I replaced the scan with an index.');
    await button(bold, 'Accept').waitFor();
    expect(await bold.locator('li', { hasText: 'only here' }).allTextContents()).toEqual([
      expect.stringContaining('src/index.js'),
    ]);
    writeFiles((await project.lazy('show', 'search-bold')).worktree, { 'notes.txt': 'Draft' });
    await button(page, 'Look for uncommitted files').click();
    await sees(bold, 'Uncommitted: notes.txt');
    await dashboard.audit('attempts-compare');

    await link(tidy, 'Changes').click();
    await sees(page, 'cached(find)');
    await link(page, 'Compare').click();
    await button(tidy, 'Accept').click();
    await sees(
      dialog(page),
      'closes the other attempts: search-bold, search-bold-2 (still working)',
    );
    await button(dialog(page), 'Accept').click();
    await gone(dialog(page));
    await sees(page, 'search was accepted.');
    await sees(large, 'abandoned');
    await dashboard.audit('attempts-decided');

    await dashboard.open('/tasks/new');
    await field(page, 'Goal').fill('Sort');
    await field(page, SEVERAL).check();
    await field(page, 'Agent 1').selectOption('script');
    await field(page, 'Agent 2').selectOption('claude-code');
    await sees(page, /claude-code.*credential|credential.*claude-code/);
    const submit = button(page, 'Create and start 2 attempts');
    expect(await submit.getAttribute('aria-disabled')).toBe('true');
    await dashboard.audit('attempts-new');
    await field(page, 'Agent 2').selectOption('script');
    await submit.click();
    await sees(card(page, 'sort-script'), 'Wrote c.');
  });
});
