import assert from 'node:assert/strict';
import { before, describe, it } from 'mocha';
import {
  commands,
  type QuickPickItem,
  TabInputCustom,
  TabInputTextDiff,
  type Uri,
  window,
  workspace,
} from 'vscode';
import type { App } from '../../../extension/app';
import { activated, eventually, intercept, project, until } from '../support/host/fixture';
import { outline, reviewRow, reviewRows } from '../support/host/review-rows';
import { BLUE_PNG, RED_PNG } from '../support/pictures';

const task = 'diff-t';
const ref = { project: project.root, task };

const AGENT = `cd diff
printf 'one\\nTWO\\n' > text.py; echo new > added.txt; rm deleted.txt; : > empty
mv before.md after.md; echo more >> after.md; chmod +x run.sh; ln -s text.py link
printf 'a\\0bc' > data.bin; echo ${BLUE_PNG} | base64 -d > added.png; echo '<svg/>' > icon.svg
printf 'caf\\350\\n' > latin.txt; printf '\\377\\376h\\0i\\0' > wide.txt
yes 'a line of a long file' | head -n 100000 > long.txt
mkdir odd; cd odd
echo 1 > 'a b#c?d%20e&f.txt'; echo 2 > '$(bug).txt'; echo 3 > '日本語.txt'; echo 4 > 'back\\slash'
echo 5 > "$(printf 'two\\nlines')"; echo 6 > "$(printf 'x\\350')"; echo 7 > "$(printf 'x\\351')"
commit Work`;

const WALK_AGENT = `mkdir -p walk/sub; for f in walk/a walk/b walk/sub/c; do echo "$f $turn" > $f; done; commit Walk`;

type ChangesRow = [Uri, Uri | undefined, Uri | undefined];

let app: App;

const activeTab = () => window.tabGroups.activeTabGroup.activeTab;
const textOf = async (uri: Uri) => (await workspace.openTextDocument(uri)).getText();

/** The title and both sides of the diff in front, once it is another than `earlier`. */
async function diffAfter(open: () => PromiseLike<unknown>) {
  await commands.executeCommand('workbench.action.closeAllEditors');
  await until(() => activeTab() === undefined);
  await open();
  const { input, label } = await until(
    () => activeTab()?.input instanceof TabInputTextDiff && activeTab(),
  );
  const { original, modified } = input as TabInputTextDiff;
  return [label, await textOf(original), await textOf(modified)];
}

const diffOf = (name: string, of = ref) =>
  diffAfter(() => commands.executeCommand('lazy.openFileDiff', { ref: of, file: `diff/${name}` }));

/** What a command hands to the multi-file diff editor, which tells an extension nothing. */
async function changesAfter(command: string, argument: unknown) {
  const execute = commands.executeCommand;
  const calls = intercept(commands, 'executeCommand', (...args: [string]) => execute(...args));
  await execute(command, argument);
  const [, title, rows] = calls.findLast(([name]) => name === 'vscode.changes')!;
  await until(() => activeTab()?.label.startsWith(title as string));
  return { title: title as string, rows: rows as ChangesRow[] };
}

