import assert from 'node:assert/strict';
import { before, describe, it } from 'mocha';
import { commands, type QuickPickItem, window, workspace } from 'vscode';
import type { App } from '../../../extension/app';
import type { Row } from '../../../extension/sidebar/tree/row';
import {
  activated,
  anotherProject,
  eventually,
  intercept,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { addFolder, removeFolder } from '../support/host/folders';

let app: App;

const view = (name: string) => app.sidebar![name].rows;
const flat = (rows: readonly Row[]): Row[] =>
  rows.flatMap((row) => [row, ...flat(row.children ?? [])]);
const labels = (rows: readonly Row[] = []) => rows.map(({ label }) => label);
const rowOf = (name: string, label: string, description = /(?:)/) =>
  until(
    () =>
      flat(view(name).rows).find(
        (row) => row.label.includes(label) && description.test(row.description ?? ''),
      ),
    `"${label}" with ${description} in ${name}`,
  ) as Promise<Row>;
const click = ({ onClick }: Row) => commands.executeCommand(onClick!.command, onClick!.argument);
const expand = (name: string, { id }: Row) => view(name).view.reveal({ row: id }, { expand: true });
const page = (name: string) =>
  workspace.textDocuments
    .find(({ uri }) => uri.scheme === 'lazy-item' && uri.path === `/${name}.md`)
    ?.getText() ?? '';
const picking = (...titles: string[]) =>
  intercept(window, 'showQuickPick', async (items: QuickPickItem[]) => {
    const title = titles.shift()!;
    return items.find(({ label }) => label.includes(title));
  });

describe('the sidebar', () => {
  before(async () => {
    app = await activated();
    await commands.executeCommand('lazy.tasks.focus');
  });

  it('follows a task from its progress line into the review queue, and counts it there', async () => {
    project.agentFor(
      'side-live',
      `lazy-agent call lazy_update_progress '{"message": "Reading the code"}'; await_file go; echo 1 > side-live; commit Live`,
    );
    const task = await project.start('side-live');
    await rowOf('tasks', 'side-live', /^Reading the code/);
    assert.equal(view('queue').view.badge?.value ?? 0, 0);

    project.release(task, 'go');
    await rowOf('queue', 'side-live');
    await project.text('comment', 'side-live', '-m', 'Why?', '--file', 'side-live', '--line', '1');
    await rowOf('queue', 'side-live', /1 queued comment/);
    assert.equal(view('queue').view.badge?.value, 1);
  });

  it('sorts the queue as chosen, and stores the choice', async () => {
    await project.work('side-next');
    await eventually(() =>
      assert.deepEqual(labels(view('queue').rows), ['side-next', 'side-live']),
    );
    onTestEnd(() => commands.executeCommand('lazy.queue.sort', 'newest'));
    picking('Longest Waiting');
    await commands.executeCommand('lazy.queue.sort');
    await eventually(() =>
      assert.deepEqual(labels(view('queue').rows), ['side-live', 'side-next']),
    );
    assert.equal(app.context.globalState.get('lazy.queue.order'), 'oldest');
  });

  it('forecasts a conflict between two tasks, and then with the target once one has landed', async () => {
    for (const code of ['side-left', 'side-right']) {
      project.agentFor(code, `echo ${code} > side-shared; commit Shared`);
      await project.work(code);
    }
    const right = await rowOf('tasks', 'side-right', /would conflict with side-left/);
    assert.deepEqual(labels(flat(right.children!)), [
      'Would conflict with side-left',
      'side-shared',
    ]);

    await project.text('accept', 'side-left', '--yes');
    const after = await rowOf('tasks', 'side-right', /conflicts with main · 1 behind/);
    assert.deepEqual(labels(flat(after.children!)), ['Conflicts with main', 'side-shared']);
  });

  it('reads finished tasks only once the group is opened, a page at a time', async () => {
    const client = await project.connect();
    for (let number = 0; number < 55; number++) {
      const { id } = await client.call('lazy/tasks/create', {
        goal: 'End',
        code: `side-old-${number}`,
      });
      await client.call('lazy/tasks/close', { task: id, reason: 'Not wanted.' });
    }
    assert.deepEqual(labels((await rowOf('tasks', 'Finished')).children), ['Loading…']);

    await expand('tasks', await rowOf('tasks', 'Finished'));
    assert.match((await rowOf('tasks', 'side-old-54', /abandoned/)).contextValue!, /:can-reopen:/);
    assert.equal((await rowOf('tasks', 'Finished')).children!.length, 51);
    await click(await rowOf('tasks', 'Show More'));
    assert.match(
      (await rowOf('tasks', 'side-left', /accepted/)).contextValue!,
      /:can-revert:can-rework:/,
    );

    await project.text('reopen', 'side-old-54');
    await eventually(async () =>
      assert.equal((await rowOf('tasks', 'Finished')).children![0].label, 'side-old-53'),
    );
  });

  it('shows failing follow-through, and its message until that is read and resolved', async () => {
    project.configure({ remote: { push_on_accept: true } });
    assert.match((await project.run(['accept', 'side-next', '--yes'])).stderr, /no remote/);
    const step = await rowOf('tasks', 'Pushing the target', /failure/);
    const message = (await until(() =>
      view('inbox').rows.find(
        (row) => row.contextValue!.includes(':unread:') && row.subject?.ref?.task === 'side-next',
      ),
    ))!;
    assert.ok(view('inbox').view.badge!.value >= 1);

    await click(message);
    await eventually(() =>
      assert.match(page(`Message ${message.subject!.message}`), /## What to do/),
    );
    const state = () => view('inbox').rows.find(({ id }) => id === message.id)!.contextValue!;
    await until(() => state().includes(':read:'));
    await commands.executeCommand('lazy.inbox.markAllRead');
    await until(() => !view('inbox').view.badge?.value);

    project.configure({ remote: { push_on_accept: false } });
    await commands.executeCommand('lazy.tasks.retrySteps', step.subject);
    await until(
      () => state().includes(':resolved:') && !labels(view('tasks').rows).includes('side-next'),
    );
  });

  describe('a raised item', () => {
    const stored = async ({ subject }: Row) => project.lazy('raised', 'show', subject!.item!);
    let item: Row;

    before(async () => {
      const raised = {
        blocking: true,
        content: 'Which sidebar port? <img src="x"> ![a](x)',
        options: ['Eighty', 'Ninety'],
      };
      project.agentFor('side-asks', `lazy-agent call lazy_raise '${JSON.stringify(raised)}'`);
      await project.work('side-asks');
      item = await rowOf('raised', 'Which sidebar port?');
    });

    it('is answered with one of its options, and opened again from the Decided group', async () => {
      await rowOf('queue', 'side-asks', /1 question/);
      await commands.executeCommand('lazy.raised.chooseOption', item.children![1].subject);
      assert.equal((await stored(item)).decision.text, 'Ninety');

      const group = await rowOf('raised', 'Decided');
      // VS Code may not have drawn the group yet.
      await until(
        async () => (await expand('raised', group), view('raised').wasExpanded(group.id)),
      );
      const decided = await rowOf(
        'raised',
        'Which sidebar port?',
        /answered · rides the next turn/,
      );
      assert.match(decided.contextValue!, /:undoable:/);
      await commands.executeCommand('lazy.raised.undo', decided.subject);
      await rowOf('raised', 'Which sidebar port?', /blocking/);
    });

    it('is flagged, acknowledged and dismissed', async () => {
      await commands.executeCommand('lazy.raised.markFyi', item.subject);
      await rowOf('raised', 'Which sidebar port?', /FYI/);
      for (const kind of ['acknowledge', 'dismiss']) {
        await commands.executeCommand(`lazy.raised.${kind}`, item.subject);
        assert.equal((await stored(item)).decision.kind, kind);
      }
    });

    it('is answered in a Markdown tab', async () => {
      await commands.executeCommand('lazy.raised.respond', item.subject);
      const editor = window.activeTextEditor!;
      await editor.edit((edit) => edit.insert(editor.selection.end, 'Use 8080.'));
      await commands.executeCommand('lazy.submitDraft', editor.document.uri);
      assert.equal((await stored(item)).decision.text.trim(), 'Use 8080.');
    });

    it('is read in full and promoted through lazy.decideRaised', async () => {
      picking('Promote to Subtask', 'Make the Task Now');
      await commands.executeCommand('lazy.decideRaised', item.subject);
      const { promotedTo } = (await stored(item)).decision;
      await eventually(async () =>
        assert.deepEqual(labels((await rowOf('tasks', 'side-asks')).children), [promotedTo]),
      );
      await eventually(() =>
        assert.match(
          page(`Raised item ${item.subject!.item}`),
          /2\. Ninety[^]*Promoted to a subtask/,
        ),
      );
    });
  });

  it('gives each project a row when there are several', async () => {
    const other = anotherProject('side-other');
    await other.text('create', '--code', 'side-elsewhere', '--goal', 'Elsewhere');
    await addFolder(other.root);
    await eventually(async () =>
      assert.deepEqual(labels((await rowOf('tasks', 'side-other')).children), ['side-elsewhere']),
    );
    assert.equal(view('tasks').rows.length, 2);
    await removeFolder(other.root);
    await until(() => labels(view('tasks').rows).includes('side-live'));
  });

  it('shows no row as live while the daemon is down', async () => {
    const { root } = project;
    await app.projects.get(root).stopDaemon();
    onTestEnd(() => app.projects.get(root).connect());
    await eventually(() => {
      assert.deepEqual(view('tasks').rows, []);
      for (const name of ['queue', 'raised', 'inbox'])
        assert.deepEqual(labels(view(name).rows), ['The daemon is down']);
      assert.equal(view('queue').view.badge?.value ?? 0, 0);
    });

    await click(view('queue').rows[0]);
    await rowOf('queue', 'side-live');
    await rowOf('tasks', 'side-old-53');
  });
});
