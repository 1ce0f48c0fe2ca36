import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { window } from 'vscode';
import { activated, project, until } from '../support/host/fixture';
import { person } from '../support/host/person';
import { ADDS_ITS_OWN_FILE, tasksOf } from '../support/host/tasks';

const hasTab = (title: RegExp) =>
  window.tabGroups.all.some(({ tabs }) => tabs.some(({ label }) => title.test(label)));

describe('attempts', () => {
  it('starts a task with several agents, opens their changes, and accepts one', async () => {
    const tasks = await tasksOf(await activated());
    const you = person();
    project.agentFor('best-script', ADDS_ITS_OWN_FILE);
    const ref = await tasks.created('best');
    const script = /\$\(add\) script$/;
    await you.runs('lazy.startWithAgents', ref, script, script, /Its Model/, 'large', /Start 2/);
    await you.sees(/^Started 2 attempts: best, best-script\./);
    await tasks.rested('best');
    assert.equal((await tasks.rested('best-script')).model, 'large');

    await you.runs(
      'lazy.compareAttempts',
      undefined,
      /^best$/,
      / best-script$/,
      /Open the Changes/,
    );
    const [list, steps] = you.asked.slice(-2);
    assert.match(list.rows[1].description!, /script · large.*1 file, \+1 −0/);
    assert.match(list.rows[1].detail!, /No check has run.*Tokens: not recorded/);
    assert.equal(steps.rows[0].detail, 'Only here: best-script');
    await until(() => hasTab(/best-script/));

    await you.runs('lazy.compareAttempts', ref, /Side by Side/);
    await until(() => hasTab(/Compare attempts/));

    await you.runs('lazy.compareAttempts', ref, / best-script$/, /Accept…/, /\) Accept$/);
    assert.match(you.asked.at(-1)!.rows.at(-1)!.detail!, /closes the other attempt: best\./);
    await you.sees(/^Accepted best-script/);
    await tasks.reaches('best', 'abandoned');
  });
});
