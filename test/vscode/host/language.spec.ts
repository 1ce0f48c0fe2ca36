import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, it } from 'mocha';
import { type CodeLens, commands, languages, Position, Uri, window } from 'vscode';
import { FINDING, SAMPLE, sampleAgent } from '../../api/lsp-sample';
import { activated, eventually, intercept, project, until } from '../support/host/fixture';

const marks = (uri: Uri) =>
  languages
    .getDiagnostics(uri)
    .filter(({ source }) => source === 'lazy review')
    .map(({ range, message }) => `${range.start.line + 1}: ${message}`);

const lenses = async (uri: Uri) =>
  (await commands.executeCommand<CodeLens[]>('vscode.executeCodeLensProvider', uri)).map(
    ({ command }) => command!,
  );

async function click(uri: Uri, title: string) {
  const lens = await until(async () => (await lenses(uri)).find((each) => each.title === title));
  await commands.executeCommand(lens.command, ...lens.arguments!);
}

describe('language features', () => {
  let task: { id: string; worktree: string };

  async function openDiff(file: string) {
    await commands.executeCommand('lazy.openFileDiff', { ref: project.ref(task), file });
    const isOfFile = ({ scheme, path }: Uri) => scheme === 'lazy' && path.endsWith(`/${file}`);
    const { document } = await until(
      () => isOfFile(window.activeTextEditor!.document.uri) && window.activeTextEditor,
    );
    return document.uri;
  }

  before(async () => {
    const app = await activated();
    project.commit(SAMPLE.repository.files);
    project.configure(SAMPLE.config);
    project.agentFor('lenses', sampleAgent([FINDING], 'echo again >> rules; commit Again'));
    task = await project.work('lenses');
    await until(() => app.projects.get(project.root).tasks.some(({ id }) => id === task.id));
  });

  it('show findings in the diff and the worktree, follow typing, and outlast a crash', async () => {
    const inDiff = await openDiff(FINDING.file);
    await project.lazy('review', 'lenses');
    await eventually(() => assert.deepEqual(marks(inDiff), ['2: Never used.']));

    const inWorktree = Uri.file(join(task.worktree, FINDING.file));
    const editor = await window.showTextDocument(inWorktree, { preview: false });
    await editor.edit((edit) => edit.insert(new Position(0, 0), '\n\n'));
    await eventually(() => assert.deepEqual(marks(inWorktree), ['4: Never used.']));

    const found = (await activated()).projects.get(project.root);
    const old = await found.client();
    await project.killDaemon();
    await until(async () => (await found.client()) !== old);
    await eventually(() => assert.deepEqual(marks(inWorktree), ['4: Never used.']));
    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });

  it('decide a protected file through its lenses', async () => {
    const inDiff = await openDiff('rules');
    await click(inDiff, 'Approve');
    assert.match(await project.text('protected', 'lenses'), /approved +rules/);

    const inWorktree = Uri.file(join(task.worktree, 'rules'));
    await window.showTextDocument(inWorktree);
    await click(inWorktree, 'Undo');
    assert.match(await project.text('protected', 'lenses'), /undecided +rules/);
    assert.deepEqual(
      (await lenses(inWorktree)).slice(0, 3).map(({ title }) => title),
      ['Protected file, undecided', 'Approve', 'Reject'],
    );
  });

  it("drop findings that a turn has worked on, and show a stale lens's refusal", async () => {
    const inDiff = await openDiff(FINDING.file);
    await eventually(() => assert.deepEqual(marks(inDiff), ['2: Never used.']));
    const inWorktree = Uri.file(join(task.worktree, 'rules'));
    await window.showTextDocument(inWorktree, { preview: false });
    const approve = await until(async () => (await lenses(inWorktree))[1]);
    assert.deepEqual(marks(inDiff), ['2: Never used.']);

    await project.lazy('unblock', 'lenses', '-m', 'Fix it');
    await project.settled('lenses');
    await eventually(() => assert.deepEqual(marks(inDiff), []));

    const shown = [intercept(window, 'showErrorMessage'), intercept(window, 'showWarningMessage')];
    await commands.executeCommand(approve.command, ...approve.arguments!);
    await until(() => shown.flat().some(([text]) => /Not as it was at.*rules/.test(String(text))));
    assert.match(await project.text('protected', 'lenses'), /undecided +rules/);
  });
});
