import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, it } from 'mocha';
import { type CodeLens, commands, Position, Uri, window } from 'vscode';
import type { App } from '../../../extension/app';
import { FEEDBACK_BOX } from '../../../shared/drafts';
import { activated, eventually, intercept, project, until } from '../support/host/fixture';
import { type Person, person } from '../support/host/person';
import { type Tasks, tasksOf } from '../support/host/tasks';

let app: App;
let you: Person;
let tasks: Tasks;

const closeTabs = () => commands.executeCommand('workbench.action.closeAllEditors');
const onScreen = () => window.activeTextEditor!.document;
const saved = () => until(() => !onScreen().isDirty);
const stored = (title: string) => app.drafts.store.all().find((draft) => draft.title === title);
const box = async (task: string) =>
  (await tasks.client.all('lazy/drafts/list', { task })).find((one) => one.box === FEEDBACK_BOX)
    ?.text;
const header = async () =>
  (await commands.executeCommand<CodeLens[]>('vscode.executeCodeLensProvider', onScreen().uri)).map(
    ({ command }) => command!.title.replace(/\s/g, ' '),
  );

describe('drafts', () => {
  beforeEach(async () => {
    app = await activated();
    tasks = await tasksOf(app);
    you = person();
  });
  afterEach(async () => {
    project.resetConfig();
    for (const { id } of app.drafts.store.all()) await app.drafts.discard(id);
  });

  it('keeps feedback when its tab is closed, and forgets it once it is sent', async () => {
    const ref = await tasks.worked('dra-close');
    await you.runs('lazy.unblock', ref);
    assert.equal(onScreen().languageId, 'markdown');
    await you.types('Use a map. ');
    await saved();
    await closeTabs();
    await eventually(async () => assert.equal(await box('dra-close'), 'Use a map. '));

    await you.runs('lazy.openDraft', undefined, /Feedback for dra-close/);
    assert.equal(onScreen().getText(), 'Use a map. ');
    await you.runs('lazy.chooseDraftOptions', undefined, /Effort/, /^high$/, /Done/);
    assert.deepEqual(await header(), [
      '$(send) Unblock dra-close',
      '$(settings) high effort',
      '$(attach) Attach Files…',
      '$(trash) Discard',
    ]);
    await you.submits('Please.');
    assert.match(await tasks.prompt('dra-close', 2), /Use a map\. Please\./);
    assert.equal((await tasks.rested('dra-close')).effort, 'high');
    assert.deepEqual(
      [
        await box('dra-close'),
        stored('Feedback for dra-close'),
        window.tabGroups.activeTabGroup.tabs,
      ],
      [undefined, undefined, []],
    );
  });

  it('saves what is typed while a save is under way', async () => {
    await you.runs('lazy.unblock', await tasks.worked('dra-overtaken'));
    const { store } = app.drafts;
    const update = store.update.bind(store);
    let hasTyped = false;
    intercept(store, 'update', (id: string, changes: { text?: string }) => {
      const end = new Position(0, 'First'.length);
      // The same text can be saved again before the edit arrives.
      if (changes.text === 'First' && !hasTyped) {
        hasTyped = true;
        void window.activeTextEditor!.edit((edit) => edit.insert(end, ' and last'));
      }
      update(id, changes);
    });
    await you.types('First');
    await eventually(async () => assert.equal(await box('dra-overtaken'), 'First and last'));
  });

  it('keeps feedback that is refused, and gives it to the agent once', async () => {
    const ref = await tasks.worked('dra-refused');
    await you.runs('lazy.unblock', ref);
    project.configure({ runner: { network: 'wide' } });
    await you.submits('Only once.');
    assert.equal((await you.sees(/network/)).level, 'Error');
    assert.equal(onScreen().getText(), 'Only once.');

    project.resetConfig();
    await you.submits('');
    assert.equal((await tasks.prompt('dra-refused', 2)).match(/Only once\./g)?.length, 1);
    await tasks.rested('dra-refused');
  });

  it('keeps a new task that is refused, or whose last question is dismissed', async () => {
    await tasks.created('dra-taken');
    await you.runs('lazy.newTask', undefined, 'A second one');
    await you.submits('Long thoughts.', /Code/, 'dra-taken', /Backlog/);
    assert.equal((await you.sees(/dra-taken/)).level, 'Error');
    await you.submits('', /Code/, 'dra-free', null);
    await closeTabs();

    await you.runs('lazy.newTask', undefined, /A second one/);
    await you.submits('', /Backlog/);
    assert.equal((await tasks.get('dra-free')).prompt, 'Long thoughts.');
  });

  it('takes words while the daemon is down, and sends them when it is back', async () => {
    const ref = await tasks.worked('dra-down');
    await app.projects.get(project.root).stopDaemon();
    await you.runs('lazy.unblock', ref);
    await you.submits('Written in the dark.');
    (await you.sees(/daemon/)).press(/Start|Reconnect/);
    (await you.sees(/may work now/)).press(/Try Again/);
    tasks = await tasksOf(app);
    assert.match(await tasks.prompt('dra-down', 2), /Written in the dark\./);
    await tasks.rested('dra-down');
  });

  it('shows what another client writes into the same box', async () => {
    const ref = await tasks.worked('dra-shared');
    const write = (text: string) =>
      tasks.client.call('lazy/drafts/save', { task: 'dra-shared', box: FEEDBACK_BOX, text });
    await write('Begun elsewhere.');
    await you.runs('lazy.unblock', ref);
    assert.equal(onScreen().getText(), 'Begun elsewhere.');
    await write('Begun elsewhere, and gone on with.');
    await eventually(() => assert.match(onScreen().getText(), /gone on with/));
  });

  it('keeps what is typed into a draft that another window has sent', async () => {
    await you.runs('lazy.addNote', await tasks.created('dra-gone'));
    await you.types('Sent.');
    await saved();
    app.drafts.store.remove(stored('Note on dra-gone')!.id);
    await you.types(' Not sent.');
    await until(() => stored('Note on dra-gone')?.text === 'Sent. Not sent.');
  });

  it('hands attachments to the agent, but for one that was taken off', async () => {
    const files = ['kept.txt', 'dropped.txt'].map((name) => join(project.box.folder, name));
    for (const file of files) writeFileSync(file, 'Some bytes.');
    intercept(window, 'showOpenDialog', async () => files.map((file) => Uri.file(file)));
    await you.runs('lazy.newTask', undefined, 'Dra files');
    await you.runs('lazy.attachToDraft');
    assert.ok((await header()).includes('dropped.txt $(close)'));
    await commands.executeCommand('lazy.detachFromDraft', stored('Dra files')!.id, 'dropped.txt');
    await you.submits('', /Backlog/);
    const { artifacts } = await tasks.client.call('lazy/artifacts/list', { task: 'dra-files' });
    assert.deepEqual(
      artifacts.map(({ name, attachment }) => [name, attachment !== null]),
      [['kept.txt', true]],
    );
  });

  it('asks before it discards words, and not about a tab with none', async () => {
    const ref = await tasks.created('dra-discard');
    await you.runs('lazy.addNote', ref);
    await closeTabs();
    await until(() => stored('Note on dra-discard') === undefined);

    await you.runs('lazy.addNote', ref);
    await you.submits('');
    await you.sees(/The note is empty/);
    await you.types('Second thoughts.');
    const discarded = you.runs('lazy.discardDraft');
    const question = await you.sees(/Discard this draft/);
    assert.equal(stored('Note on dra-discard')?.text, 'Second thoughts.');
    question.press(/Discard/);
    await discarded;
    assert.equal(stored('Note on dra-discard'), undefined);
  });
});