describe('diffs', () => {
  before(async () => {
    app = await activated();
    project.commit({
      'diff/text.py': 'one\ntwo\n',
      'diff/deleted.txt': 'old\n',
      'diff/before.md': 'A text that is long enough for git to know it again.\n',
      'diff/run.sh': 'true\n',
      'diff/data.bin': 'a\0b',
      'diff/latin.txt': Buffer.from('café\n', 'latin1'),
      'diff/kept.txt': 'kept\n',
      'diff/kept.png': Buffer.from(RED_PNG, 'base64'),
    });
    project.agentFor(task, AGENT);
    await project.work(task);
  });

  it('show a changed, an added and a deleted file, read-only and in their language', async () => {
    assert.deepEqual(await diffOf('text.py'), ['text.py (diff-t)', 'one\ntwo\n', 'one\nTWO\n']);
    const { document } = await until(() => window.activeTextEditor);
    assert.equal(document.languageId, 'python');
    await assert.rejects(async () => workspace.fs.writeFile(document.uri, Buffer.from('x')));
    assert.deepEqual(await diffOf('added.txt'), ['added.txt (diff-t, added)', '', 'new\n']);
    assert.deepEqual(await diffOf('deleted.txt'), ['deleted.txt (diff-t, deleted)', 'old\n', '']);
  });

  it('show both names of a rename, and find it by either', async () => {
    const [title, before, after] = await diffOf('before.md');
    assert.deepEqual([title, after], ['before.md → after.md (diff-t)', `${before}more\n`]);
    const { original, modified } = activeTab()!.input as TabInputTextDiff;
    assert.deepEqual(
      [original.path, modified.path],
      ['/diff-t/diff/before.md', '/diff-t/diff/after.md'],
    );
  });

  it('put words in the place of a binary file, a link and a mode', async () => {
    const [, before, after] = await diffOf('data.bin');
    assert.match(before + after, /^Binary file, 3 B, blob \w+\nBinary file, 4 B, blob \w+\n$/);
    assert.equal((await diffOf('link'))[2], 'Symbolic link to "text.py"\n');
    assert.equal((await diffOf('run.sh'))[0], 'run.sh (diff-t, now executable)');
  });

  it('open a new picture in the viewer, and an SVG as text', async () => {
    await commands.executeCommand('lazy.openFileDiff', { ref, file: 'diff/added.png' });
    const { input } = await until(
      () => activeTab()?.input instanceof TabInputCustom && activeTab(),
    );
    const bytes = await workspace.fs.readFile((input as TabInputCustom).uri);
    assert.equal(Buffer.from(bytes).toString('base64'), BLUE_PNG);
    assert.equal((await diffOf('icon.svg'))[2], '<svg/>\n');
  });

  it('show text that is not UTF-8, and a file too large to keep at hand', async () => {
    assert.deepEqual((await diffOf('latin.txt')).slice(1), ['café\n', 'cafè\n']);
    assert.equal((await diffOf('wide.txt'))[2], 'hi');
    assert.equal((await diffOf('long.txt'))[2].length, 2_200_000);
  });

  it('open each oddly named file from its row, and draw no icon for a name', async () => {
    const rows = reviewRows(app, (await reviewRow(app, 'odd')).row);
    const opened: Record<string, string> = {};
    for (const { label, click } of rows) opened[(await diffAfter(click))[2].trim()] = label;
    assert.deepEqual(opened, {
      ...{ 1: 'a b#c?d%20e&f.txt', 2: '$\u200b(bug).txt', 3: '日本語.txt', 4: 'back\\slash' },
      ...{ 5: 'two\\nlines', 6: 'x\ufffd', 7: 'x\ufffd' },
    });
  });

  it('open a file that the task leaves alone at its line', async () => {
    await commands.executeCommand('lazy.openFileDiff', { ref, file: 'diff/kept.txt', line: 1 });
    await until(() => activeTab()?.label === 'kept.txt (diff-t, unchanged)');
    await until(() => window.activeTextEditor?.document.getText() === 'kept\n');
  });

  it('leave no file out of the multi-file diff, nor hand it what it would drop', async () => {
    const { title, rows } = await changesAfter('lazy.openChanges', ref);
    assert.match(title, /^diff-t @ \w{7}$/);
    assert.equal(rows.length, (await project.lazy('diff', task, '--stat')).files.length);
    await until(() => activeTab()?.label === `${title} (${rows.length} files)`);
    const sidesOf = async (name: string) => {
      const [, ...sides] = rows.find(([uri]) => uri.path.includes(`/${name}`))!;
      return Promise.all(sides.map(async (uri) => uri && textOf(uri)));
    };
    assert.deepEqual(await sidesOf('deleted.txt'), ['old\n', undefined]);
    assert.match((await sidesOf('added.png'))[1]!, /^Image \(image\/png\)/);
    assert.match((await sidesOf('run.sh'))[1]!, /executable/);
    assert.match((await sidesOf('long.txt'))[1]!, /Open it on its own/);
  });

  it("open one folder's files together", async () => {
    const { title, rows } = await changesAfter(
      'lazy.openChanges',
      (await reviewRow(app, 'odd')).row,
    );
    assert.match(title, /, diff\/odd$/);
    assert.equal(rows.length, 7);
  });

  describe('of a task that moves on', () => {
    const walk = { project: project.root, task: 'diff-walk' };
    const at = (name: string) => until(() => activeTab()?.label.startsWith(`${name} (`), name);
    const open = (file: string) =>
      commands.executeCommand('lazy.openFileDiff', { ref: walk, file, preview: false });
    let first: string;

    before(async () => {
      await commands.executeCommand('workbench.action.closeAllEditors');
      project.agentFor(walk.task, WALK_AGENT);
      first = (await project.work(walk.task)).head;
    });

    it('are walked in the order of the tree, and round', async () => {
      await open('walk/b');
      await at('b');
      for (const [command, name] of [
        ['next', 'c'],
        ['next', 'a'],
        ['previous', 'c'],
      ]) {
        await commands.executeCommand(`lazy.${command}File`);
        await at(name);
      }
    });

    it('are marked viewed one by one, past those that are, up to the verdict', async () => {
      const messages = intercept(window, 'showInformationMessage');
      for (const next of ['a', 'b']) {
        await commands.executeCommand('lazy.markViewedAndNext');
        await at(next);
      }
      await open('walk/a');
      await at('a');
      await commands.executeCommand('lazy.markViewedAndNext');
      await at('b');
      await commands.executeCommand('lazy.markViewedAndNext');

      // The news that the task needs its person can come first.
      const [text, ...buttons] = await until(() =>
        messages.find(([said]) => String(said).includes('viewed')),
      );
      assert.equal(text, 'You have viewed all 3 files of diff-walk.');
      assert.deepEqual(
        buttons.map((button) => (button as { title: string }).title),
        ['Accept…', 'Unblock…'],
      );
      assert.ok(outline(app, 'files').every((line) => line.includes('[x]')));
    });

    it('stay as they were read, so that a tick is not for what was never seen', async () => {
      await project.text('unblock', walk.task, '-m', 'Again.');
      await project.settled(walk.task);
      await eventually(() => assert.ok(outline(app, 'files').every((it) => it.includes('[ ]'))));
      assert.equal(window.activeTextEditor?.document.getText(), 'walk/b 1\n');
      assert.equal(app.review.headOnScreen(walk), first);

      await commands.executeCommand('lazy.markViewedAndNext');
      await at('c');
      assert.ok(outline(app, 'files').every((line) => line.includes('[ ]')));
    });

    it('are replaced when asked', async () => {
      await commands.executeCommand('lazy.updateDiffs', { ref: walk });
      const { head } = await project.lazy('show', walk.task);
      await eventually(() =>
        assert.deepEqual(new Set(app.diffTabs.all.map(({ shown }) => shown.to)), new Set([head])),
      );
      assert.equal(app.review.headOnScreen(walk), head);
    });

    it('compare the commits of their scope, and say which that is', async () => {
      await commands.executeCommand('lazy.chooseScope', { scope: { kind: 'since_review' } });
      assert.deepEqual(await diffAfter(() => open('walk/a')), [
        'a (diff-walk, since my last review)',
        'walk/a 1\n',
        'walk/a 2\n',
      ]);
      await commands.executeCommand('lazy.chooseScope', { scope: { kind: 'turn', turn: 1 } });
      assert.deepEqual(await diffAfter(() => open('walk/a')), [
        'a (diff-walk, turn 1, added)',
        '',
        'walk/a 1\n',
      ]);
    });
  });

  it('approve from a row only the version that was last opened, and tell two pictures apart', async () => {
    const twins = { project: project.root, task: 'diff-twins' };
    const picture = (name: string, bytes: string) => `echo ${bytes} | base64 -d > ${name}/icon.png`;
    const pictures = (bytes: string) => `${picture('left', bytes)}; ${picture('right', bytes)}`;
    const red = Buffer.from(RED_PNG, 'base64');
    project.configure({ permissions: { protected: ['twins/rules'] } });
    project.commit({
      'twins/rules': 'old\n',
      'twins/left/icon.png': red,
      'twins/right/icon.png': red,
    });
    const draw = (bytes: string) => `cd twins; ${pictures(bytes)}; echo $turn > rules; commit Draw`;
    project.agentFor(twins.task, draw(RED_PNG));
    await project.work(twins.task);
    await commands.executeCommand('workbench.action.closeAllEditors');
    await diffAfter(() =>
      commands.executeCommand('lazy.openFileDiff', { ref: twins, file: 'twins/rules' }),
    );
    await commands.executeCommand('workbench.action.closeAllEditors');
    project.agentFor(twins.task, draw(BLUE_PNG));
    await project.text('unblock', twins.task, '-m', 'Again.');
    const { head } = await project.settled(twins.task);

    const errors = intercept(window, 'showErrorMessage');
    await commands.executeCommand('lazy.approveFile', { ref: twins, file: 'twins/rules', head });
    assert.match(String((await until(() => errors[0]))[0]), /twins\/rules/);
    assert.equal((await project.settled(twins.task)).status, 'conflict');

    const files = ['twins/left/icon.png', 'twins/right/icon.png'];
    for (const file of files) {
      await commands.executeCommand('lazy.openFileDiff', { ref: twins, file, preview: false });
    }
    const shown = () => app.diffTabs.all.map(({ shown }) => 'file' in shown && shown.file);
    await eventually(() => assert.deepEqual(shown(), files));
  });

  it('offer a large change a batch at a time, and open nothing if none is picked', async () => {
    const many = { project: project.root, task: 'diff-many' };
    project.agentFor(
      many.task,
      'mkdir many; for n in $(seq 203); do echo $n > many/$n; done; commit M',
    );
    const { head } = await project.work(many.task);
    await commands.executeCommand('workbench.action.closeAllEditors');
    const answers = [undefined, 1, 1];
    const picks = intercept(window, 'showQuickPick', async (items: QuickPickItem[]) => {
      return items[answers.shift() ?? -1];
    });
    await commands.executeCommand('lazy.openChanges', many);
    assert.deepEqual(
      (picks[0][0] as QuickPickItem[]).map(({ label, detail }) => `${label}: ${detail}`),
      ['Files 1–200 of 203: many/1 … many/200', 'Files 201–203 of 203: many/201 … many/203'],
    );
    assert.deepEqual(app.diffTabs.all, []);

    assert.equal((await changesAfter('lazy.openChanges', many)).rows.length, 3);
    intercept(window, 'showInformationMessage');
    const range = { from: project.git('rev-parse', 'HEAD'), to: head };
    assert.equal((await changesAfter('lazy.showNewWork', { ref: many, range })).rows.length, 3);
  });
});
