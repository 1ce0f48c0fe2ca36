import assert from 'node:assert/strict';
import { before, describe, it } from 'mocha';
import { commands, type QuickPickItem, window } from 'vscode';
import type { App } from '../../../extension/app';
import { fileTick } from '../../../shared/drafts';
import { asksPolicy } from '../../support/model-client';
import { writeFiles } from '../../support/sandbox-folder';
import { shellAgent } from '../../support/shell-agent';
import { calls } from '../support/agent-steps';
import {
  activated,
  eventually,
  intercept,
  onTestEnd,
  project,
  until,
} from '../support/host/fixture';
import { outline, reviewRow, reviewRows } from '../support/host/review-rows';

const REPORT = {
  sections: [{ kind: 'behavior_change', body: 'Prices are rounded.' }],
  presentation: {
    groups: [
      {
        ...{ id: 'rounding', title: 'Rounding', summary: 'To whole cents.', tier: 'core' },
        items: [{ kind: 'file', file: 'rev/shop/round.js' }],
      },
    ],
  },
};

const FILES_AGENT = `if [ $turn = 1 ]; then
  printf 'one\\nTWO\\n' > rev/shop/cart.js; echo round > rev/shop/round.js
  mv rev/docs/old.md rev/docs/new.md; echo loose > rev/rules.lock; commit Round
  ${calls('lazy_justify_protected', { file: 'rev/rules.lock', reason: 'It was too strict.' })}
  ${calls('lazy_report', REPORT)}
else echo "turn $turn" >> rev/shop/cart.js; commit More; fi`;

const FINDING = {
  ...{ verdict: 'needs_work', security: 'None.', data_integrity: 'None.' },
  findings: [{ severity: 'high', file: 'rev/shop/cart.js', line: 2, body: 'Too loud.' }],
};

const GATES_AGENT = `if [ "$LAZY_TURN_KIND" = review ]; then ${calls('lazy_submit_review', FINDING)}
elif [ $turn = 1 ]; then
  printf 'one\\nTWO\\n' > rev/shop/cart.js; echo loose > rev/rules.lock; commit Loosen
  ${calls('lazy_raise', { blocking: true, content: 'Round up?', options: ['Yes, up'] })}
else await_file go; echo three >> rev/shop/cart.js; commit More; fi`;

let app: App;

const row = (label: string | RegExp) => reviewRow(app, label);
const gone = (label: RegExp) => until(() => !reviewRows(app).some((it) => label.test(it.label)));
const expectRows = (key: Parameters<typeof outline>[1], lines: string[]) =>
  eventually(() => assert.deepEqual(outline(app, key), lines));
const activeTab = (title: string) =>
  until(() => window.tabGroups.activeTabGroup.activeTab?.label.includes(title), `tab ${title}`);

/** Answers each quick pick with the next of these labels, and returns what was offered. */
function picking(...labels: string[]) {
  const offered: string[][] = [];
  intercept(window, 'showQuickPick', async (given: QuickPickItem[]) => {
    const [items, wanted] = [await given, labels.shift()];
    offered.push(items.map(({ label }) => label));
    return items.find(({ label }) => wanted !== undefined && label.includes(wanted));
  });
  return offered;
}

