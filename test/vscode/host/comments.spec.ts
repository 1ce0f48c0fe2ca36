import assert from 'node:assert/strict';
import { before, describe, it } from 'mocha';
import { commands, type CommentThread, type MarkdownString, Range, type Uri, window } from 'vscode';
import type { App } from '../../../extension/app';
import { fromUriParts } from '../../../shared/diff-document';
import { Refusal } from '../../../shared/refusal';
import { activated, eventually, intercept, project, until } from '../support/host/fixture';

const task = 'comments-t';
const file = 'comments-file';
const guarded = 'comments-guarded';

const AGENT = `
if [ "$LAZY_TURN_KIND" = ask ]; then
  [ -e "$HOME/mended" ] || exit 3
  echo 'See [this](command:lazy.accept) and ![that](http://localhost/x).'; exit
fi
case $turn in
  1) printf 'one\\nTWO\\nthree\\n' > ${file}; echo loose > ${guarded};;
  *) sed -i "1i turn $turn" ${file}; sed -i /TWO/d ${file}; echo "looser $turn" > ${guarded};;
esac
commit Work; echo 'All done.'`;

describe('comments', () => {
  let app: App;
  let made: { id: string; code: string; head: string };
  const ref = { project: project.root, task };

  const natives = (id: number | 'notes') =>
    app.comments!.board.all.filter((pin) => pin.id === String(id)).map((pin) => pin.native.thread);
  const native = (id: number | 'notes') => until(() => natives(id)[0]);
  const bodies = ({ comments }: CommentThread) =>
    comments.map(({ body }) => body as MarkdownString);
  const stored = async () => (await project.lazy('threads', task)).at(-1);
  const sideOnScreen = (side: string, name = file) =>
    until(() =>
      app.diffTabs.visibleUris.find(
        (uri) => fromUriParts(uri)?.side === side && fromUriParts(uri)?.file === name,
      ),
    );
  /** What VS Code makes when the + beside a line is clicked. */
  const boxAt = (uri: Uri, line: number) => ({
    uri,
    range: new Range(line - 1, 0, line - 1, 0),
    dispose: () => undefined,
  });
  const lineOf = (text: string) =>
    window
      .activeTextEditor!.document.getText()
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1;
  const send = (button: string, thread: object, text: string) =>
    commands.executeCommand(`lazy.comments.${button}`, { thread, text });

  before(async () => {
    app = await activated();
    project.commit({ [file]: 'one\ntwo\nthree\n', [guarded]: 'strict\n' });
    project.configure({ permissions: { protected: [guarded] } });
    project.agentFor(task, AGENT);
    made = await project.work(task);
    await commands.executeCommand('lazy.openFileDiff', { ref, file });
  });

  it('anchors to the commit on screen, and follows the line into the next diff', async () => {
    const seen = await sideOnScreen('new');
    await project.lazy('unblock', task, '-m', 'Go on.');
    const { head } = await project.settled(task);
    await send('add', boxAt(seen, 1), 'On one.');
    const { id, original, line } = await stored();
    assert.deepEqual([original.snippet, original.commit, line], ['one', made.head, 2]);
    assert.equal((await native(id)).range?.start.line, 0);

    await commands.executeCommand('lazy.revealThread', { ref, thread: id });
    await eventually(() =>
      assert.deepEqual(
        natives(id).map(({ uri, range }) => [fromUriParts(uri)?.to, range?.start.line]),
        [[head, 1]],
      ),
    );
  });

  it("stays on the old side of a turn's diff, and is outdated in the branch's", async () => {
    await app.review.setScope({
      kind: 'turn',
      turn: (await project.lazy('show', task)).turns.findLast(
        (entry: { kind: string }) => entry.kind === 'work',
      ).number,
    });
    await commands.executeCommand('lazy.openFileDiff', { ref, file });
    const left = await until(async () => {
      const uri = await sideOnScreen('old');
      return fromUriParts(uri)?.scope.kind === 'turn' && uri;
    });
    await send('add', boxAt(left, 2), 'Bring it back.');
    const { id, original } = await stored();
    assert.equal(original.snippet, 'TWO');
    await eventually(() =>
      assert.deepEqual(
        natives(id).map(({ uri }) => String(uri)),
        [String(left)],
      ),
    );

    await app.review.setScope({ kind: 'branch' });
    await commands.executeCommand('workbench.action.closeAllEditors');
    await commands.executeCommand('lazy.revealThread', { ref, thread: id });
    await eventually(() => {
      const [only, ...others] = natives(id);
      assert.deepEqual([fromUriParts(only.uri)?.side, others], ['new', []]);
      assert.match(only.label!, /^Outdated/);
      assert.match(bodies(only)[0].value, /TWO/);
    });
  });

  it('stores a comment once when its answer is lost and it is sent again', async () => {
    const connection = app.projects.get(project.root);
    const call = connection.call.bind(connection);
    let isCut = false;
    intercept(window, 'showErrorMessage');
    intercept(connection, 'call', async (...args: Parameters<typeof call>) => {
      const result = await call(...args);
      if (args[0] !== 'lazy/threads/post' || isCut) return result;
      isCut = true;
      throw new Refusal('connection_lost', 'Lost.', { next: 'Try again.' });
    });
    const before = (await project.lazy('threads', task)).length;
    const box = boxAt(await sideOnScreen('new'), 3);
    await assert.rejects(async () => send('add', box, 'Once only.'));
    await send('add', box, 'Once only.');

    assert.equal((await project.lazy('threads', task)).length, before + 1);
  });

  it('withdraws a comment, which then offers nothing more', async () => {
    const thread = await native((await stored()).id);
    await commands.executeCommand('lazy.comments.withdraw', thread.comments[0]);
    await until(() => thread.comments[0].label === 'Withdrawn');
    assert.equal(thread.comments[0].contextValue, 'message:');
  });

  it('re-sends a failed question on the task, distrusts the answer, and promotes it', async () => {
    await commands.executeCommand('lazy.showConversation', ref);
    const page = await until(
      () =>
        window.activeTextEditor?.document.languageId === 'lazy-conversation' &&
        window.activeTextEditor,
    );
    await send('ask', boxAt(page.document.uri, lineOf('leave a note')), 'What is left?');
    const thread = await native((await stored()).id);
    await until(() => thread.comments[0].contextValue?.includes(':can-resend:'));
    await until(() => page.document.lineAt(thread.range!.start).text.includes('What is left?'));

    project.release(made, 'mended');
    await commands.executeCommand('lazy.comments.resend', thread.comments[0]);
    await until(() => thread.contextValue?.includes(':can-promote:'));
    const answer = bodies(thread)[1];
    assert.ok(!answer.isTrusted && !answer.supportHtml && !answer.value.includes('!['));

    intercept(window, 'showQuickPick', (items: unknown[]) => Promise.resolve(items[0]));
    intercept(window, 'showInputBox', () => Promise.resolve('Comments follow-up'));
    await commands.executeCommand('lazy.comments.promote', thread);
    await until(() => thread.label?.includes('Promoted to comments-follow-up'));
    assert.equal((await project.lazy('show', 'comments-follow-up')).parent, task);
  });

  it("takes a comment on the agent's reply, and a note on the task", async () => {
    const { document } = window.activeTextEditor!;
    await send('add', boxAt(document.uri, lineOf('All done.')), 'Is it?');
    const { id, prose } = await stored();
    assert.deepEqual(prose, { quote: 'All done.', section: null });

    await send('add', boxAt(document.uri, lineOf('leave a note')), 'Mind the tabs.');
    const notes = await native('notes');
    await send('add', notes, 'And the spaces.');
    await eventually(() => {
      assert.deepEqual(
        bodies(notes).map(({ value }) => value),
        ['Mind the tabs.', 'And the spaces.'],
      );
      assert.equal(document.lineAt(natives(id)[0].range!.start).text, 'All done.');
    });
  });

  it('shows where a comment on a file that the task leaves alone has gone', async () => {
    await commands.executeCommand('lazy.openFileDiff', { ref, file: 'a' });
    await send('add', boxAt(await sideOnScreen('new', 'a'), 1), 'This too.');
    const { uri } = await native((await stored()).id);
    await until(() => String(window.activeTextEditor?.document.uri) === String(uri));
    await until(() => lineOf(': a, line 1'));
  });

  it('keeps an outdated diff open for as long as a comment in it is being edited', async () => {
    await commands.executeCommand('workbench.action.closeAllEditors');
    await commands.executeCommand('lazy.openFileDiff', { ref, file, preview: false });
    await send('add', boxAt(await sideOnScreen('new'), 1), 'To be reworded.');
    const [comment] = (await native((await stored()).id)).comments;
    await commands.executeCommand('lazy.comments.edit', comment);
    await project.lazy('unblock', task, '-m', 'Go on.');
    const { head } = await project.settled(task);
    await until(() => app.review.snapshot?.task.head === head);
    const heads = () => app.diffTabs.all.map(({ shown }) => shown.to === head);

    await commands.executeCommand('lazy.updateDiffs', { ref });
    await eventually(() => assert.deepEqual(heads(), [false, true]));
    await commands.executeCommand('lazy.comments.cancelEdit', comment);
    await commands.executeCommand('lazy.updateDiffs', { ref });
    await eventually(() => assert.deepEqual(heads(), [true]));
  });

  it('decides a protected file only as it is on screen', async () => {
    const decision = async () => (await project.lazy('protected', task)).files[0].decision;
    await commands.executeCommand('lazy.openFileDiff', { ref, file: guarded });
    const seen = await sideOnScreen('new', guarded);
    const { thread } = (await until(() => app.annotations!.board.all[0])).native;
    await commands.executeCommand('lazy.approveFile', seen);
    await until(() => thread.label?.includes('Approved'));
    await commands.executeCommand('lazy.undoFileDecision');
    assert.equal(await decision(), null);

    await project.lazy('unblock', task, '-m', 'Go on.');
    await project.settled(task);
    const refusals = intercept(window, 'showErrorMessage');
    await commands.executeCommand('lazy.approveFile', seen);
    await commands.executeCommand('lazy.approveFile', { ref, file: guarded });
    await until(() => refusals.length === 2);
    assert.match(String(refusals[1][0]), /Not as it was/);
    assert.equal(await decision(), null);
  });

  it('does not take a click that has lost its row for a decision on the active editor', async () => {
    await commands.executeCommand('lazy.updateDiffs', { ref });
    await sideOnScreen('new', guarded);
    const refusals = intercept(window, 'showErrorMessage');
    await commands.executeCommand('lazy.approveFile', undefined);

    assert.match(String((await until(() => refusals[0]))[0]), /nothing was decided/);
    assert.equal((await project.lazy('protected', task)).files[0].decision, null);
  });
});
