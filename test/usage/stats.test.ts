import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../server/store/store';
import { project } from '../support/project';
import { DRIVER } from '../support/store';
import { addTurn, usage } from './seed';

test('tokens add up over a project, a task and a subtree, and nothing unknown becomes zero', async () => {
  const p = project({
    agent: `echo c > c; commit Add; lazy-agent call lazy_token_stats '{"view": "project"}'`,
  });
  const top = await p.work('top');
  const child = await p.lazy('create', '--goal', 'Child', '--parent', 'top');
  const other = await p.lazy('create', '--goal', 'Other', '--after', 'top');
  expect(JSON.parse(top.turns[1].content)).toMatchObject({ scope: null, turns: 1 });
  expect(await p.text('stats')).toContain('Tokens of the project: not recorded');
  expect(await p.run(['stats', 'limit'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/lazy stats has no such command. It has: .*limits/),
  });
  expect((await p.run(['stats', 'tokens', 'top'])).stderr).toContain('Too many arguments');
  expect(await p.text('stats', 'tools', 'top')).toContain('There is no tool record');

  await p.lazy('daemon', 'stop');
  const store = Store.open(DRIVER, join(p.layout().folder, 'store.db'));
  const at = Date.now();
  store.transaction(() => {
    for (let turn = 0; turn < 3000; turn++) addTurn(store, child, usage(10, 1, 100, 5), { at });
    addTurn(store, top, usage(7, 3, null, null), { model: 'small', at: at + 1 });
    addTurn(store, other, usage(1000));
  });
  store.close();

  expect(await p.lazy('stats', 'tokens', '--limit', '1')).toMatchObject({
    turns: 3003,
    reportedTurns: 3002,
    tokens: { total: { tokens: 349_010, isPartial: true } },
    byTask: {
      rows: [{ name: 'child', tokens: { total: { tokens: 348_000, isPartial: false } } }],
      rest: { count: 2, turns: 3 },
    },
  });
  const text = await p.text('stats', 'tokens', '--task', 'top');
  expect(text).toContain('top only, without the 1 task nested under it: ≥ 10');
  expect(text).toMatch(/^small +1 +7 +3 +not recorded +not recorded +≥ 10$/m);
  expect(text).toMatch(/^unknown +1( +not recorded){5}$/m);
  const recent = await p.lazy('stats', 'tokens', '--since', new Date(at).toISOString());
  expect(recent.turns).toBe(3002);

  const client = await p.connect();
  const subtree = { task: 'top', subtree: true };
  const turns = await client.all('lazy/stats/turns', { ...subtree, limit: 1000 });
  const names = turns.map(({ task, number }) => `${task} ${number}`);
  expect([new Set(names).size, names.length]).toEqual([3002, 3002]);
  expect([names[0], names[1], names.at(-1)]).toEqual(['top 2', 'child 3000', 'top 1']);

  const { chart, commits } = await client.call('lazy/stats/overview', subtree);
  expect(commits).toEqual({ count: 1, unknownTasks: 0 });
  expect(chart.earlier).toEqual({ turns: 2941, tokens: { tokens: 2941 * 116, isPartial: false } });
  expect(chart.turns.at(-1).cumulative).toEqual({ tokens: 348_010, isPartial: true });
  const { time } = await client.call('lazy/stats/overview', { task: 'other' });
  expect(time.waits).toMatchObject([{ reason: 'task' }]);
  const alone = (await client.call('lazy/stats/overview', { task: 'top' })).time;
  expect((await client.call('lazy/stats/overview', subtree)).time.ownRunningMs).toBe(
    alone.runningMs,
  );

  expect((await p.refusal('stats', 'tokens', '--subtree')).message).toContain('needs the task');
  expect(await p.run(['stats', 'tokens', '--since', 'soon'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('such as 30m'),
  });
});

test("an ended task's commits are unknown once git has pruned them", async () => {
  const p = project();
  const { id } = await p.work('t');
  await p.lazy('accept', 't', '--yes');
  const overview = async () => (await p.connect()).call('lazy/stats/overview', { task: 't' });
  expect(await overview()).toMatchObject({ commits: { count: 1 }, time: { isOngoing: false } });

  await p.lazy('daemon', 'stop');
  const store = Store.open(DRIVER, join(p.layout().folder, 'store.db'));
  store.tasks.update(id, { head: '1'.repeat(40) as never });
  store.close();
  expect((await overview()).commits).toEqual({ count: null, unknownTasks: 1 });
});
