import assert from 'node:assert/strict';
import { beforeEach, describe, it } from 'mocha';
import { window } from 'vscode';
import { activated, eventually, project, until } from '../support/host/fixture';
import { type Person, person } from '../support/host/person';
import { type Tasks, tasksOf } from '../support/host/tasks';

let you: Person;
let tasks: Tasks;

const names = async () => (await tasks.client.all('lazy/memory/list', {})).map(({ name }) => name);
const showsTab = (title: RegExp) =>
  until(() => title.test(window.tabGroups.activeTabGroup.activeTab?.label ?? ''), String(title));

describe('memory and the journal', () => {
  beforeEach(async () => {
    tasks = await tasksOf(await activated());
    you = person();
  });

  it('adds, edits, compacts and removes a memory', async () => {
    await you.runs('lazy.saveMemory', undefined, 'a/b');
    await you.submits('Indent with tabs.');
    await you.sees(/cannot name a memory/);
    await you.runs('lazy.chooseDraftOptions', undefined, 'tabs', 'How to indent the code');
    await you.submits('');
    await you.sees(/Saved tabs: How to indent the code/);

    await you.runs('lazy.saveMemory', undefined, /^tabs$/);
    assert.equal(await you.seesDraft(/Memory tabs/), 'Indent with tabs.');
    await you.submits(' Always.');
    const saved = await tasks.client.call('lazy/memory/get', { name: 'tabs' });
    assert.equal(saved.body, 'Indent with tabs. Always.');
    assert.equal(saved.description, 'How to indent the code');

    await you.runs('lazy.compactMemory');
    (await you.sees(/The index went from/)).press(/Undo/);
    await you.sees(/The index went from/);
    assert.equal((await tasks.client.call('lazy/memory/index', {})).isCompacted, false);

    await you.runs('lazy.removeMemory', undefined, /^tabs$/);
    assert.deepEqual(await names(), []);
    (await you.sees(/Removed tabs/)).press(/Undo/);
    await eventually(async () => assert.deepEqual(await names(), ['tabs']));
    await tasks.client.call('lazy/memory/remove', { name: 'tabs' });
    await you.runs('lazy.showMemories');
    await showsTab(/Settings/);
  });

  it('has an agent summarize the index once there is one, and undoes that', async () => {
    const index = () => tasks.client.call('lazy/memory/index', {});
    project.summaryAgent('echo Tidy.');
    await you.runs('lazy.summarizeMemory');
    await you.sees(/There are no memories/);

    const rules = Array.from({ length: 8 }, (_, number) => `rule-${number}`);
    for (const name of rules)
      await tasks.client.call('lazy/memory/save', { name, body: 'Keep it tidy, '.repeat(8) });
    await you.runs('lazy.summarizeMemory');
    const told = await you.sees(/The index went from/);
    assert.match((await index()).text ?? '', /> Tidy\./);
    told.press(/Undo/);
    await you.sees(/The index went from/);
    assert.equal((await index()).isCompacted, false);
    for (const name of rules) await tasks.client.call('lazy/memory/remove', { name });
  });

  it('adds to a journal, leaves no draft, and shows it', async () => {
    const ref = await tasks.created('mem-journal');
    await you.runs('lazy.addJournalEntry', ref);
    await you.submits('We chose SQLite.');
    const params = { task: ref.task };
    const entries = await tasks.client.all('lazy/journal/list', params);
    assert.deepEqual(
      entries.map(({ body }) => body),
      ['We chose SQLite.'],
    );
    assert.deepEqual(await tasks.client.all('lazy/drafts/list', params), []);
    (await you.sees(/Added to the journal/)).press(/Show Journal/);
    await showsTab(/mem-journal · Journal/);
  });
});
