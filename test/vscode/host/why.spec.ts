import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, it } from 'mocha';
import {
  commands,
  type Hover,
  type MarkdownString,
  Position,
  Selection,
  TabInputWebview,
  Uri,
  window,
  workspace,
} from 'vscode';
import { activated, onTestEnd, project, until } from '../support/host/fixture';
import { person } from '../support/host/person';

const file = () => Uri.file(join(project.root, 'rates'));

async function hover(line: number) {
  const at = new Position(line - 1, 0);
  const found = await commands.executeCommand<Hover[]>('vscode.executeHoverProvider', file(), at);
  return found.flatMap(({ contents }) => contents as MarkdownString[]);
}

const seesPage = (title: RegExp) =>
  until(() => {
    const tab = window.tabGroups.activeTabGroup.activeTab;
    return tab?.input instanceof TabInputWebview && title.test(tab.label);
  }, String(title));

describe('what the project remembers', () => {
  before(async () => {
    await activated();
    project.commit({ rates: 'old\n' });
    project.agentFor('vat-rates', 'echo new >> rates; commit Rates');
    await project.lazy('start', '--code', 'vat-rates', '--goal', 'List the VAT rates');
    await project.settled('vat-rates');
    await project.lazy('accept', 'vat-rates');
  });

  it("shows a line's task on hover, through unsaved edits, unless that is turned off", async () => {
    const editor = await window.showTextDocument(file());
    await editor.edit((edit) => edit.insert(new Position(0, 0), 'unsaved\n'));
    const shown = await until(async () => (await hover(3))[0]);
    assert.match(shown.value, /List the VAT rates/);
    assert.deepEqual(await hover(2), []);

    const [, command, target] = /\(command:([\w.]+)\?([^)]+)\)/.exec(shown.value)!;
    assert.deepEqual(shown.isTrusted, { enabledCommands: [command] });
    const settings = workspace.getConfiguration('lazy');
    onTestEnd(() => settings.update('hover.enabled', undefined, true));
    await settings.update('hover.enabled', false, true);
    assert.deepEqual(await hover(3), []);

    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await commands.executeCommand(command, ...JSON.parse(decodeURIComponent(target)));
    await seesPage(/vat-rates|VAT rates/);
  });

  it('answers for the line at the cursor', async () => {
    const me = person();
    const editor = await window.showTextDocument(file());
    editor.selection = new Selection(0, 0, 0, 0);
    await me.runs('lazy.why');
    await me.sees(/No task wrote this line/);
    editor.selection = new Selection(1, 0, 1, 0);
    await me.runs('lazy.why');
    await seesPage(/Why is this line here/);
  });

  it('offers prior work before a task is made, and keeps the draft', async () => {
    const me = person();
    await me.runs('lazy.newTask', undefined, 'Round the VAT rates');
    await me.seesDraft(/Round/);
    await me.submits('To two places.', /List the VAT rates/);
    await seesPage(/vat-rates|VAT rates/);

    await me.runs('lazy.newTask', undefined, /Round the VAT/);
    assert.match(await me.seesDraft(/Round/), /To two places/);
    await me.submits('', /Add to Backlog/);
    await me.sees(/is in the backlog/);
  });
});
