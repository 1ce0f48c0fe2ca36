import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tickKey } from '../../shared/drafts';
import { type TurnFacts, whyNoTurn } from '../../server/merge/sync/sync-rules';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { conflictedProject } from './conflicted-project';
import { ADDS_ITS_OWN_FILE } from './driven-project';

const ALWAYS = { daemon: { auto_sync: 'always' } };

test('a task knows how far behind it is, and stays there when auto_sync is off', async () => {
  const p = await conflictedProject({ agent: ADDS_ITS_OWN_FILE });
  const [task] = [await p.worked('t'), await p.worked('other')];
  expect(task.behind).toBe(0);
  p.commit({ a: 'one\n' });
  await expect.poll(() => p.show('t')).toMatchObject({ behind: 1 });
  await p.call('merge/accept', 'other');
  expect(await p.show('t')).toMatchObject({ behind: 2, head: task.head });

  await p.text('daemon', 'stop');
  p.commit({ a: 'two\n' });
  await expect.poll(() => p.lazy('show', 't')).toMatchObject({ behind: 3, head: task.head });
  expect(await p.lazy('sync', 't')).toMatchObject({ behind: 0 });
});

test('a clean sync happens by itself, and keeps ticks, approvals and the note', async () => {
  const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;
  const p = await conflictedProject({
    config: { ...ALWAYS, permissions: { protected: ['a'] } },
    repository: { files: { a: lines('1', '6'), b: lines('1', '6') } },
    agent: 'sed -i s/1/task/ a b; commit Change; done_with Done.',
  });
  const task = await p.worked('t');
  const ticksOfFiles = async () =>
    (await p.call('diff/files', 't')).items.map(
      ({ path, oldBlob, newBlob }) => ({ kind: 'file', path, oldBlob, newBlob }) as const,
    );
  const [a, b] = await ticksOfFiles();
  await p.call('drafts/tick', 't', { tick: a, ticked: true });
  await p.call('protected/decide', 't', { files: ['a'], decision: 'approved', head: task.head });

  const tip = p.commit({ a: lines('1', 'upstream'), b: lines('1', 'upstream') });
  await expect.poll(() => p.show('t')).toMatchObject({ base: tip, behind: 0 });
  // A reviewer who is still reading what they had loaded.
  await p.call('drafts/tick', 't', { tick: b, ticked: true });
  const now = (await ticksOfFiles()).map(tickKey);
  expect(now).not.toContain(tickKey(a!));
  expect((await p.call('drafts/ticks', 't')).items.map(tickKey)).toEqual(
    expect.arrayContaining(now),
  );
  expect(await p.show('t')).toMatchObject({ turnCount: task.turnCount, final: { note: 'Done.' } });
  await p.call('merge/accept', 't', { head: task.head });
  expect(textOf(join(p.root, 'a'))).toBe(lines('task', 'upstream'));
});

test('accepts in a row all land, and a busy task syncs once, before it rests', async () => {
  const p = await conflictedProject({ config: ALWAYS, agent: ADDS_ITS_OWN_FILE });
  const busy = await p.worked('busy');
  p.tell(busy, 'await_file go');
  await p.call('turns/unblock', 'busy', { message: 'Wait.' });
  await p.create('unstarted');
  const tasks = await Promise.all(['t1', 't2', 't3', 't4'].map((code) => p.worked(code)));

  for (const { code, head } of tasks) await p.call('merge/accept', code, { head });
  expect(p.git('log', '--format=', '--name-only', '-4', 'main')).toBe('t4\nt3\nt2\nt1');
  expect(await p.show('busy')).toMatchObject({ head: busy.head, behind: 4 });
  p.release(busy, 'go');
  const tip = p.git('rev-parse', 'main');
  expect(await p.rested('busy')).toMatchObject({ base: tip, behind: 0 });
  expect(p.git('log', '-1', '--format=%P', 'lazy/busy')).toBe(`${busy.head} ${tip}`);
  expect(await p.show('unstarted')).toMatchObject({ status: 'backlog', head: null });
});

test('a task is not synced while it is in the merge queue, but when the queue hands it back', async () => {
  const p = await conflictedProject({ config: ALWAYS, agent: ADDS_ITS_OWN_FILE });
  const go = join(p.box.folder, 'go');
  p.configure({
    automation: { accept_check: `until [ -e ${go} ]; do sleep 0.05; done; false` },
  });
  const { head } = await p.worked('t');
  const refusal = p.refused('merge/accept', 't');
  await expect.poll(() => p.show('t')).toMatchObject({ status: 'merging' });
  const tip = p.commit({ a: 'upstream\n' });
  await expect.poll(() => p.show('t')).toMatchObject({ behind: 1 });
  expect(await p.show('t')).toMatchObject({ status: 'merging', head });

  writeFiles('/', { [go]: '' });
  expect(await refusal).toMatchObject({ code: 'check_failed' });
  await expect.poll(() => p.show('t')).toMatchObject({ base: tip, behind: 0 });
});

test("a subtask follows its parent's commits, once the parent's turn is over", async () => {
  const p = await conflictedProject({ config: ALWAYS, agent: ADDS_ITS_OWN_FILE });
  const parent = await p.worked('parent');
  const child = await p.worked('child', 'parent');
  p.tell(parent, 'echo 1 > one; commit One; echo 2 > two; commit Two; await_file go');
  await p.call('turns/unblock', 'parent', { message: 'More.' });
  await expect.poll(() => p.show('child')).toMatchObject({ behind: 2, head: child.head });
  p.release(parent, 'go');
  const { head } = await p.rested('parent');
  await expect.poll(() => p.show('child')).toMatchObject({ base: head, behind: 0 });
  expect(await p.changed('child')).toEqual(['child']);
});

