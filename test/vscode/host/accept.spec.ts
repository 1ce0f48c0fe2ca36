import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, it } from 'mocha';
import { commands, window, workspace } from 'vscode';
import type { App } from '../../../extension/app';
import { calls } from '../support/agent-steps';
import {
  activated,
  anotherProject,
  eventually,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { addFolder } from '../support/host/folders';
import { type Person, person } from '../support/host/person';
import { ADDS_ITS_OWN_FILE, type Tasks, tasksOf } from '../support/host/tasks';

const ACCEPT = /\) Accept$/;
const PASSPHRASE = 'made-up passphrase';

let app: App;
let you: Person;
let tasks: Tasks;

const lastMessage = () => project.git('log', '-1', '--format=%B');

/** Opens the task's diff, and gives the head that it shows. */
async function read(task: string) {
  const ref = tasks.ref(task);
  const { head } = await tasks.get(task);
  await commands.executeCommand('lazy.openFileDiff', { ref, file: task });
  await until(() => app.review.headOnScreen(ref) === head);
  return head!.slice(0, 7);
}

describe('accepting', () => {
  beforeEach(async () => {
    app = await activated();
    tasks = await tasksOf(app);
    you = person();
  });
  afterEach(async () => {
    project.resetConfig();
    await commands.executeCommand('workbench.action.closeAllEditors');
  });

  it('names the head, takes a reason, and shows its steps', async () => {
    const ref = await tasks.worked('acc-plain');
    const head = await read('acc-plain');
    await you.runs('lazy.accept', ref, /Give a Reason/, 'It reads well.', ACCEPT);
    assert.match(you.asked[0].text, new RegExp(`^Accept acc-plain at ${head} into main`));
    await you.sees(/^Accepted acc-plain: [0-9a-f]{7} on main/);
    assert.match(lastMessage(), /^Do acc-plain[^]*It reads well\./);
    assert.ok(you.steps.filter((step) => step.startsWith('Accepting acc-plain: ')).length > 1);

    await you.runs('lazy.showOperationLog');
    const log = () => workspace.textDocuments.find(({ uri }) => uri.path.includes('Operations'));
    await eventually(() => assert.match(log()!.getText(), /\[Accepting acc-plain\] Done/));
    await commands.executeCommand('workbench.action.closePanel');
  });

  it('is refused if the task has moved since its diff was read, until the new work is seen', async () => {
    const ref = await tasks.worked('acc-moved');
    const before = await read('acc-moved');
    const now = (await tasks.workedAgain('acc-moved')).head!.slice(0, 7);
    await you.runs('lazy.accept', ref);
    (await you.sees(new RegExp(`acc-moved is at ${now}\\w+, not at ${before}`))).press(
      /Show what is new/,
    );

    const shown = await you.sees(new RegExp(`what changed in acc-moved from ${before} to ${now}`));
    assert.match(window.tabGroups.activeTabGroup.activeTab!.label, /acc-moved: new since/);
    you.will(ACCEPT);
    shown.press(/Accept/);
    await you.sees(/^Accepted acc-moved/);
    assert.match(you.asked[0].text, new RegExp(`at ${now}`));
  });

  it('is refused if the task moves while its commit message is written, and keeps that', async () => {
    const ref = await tasks.worked('acc-message');
    await you.runs('lazy.accept', ref, /Edit the Commit Message/);
    assert.match(await you.seesDraft(/Commit message of acc-message/), /^Do acc-message/);
    await tasks.workedAgain('acc-message');
    await you.submits('\n\nIn my words.');
    await you.sees(/acc-message is at \w+, not at/);
    assert.equal((await tasks.get('acc-message')).status, 'blocked');

    await you.runs('lazy.accept', ref, /Edit the Commit Message/);
    await you.submits('');
    await you.sees(/^Accepted acc-message/);
    assert.match(lastMessage(), /In my words\./);
  });

  it('leads through each gate by a button', async () => {
    const raise = calls('lazy_raise', { blocking: true, content: 'Which?', options: ['This one'] });
    const ref = await tasks.worked('acc-gates', `${ADDS_ITS_OWN_FILE}; ${raise}`);
    const lines = { file: 'acc-gates', line: 1 };
    await tasks.client.call('lazy/threads/post', {
      task: 'acc-gates',
      intent: 'comment',
      body: 'Hm.',
      lines,
    });

    await you.runs('lazy.accept', ref);
    you.will(/This one/);
    (await you.sees(/Which\?.*also waits for 1 other thing/)).press(/Decide/);
    (await you.sees(/may work now/)).press(/Try Again/);
    const queued = await you.sees(/1 comment that its agent has not seen/);
    assert.deepEqual(queued.buttons, ['Send it to the agent', 'Accept anyway']);
    you.will(ACCEPT);
    queued.press(/Accept anyway/);
    await you.sees(/^Accepted acc-gates/);
  });

  it('sets the passphrase from a refusal, asks for it, and asks again if it is wrong', async () => {
    onTestEnd(() => rmSync(join(project.env.LAZY_HOME, 'passphrase.json'), { force: true }));
    const ref = await tasks.worked('acc-guarded');
    await you.runs('lazy.protect', undefined, /main/);
    await you.sees(/into the branch main needs the passphrase\. None is set/);

    await you.runs('lazy.accept', ref, ACCEPT);
    you.will(PASSPHRASE, PASSPHRASE);
    (await you.sees(/needs the passphrase, and none is set/)).press(/Set the passphrase/);
    await you.sees(/The passphrase is set/);

    await you.runs('lazy.accept', ref, ACCEPT, null);
    assert.equal((await tasks.get('acc-guarded')).status, 'blocked');
    await you.runs('lazy.accept', ref, ACCEPT, 'not the passphrase', PASSPHRASE);
    assert.deepEqual(
      you.asked.slice(-2).map(({ isSecret }) => isSecret),
      [true, true],
    );
    await you.sees(/^Accepted acc-guarded/);

    await you.runs('lazy.unprotect', undefined, /main/, PASSPHRASE);
    await you.sees(/main is no longer protected/);
    await you.runs('lazy.removePassphrase', undefined, PASSPHRASE);
    assert.equal((await tasks.client.call('lazy/protection/list', {})).hasPassphrase, false);
  });

  it('lands several, but not one that has moved since it was read', async () => {
    await Promise.all([tasks.worked('acc-one'), tasks.worked('acc-two')]);
    await read('acc-two');
    await tasks.workedAgain('acc-two');
    await you.runs('lazy.accept', tasks.ref('acc-one'), /Give a Reason/, 'Its own reason.', null);
    await you.runs('lazy.acceptSeveral', undefined, [/acc-one/, /acc-two/]);
    await you.sees(/^Accepted acc-one\.$/);
    assert.match(lastMessage(), /Its own reason\./);
    const refusal = await you.sees(/acc-two has not landed\. acc-two is at/);
    assert.deepEqual(refusal.buttons, ['Show what is new']);
  });

  it("opens an agent's uncommitted file only when asked to, and spares the feedback draft", async () => {
    const leaves = 'echo loose > loose; ln -sf /bin/sh link';
    const ref = await tasks.worked('acc-dirty', `${ADDS_ITS_OWN_FILE}; ${leaves}`);
    const { task } = ref;
    const refused = async (button: RegExp, ...answers: RegExp[]) => {
      await you.runs('lazy.accept', ref);
      you.will(...answers);
      (await you.sees(/uncommitted/)).press(button);
    };
    await refused(/Show Files/, /^link/);
    await you.sees(/^link is deleted, is not a plain file, or links to outside/);
    await refused(/Show Files/, /^loose/);
    (await you.sees(/^Open loose from the task's worktree/)).press(/Open File/);
    await until(() => window.activeTextEditor?.document.getText() === 'loose\n');

    await tasks.client.call('lazy/drafts/save', { task, box: 'feedback', text: 'Half a thought' });
    await refused(/Ask the agent/);
    await tasks.prompt(task, 2);
    await tasks.rested(task);
    const [draft] = await tasks.client.all('lazy/drafts/list', { task });
    assert.equal(draft?.text, 'Half a thought');
  });

  it('offers the task in front first, and names its project when there are two', async () => {
    const other = anotherProject('acc-elsewhere');
    await other.work('acc-twin');
    await tasks.worked('acc-twin');
    await addFolder(other.root);
    await until(() => app.projects.get(other.root).tasks.length === 1);
    await read('acc-twin');
    await commands.executeCommand('lazy.reviewTask', { project: other.root, task: 'acc-twin' });

    await you.runs('lazy.accept', undefined, /acc-twin/, null);
    assert.match(you.asked.at(-1)!.text, /^Accept acc-twin \(project\) at/);
    assert.equal(app.review.name, 'acc-twin (acc-elsewhere)');
  });

  it('takes an accept out of the queue, and shows and sends a failed check', async () => {
    const hold = join(project.box.folder, 'acc-hold');
    writeFileSync(hold, '');
    const check = `while [ -e ${hold} ]; do sleep 0.05; done; echo "Sums differ."; exit 3`;
    project.configure({ automation: { accept_check: check } });
    const ref = await tasks.worked('acc-check');
    for (const takeOut of [
      () => you.runs('lazy.showMergeQueue', undefined, /1\. acc-check/, /Remove/),
      () => you.runs('lazy.removeFromMergeQueue', ref),
    ]) {
      const waiting = assert.rejects(tasks.client.call('lazy/merge/accept', { task: 'acc-check' }));
      await tasks.reaches('acc-check', 'merging');
      await takeOut();
      await you.sees(/Took acc-check out of the merge queue/);
      await waiting;
    }

    const accepting = you.runs('lazy.accept', ref, ACCEPT);
    // Only a notification has the link.
    await until(() => you.steps.some((step) => /^Accepting acc-check: .*\[log\]/.test(step)));
    rmSync(hold);
    await accepting;
    assert.match(you.asked.at(-1)!.rows[0].detail!, /Runs the check/);
    (await you.sees(/exited with code 3/)).press(/Show the output/);
    const output = await until(() => window.activeTextEditor?.document);
    assert.match(output.getText(), /check of acc-check failed[^]*Sums differ\./);
    await you.runs('lazy.sendCheck', output.uri);
    assert.match(await tasks.prompt('acc-check', 2), /Sums differ\./);
    await tasks.rested('acc-check');
  });

  it('says what is left to do after a landing, and retries it', async () => {
    const remote = join(project.box.folder, 'acc-remote.git');
    project.git('remote', 'add', 'origin', remote);
    onTestEnd(() => project.git('remote', 'remove', 'origin'));
    const ref = await tasks.worked('acc-push');
    project.configure({ remote: { push_on_accept: true } });
    await you.runs('lazy.accept', ref, ACCEPT);
    assert.equal((await you.sees(/^Accepted acc-push: \w+ on main\. \S/)).level, 'Error');
    await you.runs('lazy.showPending', undefined, null);
    assert.match(you.asked.at(-1)!.rows[0].label, /acc-push/);

    project.git('init', '--bare', remote);
    await you.runs('lazy.retryPending');
    await you.sees(/Nothing is pending/);
    assert.equal(project.git('rev-parse', 'origin/main'), project.git('rev-parse', 'main'));
  });
});
