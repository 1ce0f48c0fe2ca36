import assert from 'node:assert/strict';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, it } from 'mocha';
import { commands, Position, Selection, type Uri, window } from 'vscode';
import { writeFiles } from '../../support/sandbox-folder';
import { activated, intercept, project, until } from '../support/host/fixture';
import { type Person, person } from '../support/host/person';
import { type Tasks, tasksOf } from '../support/host/tasks';

const WRITES_LINES = 'printf "one\\ntwo\\nthree\\n" > lines; commit "Add lines"';

let you: Person;
let tasks: Tasks;

describe('editing', () => {
  beforeEach(async () => {
    tasks = await tasksOf(await activated());
    you = person();
  });
  afterEach(() => commands.executeCommand('workbench.action.closeAllEditors'));

  it("edits a diff's file at the cursor's line, and commits it with its unsaved text", async () => {
    const ref = await tasks.worked('edit-line', WRITES_LINES);
    const worktree = (await tasks.get(ref.task)).worktree!;
    writeFiles(worktree, { lines: 'zero\none\ntwo\nthree\n', scratch: 'not yet\n' });
    await commands.executeCommand('lazy.openFileDiff', { ref, file: 'lines' });
    await until(() => window.activeTextEditor?.document.getText() === 'one\ntwo\nthree\n');
    window.activeTextEditor!.selection = new Selection(2, 0, 2, 0);

    const opening = you.runs('lazy.editFile');
    (await you.sees(/^Open lines from the task's worktree/)).press(/Open File/);
    await opening;
    const editor = window.activeTextEditor!;
    assert.equal(editor.document.uri.fsPath, join(worktree, 'lines'));
    assert.equal(editor.document.lineAt(editor.selection.active.line).text, 'three');
    await editor.edit((edit) => edit.insert(new Position(3, 0), 'just '));

    const committing = you.runs('lazy.commitEdits', undefined, [/^lines$/], 'Say just three');
    (await you.sees(/^Save 1 file first/)).press(/^Save/);
    await committing;
    await you.sees(/Committed 1 file to edit-line as turn 2/);
    assert.deepEqual(
      you.asked[0].rows.map(({ label }) => label),
      ['lines', 'scratch'],
    );
    assert.equal(project.git('show', 'lazy/edit-line:lines'), 'zero\none\ntwo\njust three');
    assert.equal(project.git('log', '-1', '--format=%s', 'lazy/edit-line'), 'Say just three');
  });

  it("opens a review's row, and offers a refused message again", async () => {
    const ref = await tasks.worked('edit-row', WRITES_LINES);
    const worktree = (await tasks.get(ref.task)).worktree!;
    const opening = you.runs('lazy.editFile', { ref, file: 'lines' });
    (await you.sees(/^Open lines from/)).press(/Open File/);
    await opening;
    assert.equal(window.activeTextEditor?.document.uri.fsPath, join(worktree, 'lines'));

    await you.runs('lazy.commitEdits', ref);
    await you.sees(/edit-row has no edits to commit/);
    writeFiles(worktree, { lines: 'mine\n' });
    project.git('-C', worktree, 'switch', '--detach');
    await you.runs('lazy.commitEdits', ref, [/lines/], 'Kept words');
    await you.sees(/not on its branch/);
    project.git('-C', worktree, 'switch', 'lazy/edit-row');
    await you.runs('lazy.commitEdits', ref, [/lines/], null);
    assert.equal(you.asked.at(-1)?.value, 'Kept words');
  });

  it('opens a worktree in a new window, and says when there is none', async () => {
    await you.runs('lazy.openWorktree', await tasks.created('edit-backlog'));
    await you.sees(/edit-backlog has no worktree/);

    const ref = await tasks.worked('edit-window');
    const execute = commands.executeCommand;
    const calls = intercept(commands, 'executeCommand', (id: string, ...args: unknown[]) =>
      id === 'vscode.openFolder' ? Promise.resolve() : execute(id, ...args),
    );
    const opening = you.runs('lazy.openWorktree', ref);
    (await you.sees(/^Open the worktree of edit-window/)).press(/Open Worktree/);
    await opening;
    const [, folder, options] = calls.find(([id]) => id === 'vscode.openFolder')!;
    assert.equal((folder as Uri).fsPath, (await tasks.get(ref.task)).worktree);
    assert.deepEqual(options, { forceNewWindow: true });
  });
});