describe('the task under review', () => {
  before(async () => {
    app = await activated();
    project.commit({
      'rev/shop/cart.js': 'one\ntwo\n',
      'rev/docs/old.md': '# Prices\n',
      'rev/rules.lock': 'strict\n',
    });
    project.configure({ permissions: { protected: ['rules.lock'] }, review: { gate: 'always' } });
  });

  describe('has files, which', () => {
    const task = 'rev-files';
    const ref = { project: project.root, task };

    before(async () => {
      project.agentFor(task, FILES_AGENT);
      await project.work(task);
      await commands.executeCommand('lazy.reviewTask', ref);
    });

    it('stand in a tree, with their counts, both names of a rename, and protected marks', async () => {
      await expectRows('files', [
        '[ ] rev',
        '  [ ] docs',
        '    [ ] old.md → new.md',
        '  [ ] shop',
        '    [ ] cart.js | +1 −1',
        '    [ ] round.js | +1 −0',
        '  [ ] rules.lock | protected · +1 −1',
      ]);
      assert.equal((await row('Whole branch')).description, '0/4 viewed · +3 −2');
      assert.match(String((await row('rules.lock')).item.tooltip), /It was too strict\./);
    });

    it('can be one list', async () => {
      onTestEnd(() => commands.executeCommand('lazy.viewAsTree'));
      await commands.executeCommand('lazy.viewAsList');
      await expectRows('files', [
        '[ ] old.md → new.md | rev/docs',
        '[ ] cart.js | +1 −1 · rev/shop',
        '[ ] round.js | +1 −0 · rev/shop',
        '[ ] rules.lock | protected · +1 −1 · rev',
      ]);
    });

    it('show the ticks, comments and decisions of another client, in the same rows', async () => {
      const ids = async () => [(await row('shop')).row.id, (await row('cart.js')).row.id];
      const before = await ids();
      const client = await project.connect();
      const files = await client.all('lazy/diff/files', { task });
      const ticks = files.filter(({ path }) => path.includes('shop')).map(fileTick);
      await client.call('lazy/drafts/batch', { task, ticks, ticked: true });
      await project.text('comment', task, '-m', 'Hm.', '--file', 'rev/shop/cart.js', '--line', '1');
      await project.text('protected', task, '--approve', 'rev/rules.lock');

      await eventually(() =>
        assert.deepEqual(outline(app, 'files').slice(3), [
          '  [x] shop',
          '    [x] cart.js | +1 −1 · 1 comment',
          '    [x] round.js | +1 −0',
          '  [ ] rules.lock | approved · +1 −1',
        ]),
      );
      assert.deepEqual(await ids(), before);
    });

    it('narrow to a region with one click, and widen with the next', async () => {
      await (await row('Rounding')).click();
      await expectRows('files', ['[x] rev/shop', '  [x] round.js | +1 −0']);
      assert.equal(outline(app, 'regions')[0], 'Rounding | 1 file · +1 −0 · core');

      await reviewRows(app)
        .find(({ label }) => label === 'Rounding')!
        .click();
      await row('Whole branch');
    });

    it('lose their tick when the agent changes them, and only then', async () => {
      await project.text('unblock', task, '-m', 'More.');
      await project.settled(task);
      await eventually(() =>
        assert.deepEqual(outline(app, 'files').slice(3, 6), [
          '  [ ] shop',
          '    [ ] cart.js | +2 −1 · 1 comment',
          '    [x] round.js | +1 −0',
        ]),
      );
    });

    it('are those of the scope that is picked', async () => {
      const later = ['[ ] rev/shop', '  [ ] cart.js | +1 −0 · 1 comment'];
      const turns = (await project.lazy('show', task)).turns;
      const last = turns.findLast(({ kind }: { kind: string }) => kind === 'work').number;
      const offered = picking(`Turn ${last}`, 'Turn 1', 'Rounding', 'Whole', 'Since My Last');
      const choose = () => commands.executeCommand('lazy.chooseScope');
      const progressOf = async (label: string) => (await row(label)).description;

      await choose();
      assert.equal(offered[0][0], '$(check) Whole Branch');
      assert.deepEqual(outline(app, 'files'), later);
      await choose();
      assert.equal(await progressOf('Turn 1'), '2/4 viewed · +3 −2');
      await choose();
      assert.equal(await progressOf('Rounding'), '1/1 viewed · +1 −0');
      await choose();
      assert.equal(await progressOf('Whole branch'), '1/4 viewed · +4 −2');
      await choose();
      assert.deepEqual(outline(app, 'files'), later);
    });

    it('are none since the last review once that is marked', async () => {
      intercept(window, 'showInformationMessage');
      await (await row('cart.js')).click();
      await commands.executeCommand('lazy.markReviewed');
      await expectRows('files', ['Nothing new since your last review']);
    });

    it('lead to the scope picker when their scope is gone', async () => {
      await commands.executeCommand('lazy.chooseScope', { scope: { kind: 'turn', turn: 99 } });
      picking('Whole');
      await reviewRows(app).at(-1)!.click();
      await row('Whole branch');
    });

    it('can still be read after the accept', async () => {
      await project.text('accept', task, '--yes', '--allow-review-issues');
      await eventually(async () =>
        assert.match((await row(`Do ${task}`)).description, /^accepted$/),
      );
      await gone(/accept/);
      await (await row('round.js')).click();
      await activeTab('round.js');

      await commands.executeCommand('lazy.closeReview');
      assert.deepEqual(reviewRows(app), []);
    });
  });

  describe('has a row for each thing before its accept, and', () => {
    const task = 'rev-gates';
    let made: { id: string; worktree: string };

    before(async () => {
      project.commit({ 'rev/shop/cart.js': 'one\ntwo\n', 'rev/rules.lock': 'strict\n' }, 'Undo');
      project.agentFor(task, GATES_AGENT);
      made = await project.work(task);
      await project.text('review', task);
      await project.text(
        'comment',
        task,
        '-m',
        'Why?',
        '--file',
        'rev/shop/cart.js',
        '--line',
        '1',
      );
      writeFiles(made.worktree, { 'rev/stray': 'stray\n' });
      await commands.executeCommand('lazy.reviewTask', { project: project.root, task });
    });

    it('lists them all', async () => {
      await expectRows('gates', [
        'rev-gates has 1 uncommitted file, which would not land.',
        'Answer: Round up?',
        'Decide on 1 protected file',
        '  rev/rules.lock | changed',
        'Settle 1 review finding',
        '  Too loud. | rev/shop/cart.js:2',
        'Unblock to send what is queued',
        '  Why? | rev/shop/cart.js:1',
      ]);
      assert.equal((await row('Before you can accept')).description, '5');
    });

    it('a blocking item leads to its decision', async () => {
      picking('Yes, up');
      await (await row('Answer: Round up?')).click();
      await gone(/^Answer/);
    });

    it('a protected file leads to its diff, and is decided from its row', async () => {
      await (await row('Decide on 1 protected file')).click();
      await activeTab('rules.lock');
      const detail = await row('rev/rules.lock');
      assert.equal(detail.item.contextValue, 'file:protected:undecided:');
      await commands.executeCommand('lazy.rejectFile', detail.row);

      await (await row('Unblock to restore 1 rejected file')).click();
      await activeTab(`Feedback for ${task}`);
    });

    it('a finding leads to its line', async () => {
      await (await row('Too loud.')).click();
      await activeTab('cart.js');
      await until(() => window.activeTextEditor?.selection.start.line === 1);
    });

    it('a queued comment leads to its thread, and to the unblock that sends it', async () => {
      await (await row('Why?')).click();
      await until(() => window.activeTextEditor?.selection.start.line === 0);
      await (await row('Unblock to send what is queued')).click();
      await activeTab(`Feedback for ${task}`);
    });

    it('uncommitted work leads to its remedy, which is asked about first', async () => {
      const offered = picking('Ask the agent to commit');
      await (await row(/uncommitted file/)).click();
      assert.deepEqual(offered, [['Ask the agent to commit', 'Open File']]);
      assert.equal((await project.lazy('show', task)).status, 'working');
    });

    it('a running turn leads to its output', async () => {
      await (await row('Wait for the turn to end')).click();
      (await until(() => window.terminals.find(({ name }) => name.includes(task)))).dispose();
    });

    it('a new head leads to what is new in it', async () => {
      project.release(made, 'go');
      const { head } = await project.settled(task);
      // The row is there from the turn's first commit on, and leads to the head that it names.
      const moved = () => row('Look at the new commits');
      await until(async () => String((await moved()).item.tooltip).includes(head.slice(0, 12)));
      await (await moved()).click();
      await gone(/new commits/);
      await activeTab(`${task}: new since`);
    });

    it('a target that has moved leads to a sync, after which nothing is left', async () => {
      project.commit({ 'rev/other': 'other\n' });
      await project.text('forecast');
      await commands.executeCommand('lazy.reviewTask', { project: project.root, task });
      await (await row('1 commit behind main')).click();
      await gone(/behind/);
      await row('Ready to accept');
    });
  });

  it('lists what was denied, and leads to the file where it could be allowed', async () => {
    const task = 'rev-denied';
    // The question goes to the policy alone, so nothing needs to listen there.
    const asks = shellAgent(asksPolicy('Read', { file_path: '.env' }), {
      endpoint: 'http://model.invalid',
    });
    project.configure({ agents: { asks } });
    await project.work(task, '--agent', 'asks');
    await commands.executeCommand('lazy.reviewTask', { project: project.root, task });
    assert.equal((await row('Denied')).description, '1');
    const denial = await row(/Read.*\.env/);
    assert.equal(denial.description, 'proxy.policy.deny_secret_path_reads');
    await denial.click();
    await activeTab('lazy.toml');
  });
});
