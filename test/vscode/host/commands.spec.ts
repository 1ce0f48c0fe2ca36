import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, it } from 'mocha';
import {
  type CodeAction,
  commands,
  Diagnostic,
  env,
  languages,
  Range,
  Selection,
  TabInputCustom,
  Uri,
  window,
  workspace,
} from 'vscode';
import { calls, says } from '../support/agent-steps';
import {
  activated,
  eventually,
  intercept,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { type Person, person } from '../support/host/person';
import { ADDS_ITS_OWN_FILE, type Tasks, tasksOf } from '../support/host/tasks';

let you: Person;
let tasks: Tasks;

function pageUri() {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  assert.ok(input instanceof TabInputCustom, 'No page is in front.');
  return input.uri;
}

/** The text of the previewed page that is in front. */
async function page() {
  return (await workspace.openTextDocument(pageUri())).getText();
}

describe('commands', () => {
  beforeEach(async () => {
    tasks = await tasksOf(await activated());
    you = person();
    project.defaultAgent(ADDS_ITS_OWN_FILE);
  });
  afterEach(() => commands.executeCommand('workbench.action.closeAllEditors'));

  it('creates a task with its options, and starts it from the notification', async () => {
    await you.runs('lazy.newTask', undefined, 'Count sheep');
    await you.submits(
      'Up to **ten**.',
      /Code/,
      'cmd-new',
      /Type/,
      /^fix$/,
      /Agent/,
      /^script$/,
      /Lands On/,
      /main/,
      /Backlog/,
    );
    const { goal, prompt, type, agent, target } = await tasks.get('cmd-new');
    assert.deepEqual(
      [goal, prompt, type, agent, target],
      ['Count sheep', 'Up to **ten**.', 'fix', 'script', 'main'],
    );

    (await you.sees(/cmd-new is in the backlog/)).press(/Start/);
    assert.match(await tasks.prompt('cmd-new', 1), /Up to \*\*ten\*\*/);
    await tasks.rested('cmd-new');

    await you.runs('lazy.newSubtask', tasks.ref('cmd-new'), 'Cmd sub');
    await you.submits('', /Start Now/);
    await you.sees(/cmd-sub has started/);
    assert.equal((await tasks.rested('cmd-sub')).parent, 'cmd-new');

    await you.runs('lazy.defer', tasks.ref('cmd-sub'), 'Next week');
    const deferred = await you.sees(/Deferred cmd-sub/);
    assert.equal((await tasks.get('cmd-sub')).deferred?.reason, 'Next week');
    deferred.press(/Undo/);
    await you.sees(/cmd-sub is no longer deferred/);
    assert.equal((await tasks.get('cmd-sub')).deferred, null);

    await you.runs('lazy.reparent', tasks.ref('cmd-sub'), /main/);
    await you.sees(/Moved cmd-sub onto main/);
    assert.equal((await tasks.get('cmd-sub')).parent, null);
  });

  it('carries the file and the lines of a selection into a task', async () => {
    project.commit({ 'src/sum.py': 'one\ntwo\nthree\nfour\n' }, 'Add a sum');
    const editor = await window.showTextDocument(Uri.file(join(project.root, 'src/sum.py')));
    editor.selection = new Selection(1, 1, 3, 0);
    await you.runs('lazy.newTaskFromSelection', undefined, 'Cmd selection');
    await you.submits('Swap them.', /Backlog/);
    assert.equal(
      (await tasks.get('cmd-selection')).prompt,
      '`src/sum.py`, lines 2-3:\n\n```python\ntwo\nthree\n```\n\nSwap them.',
    );
  });

  it('offers to fix a diagnostic, with its file, range and message', async () => {
    project.commit({ 'fault.txt': 'good\nteh bad\nworse\n' }, 'Add a fault');
    const uri = Uri.file(join(project.root, 'fault.txt'));
    await window.showTextDocument(uri);
    const fault = new Diagnostic(new Range(1, 4, 2, 5), 'This is misspelt.');
    fault.source = 'speller';
    const collection = languages.createDiagnosticCollection();
    onTestEnd(() => collection.dispose());
    collection.set(uri, [fault]);
    const { command } = await until(async () =>
      (
        await commands.executeCommand<CodeAction[]>(
          'vscode.executeCodeActionProvider',
          uri,
          fault.range,
        )
      ).find(({ title }) => title === 'Fix with lazy'),
    );

    you.will('Cmd fault');
    await commands.executeCommand(command!.command, ...command!.arguments!);
    assert.equal(you.asked[0].value, 'Fix fault.txt: This is misspelt.');
    await you.submits('', /Backlog/);
    const { prompt, type } = await tasks.get('cmd-fault');
    assert.match(
      prompt,
      /error from speller at `fault.txt:2:5-3:6`:\n\n> This is misspelt\.[^]*teh bad/,
    );
    assert.equal(type, 'fix');
  });

  it('edits and tags a task, and offers only the tasks that allow a verb', async () => {
    const ref = await tasks.created('cmd-edit');
    await you.runs('lazy.edit', ref, /Goal/, 'A better goal');
    await you.runs('lazy.edit', ref, /Prompt/);
    await you.submits(' And more.');
    await you.runs('lazy.tag', ref, 'red, blue');
    await you.runs('lazy.untag', ref, [/red/]);
    const { goal, prompt, tags } = await tasks.get('cmd-edit');
    assert.deepEqual(
      [goal, prompt, tags],
      ['A better goal', 'About cmd-edit. And more.', ['blue']],
    );

    await you.runs('lazy.startWithOptions', undefined, /cmd-edit/, /Effort/, /^low$/, /Start Now/);
    assert.equal((await tasks.rested('cmd-edit')).effort, 'low');
    await tasks.created('cmd-idle');
    await you.runs('lazy.start', undefined, null);
    const offered = you.asked.at(-1)!.rows.map(({ label }) => label);
    assert.deepEqual([offered.includes('cmd-idle'), offered.includes('cmd-edit')], [true, false]);

    await you.runs('lazy.copyBranchName', ref);
    assert.equal(await env.clipboard.readText(), 'lazy/cmd-edit');
  });

  it('sets and removes variables, for a task and for the project', async () => {
    await tasks.created('cmd-env');
    const ref = { project: project.root, task: 'cmd-env' };
    const listed = async () =>
      (await tasks.client.call('lazy/env/list', { task: 'cmd-env' })).variables;

    await you.runs('lazy.setVariable', ref, 'API_KEY', 'made-up-value');
    assert.equal(you.asked.at(-1)!.isSecret, true);
    await you.sees(/Set API\S*KEY for cmd-env/);
    await you.runs('lazy.setVariable', undefined, /The Project/, 'REGION', 'eu');
    await you.sees(/not masked/);
    assert.deepEqual(await listed(), [
      { name: 'API_KEY', scope: 'task' },
      { name: 'REGION', scope: 'project' },
    ]);

    await you.runs('lazy.removeVariable', undefined, /^cmd-env$/, /API_KEY/);
    assert.equal(you.asked.at(-1)!.rows.length, 1);
    await you.runs('lazy.removeVariable', undefined, /The Project/, /REGION/);
    assert.deepEqual(await listed(), []);
  });

  it('offers a page of ended tasks, and the older ones on request', async () => {
    const codes = Array.from({ length: 101 }, (_, index) => `cmd-ended-${index}`);
    for (const code of codes) {
      await tasks.client.call('lazy/tasks/create', { code, goal: `Do ${code}` });
      await tasks.client.call('lazy/tasks/close', { task: code, reason: 'Not now.' });
    }
    await you.runs('lazy.showTask', undefined, /Include Older Tasks/, /^cmd-ended-0$/);
    const offered = you.asked[1].rows.map(({ label }) => label);
    assert.deepEqual(offered.filter((code) => codes.includes(code)).sort(), codes.sort());
    await eventually(() => assert.equal(pageUri().path, '/cmd-ended-0.md'));
  });

  it('starts, stops with a reason, and resumes', async () => {
    const ref = await tasks.created('cmd-stop', '[ "$turn" != 1 ] || await_file never');
    await you.runs('lazy.start', ref);
    await tasks.prompt('cmd-stop', 1);
    await you.runs('lazy.stop', ref, 'Wrong way.');
    assert.equal((await tasks.rested('cmd-stop')).stopped?.reason, 'Wrong way.');
    await you.runs('lazy.resume', ref);
    assert.match(await tasks.prompt('cmd-stop', 2), /Wrong way\./);
    await tasks.rested('cmd-stop');
  });

  it('asks, leaves a note, has an agent review, and shows it all on a page that follows', async () => {
    const review = { verdict: 'clean', security: 'Nothing leaks.', data_integrity: 'None.' };
    const ref = await tasks.worked(
      'cmd-talk',
      `case $LAZY_TURN_KIND in
        ask) ${says('Because.')};;
        review) ${calls('lazy_submit_review', review)};;
        *) ${ADDS_ITS_OWN_FILE}; ${says('[Run](command:workbench.action.quit) <img src=x>')};;
      esac`,
    );
    await you.runs('lazy.ask', ref);
    await you.submits('Why so?');
    await eventually(async () => {
      const threads = await tasks.client.all('lazy/threads/list', { task: 'cmd-talk' });
      assert.deepEqual(
        threads[0].messages.map(({ body }) => body.split('\n')[0]),
        ['Why so?', 'Because.'],
      );
    });
    await until(() => window.activeTextEditor?.document.uri.scheme.includes('conversation'));

    await you.runs('lazy.review', ref);
    (await you.sees(/review of cmd-talk: clean/)).press(/Read It/);
    await eventually(async () => assert.match(await page(), /Nothing leaks/));
    assert.doesNotMatch(await page(), /href="command|<img/);

    await you.runs('lazy.addNote', ref);
    await you.submits('Mind the gap');
    await eventually(async () => assert.match(await page(), /## Notes[^]*Mind the gap/));
  });

  it('adds an artifact and opens it', async () => {
    const ref = await tasks.created('cmd-artifact');
    const path = join(project.box.folder, 'plan.md');
    writeFileSync(path, 'The plan.');
    intercept(window, 'showOpenDialog', async () => [Uri.file(path)]);
    await you.runs('lazy.openArtifact', ref);
    you.will(/Give to the Agent/);
    (await you.sees(/has no artifact/)).press(/Add/);
    await you.sees(/Added 1 file to cmd-artifact/);
    await you.runs('lazy.openArtifact', ref, /plan\.md/);
    await until(() => window.activeTextEditor?.document.getText() === 'The plan.');
  });

  it('rejects, reopens, clones and redoes', async () => {
    const ref = await tasks.worked('cmd-end');
    await you.runs('lazy.reject', ref, 'Not this.');
    assert.match((await tasks.reaches('cmd-end', 'abandoned')).history.at(-1)!.reason!, /Not this/);
    await you.runs('lazy.reopen', undefined, /cmd-end/, '');
    await tasks.reaches('cmd-end', 'blocked');

    await you.runs('lazy.clone', ref);
    await you.submits('', /Code/, 'cmd-clone', /Backlog/);
    assert.equal((await tasks.get('cmd-clone')).prompt, 'About cmd-end.');
    await you.runs('lazy.redo', ref);
    await you.submits(' Better.', /Code/, 'cmd-redo', /Reason/, 'Too slow.', /Backlog/);
    assert.match((await tasks.get('cmd-redo')).prompt, /About cmd-end\. Better\./);
    const { history } = await tasks.reaches('cmd-end', 'abandoned');
    assert.match(history.at(-1)!.reason!, /To be redone: Too slow\./);
  });

  it('keeps the reason when a close is refused and its remedy is followed', async () => {
    const ref = await tasks.worked('cmd-dirty', 'echo loose > loose');
    await you.runs('lazy.close', ref, 'No longer wanted.');
    const refusal = await you.sees(/has 1 uncommitted file/);
    assert.deepEqual(refusal.buttons, ['Keep the files and close', 'Open File']);
    refusal.press(/Keep the files/);
    assert.match(
      (await tasks.reaches('cmd-dirty', 'abandoned')).history.at(-1)!.reason!,
      /No longer wanted/,
    );
  });

  it('reworks and reverts what has landed', async () => {
    const ref = await tasks.worked('cmd-landed');
    await tasks.client.call('lazy/merge/accept', { task: 'cmd-landed' });
    await you.runs('lazy.rework', ref);
    await you.submits('Once more.', /Code/, 'cmd-rework', /Backlog/);
    assert.equal((await tasks.get('cmd-rework')).origin?.kind, 'rework');
    await you.runs('lazy.revert', ref, 'It broke.');
    await you.sees(/Reverted cmd-landed: [0-9a-f]{7} on main/);
    assert.equal(project.git('ls-files', 'cmd-landed'), '');
  });

  it('links a branch, and syncs it', async () => {
    project.git('switch', '--create', 'feature');
    project.commit({ feature: 'one\n' }, 'Cmd link');
    project.git('switch', 'main');
    await you.runs('lazy.link', undefined, /feature/);
    const code = /as (\S+),/.exec((await you.sees(/^Linked feature as/)).text)![1];
    project.commit({ later: 'one\n' }, 'Move main');
    await you.runs('lazy.sync', tasks.ref(code));
    await you.sees(/^Merged main/);
    assert.equal((await tasks.get(code)).behind, 0);
  });

  it('forecasts a conflict, and aborts or finishes its merge', async () => {
    const ref = await tasks.worked('cmd-clash', `[ "$turn" != 1 ] || { ${ADDS_ITS_OWN_FILE}; }`);
    project.commit({ 'cmd-clash': 'theirs\n' }, 'Clash');
    await you.runs('lazy.showForecast');
    await eventually(async () => assert.match(await page(), /cmd-clash[^]*Conflicts with main/));

    const syncUntilStuck = async () => {
      await you.runs('lazy.sync', ref);
      await you.sees(/cmd-clash conflicts with main/);
      return tasks.rested('cmd-clash');
    };
    await syncUntilStuck();
    await you.runs('lazy.abortSync', ref);
    await you.sees(/Aborted the merge of main/);

    const { worktree } = await syncUntilStuck();
    writeFileSync(join(worktree!, 'cmd-clash'), 'both\n');
    await you.runs('lazy.continueSync', ref);
    await you.sees(/^Merged main .* into cmd-clash/);
    assert.equal(project.git('show', 'lazy/cmd-clash:cmd-clash'), 'both');
  });

  it('refuses before any words are typed, with a button for the way forward', async () => {
    const ref = await tasks.created('cmd-early');
    await you.runs('lazy.unblock', ref);
    assert.equal(window.activeTextEditor, undefined);
    (await you.sees(/cmd-early cannot be given feedback/)).press(/Start it/);
    await tasks.prompt('cmd-early', 1);
    await tasks.rested('cmd-early');
  });

  it('gives even a refusal with no way out a button, so that all of its text shows', async () => {
    await you.runs('lazy.newTaskFromSelection');
    assert.deepEqual((await you.sees(/No editor is open\. Select the code/)).buttons, ['OK']);
  });
});
