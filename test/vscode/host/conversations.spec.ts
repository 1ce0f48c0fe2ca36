import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'mocha';
import { commands, Uri, window } from 'vscode';
import { transcript } from '../../support/claude-transcript';
import { activated, intercept, onTestEnd, project, until } from '../support/host/fixture';
import { person } from '../support/host/person';
import { tasksOf } from '../support/host/tasks';

const hasTab = (title: RegExp) =>
  window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => title.test(label)));

describe('conversations and reports', () => {
  const beside = (name: string) => join(dirname(project.root), name);

  it('imports a conversation, and opens it from a quick pick', async () => {
    await activated();
    const you = person();
    process.env.CLAUDE_CONFIG_DIR = beside('claude');
    onTestEnd(() => delete process.env.CLAUDE_CONFIG_DIR);
    writeFileSync(beside('s.jsonl'), transcript('s', project.root, ['Why cents?', 'Rounding.']));
    intercept(window, 'showOpenDialog', () => Promise.resolve([Uri.file(beside('s.jsonl'))]));
    await you.runs('lazy.importConversations', undefined, /From Files/);
    await you.sees(/^Imported 1 conversation\./);

    const pick = window.createQuickPick();
    intercept(window, 'createQuickPick', () => pick);
    const reading = commands.executeCommand('lazy.readConversation');
    await until(() => pick.activeItems[0]?.label === 'Why cents?');
    await commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem');
    await reading;
    await until(() => hasTab(/Why cents\?/));
  });

  it('shows the report, and saves it as Markdown or as a PDF', async () => {
    await activated();
    const you = person();
    await you.runs('lazy.showDigest');
    await until(() => hasTab(/^Report/));

    const starts = { 'week.md': '# Report on', 'week.pdf': '%PDF-' };
    const names = Object.keys(starts);
    intercept(window, 'showSaveDialog', () => Promise.resolve(Uri.file(beside(names.shift()!))));
    for (const [name, start] of Object.entries(starts)) {
      await you.runs('lazy.saveDigest', undefined, '7d');
      await you.sees(/^Saved /);
      assert.ok(readFileSync(beside(name), 'latin1').startsWith(start));
    }
  });

  it("saves a report with an agent's overview, and asks the agent only once there is a file", async () => {
    const { client, created } = await tasksOf(await activated());
    const you = person();
    const { task } = await created('in-report');
    await client.call('lazy/tasks/close', { task, reason: 'Not now.' });
    project.summaryAgent(`echo asked >> '${beside('asked')}'; echo A quiet week.`);

    const answers = [undefined, Uri.file(beside('overview.md'))];
    intercept(window, 'showSaveDialog', () => Promise.resolve(answers.shift()));
    await you.runs('lazy.saveDigestWithOverview', undefined, '7d');
    await you.runs('lazy.saveDigestWithOverview', undefined, '7d');
    await you.sees(/^Saved /);
    assert.match(readFileSync(beside('overview.md'), 'utf8'), /Overview[^]*A quiet week\./);
    assert.equal(readFileSync(beside('asked'), 'utf8'), 'asked\n');
  });
});