test('automatic turns are capped, and leave a stopped task alone', async () => {
  const daemon = { auto_sync: 'always', max_auto_turns: 1 };
  const p = await conflictedProject({ config: { daemon } });
  const [, stopped] = [await p.worked('t'), await p.worked('stopped')];
  p.tell(stopped, 'await_file never');
  await p.call('turns/unblock', 'stopped', { message: 'Wait.' });
  await p.call('tasks/stop', 'stopped');

  const first = p.commit({ a: 'first\n' });
  await expect.poll(() => p.show('t')).toMatchObject({ base: first, status: 'blocked' });
  await expect.poll(async () => (await p.show('stopped')).problem?.message).toMatch(/was stopped/);
  expect(await p.show('stopped')).toMatchObject({ turnCount: 2, head: stopped.head, behind: 1 });

  const second = p.commit({ a: 'second\n' });
  await expect.poll(async () => (await p.show('t')).problem?.message).toMatch(/max_auto_turns/);
  expect(await p.text('messages')).toContain('t keeps conflicting with main');
  await p.call('sync/run', 't');
  expect(await p.rested('t')).toMatchObject({ base: second, problem: null });
  expect(await p.text('messages')).not.toContain('keeps conflicting');

  const third = p.commit({ a: 'third\n' });
  await expect.poll(() => p.show('t')).toMatchObject({ base: third, status: 'blocked' });
  expect(await p.kinds('t')).toEqual(['work', 'sync', 'sync', 'sync']);
});

test("an automatic turn gives way to a person's unblock or close", async () => {
  const p = await conflictedProject({ config: ALWAYS });
  const tasks = [await p.worked('told'), await p.worked('closed')];
  const stall = 'echo edit > b; touch "$HOME/began"; await_file never';
  for (const task of tasks) p.tell(task, stall);
  const tip = p.commit({ a: 'upstream\n' });
  for (const task of tasks) {
    await expect.poll(() => existsSync(p.homeFile(task, 'began'))).toBe(true);
  }

  p.tell(tasks[0]!, 'echo upstream > a; commit Merge');
  await p.call('turns/unblock', 'told', { message: 'Take theirs.' });
  expect(await p.rested('told')).toMatchObject({ base: tip, problem: null });
  expect(p.prompt(tasks[0]!, 3)).toMatch(/Finish a merge[^]*Take theirs\./);

  const { abortedMerge, keptFiles } = await p.call('tasks/close', 'closed');
  expect(abortedMerge).toMatchObject({ conflictCount: 1, head: tasks[1]!.head });
  expect(keptFiles).toEqual(['b']);
});

test('work that lands on the remote is fetched, and being offline is not trouble', async () => {
  const config = { ...ALWAYS, remote: { fetch_interval: 0.2 } };
  const p = await conflictedProject({ config, agent: ADDS_ITS_OWN_FILE });
  const origin = join(p.box.folder, 'origin');
  const tries = join(p.box.folder, 'tries');
  p.git('clone', '--quiet', p.root, origin);
  p.git('remote', 'add', 'origin', origin);
  const task = await p.worked('t');

  renameSync(origin, `${origin}-away`);
  p.git('config', 'remote.origin.uploadpack', `echo >> ${tries}; git upload-pack`);
  await expect.poll(() => textOf(tries).length).toBeGreaterThan(1);
  expect(await p.show('t')).toMatchObject({ problem: null, behind: 0 });
  expect(await p.lazy('daemon', 'status')).toMatchObject({ runningJobs: 0 });
  expect(await p.text('daemon', 'logs')).not.toMatch(/error|fetch/i);

  const theirs = p.box.gitIn(`${origin}-away`);
  writeFiles(`${origin}-away`, { a: 'remote\n' });
  theirs('commit', '--quiet', '--all', '--message', 'Remote');
  const tip = theirs('rev-parse', 'HEAD');
  renameSync(`${origin}-away`, origin);
  await expect.poll(() => p.show('t')).toMatchObject({ base: tip, behind: 0 });
  expect(p.git('rev-parse', 'main')).toBe(task.base);
});

const FAILED = { code: 'agent_failed', message: '', remedy: { next: '' } };

test.each<[Partial<TurnFacts> & { mode?: 'clean_only' }, RegExp | null]>([
  [{}, null],
  [{ mode: 'clean_only' }, /auto_sync is clean_only/],
  [{ task: { status: 'interrupted', stopReason: null, problem: null } }, /did not end well/],
  [{ task: { status: 'blocked', stopReason: null, problem: FAILED } }, /did not end well/],
  [{ readySubtask: 'child' }, /subtask child/],
  [{ automaticTurns: 2 }, null],
  [{ automaticTurns: 3 }, /allows 3 such turns/],
])('whether a conflict gets an automatic turn: %j', ({ mode, ...facts }, reason) => {
  const why = whyNoTurn({
    settings: { auto_sync: mode ?? 'always', max_auto_turns: 3 },
    task: { status: 'blocked', stopReason: null, problem: null },
    ...{ readySubtask: null, automaticTurns: 0, ...facts },
  });
  expect(why?.reason ?? null).toEqual(reason && expect.stringMatching(reason));
});
