import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { addTask, openStore, PERSON } from '../support/store';
import { ADDS_ITS_OWN_FILE, drivenProject } from './driven-project';

test('a sync brings the target in, and leaves the change and uncommitted files as they were', async () => {
  const p = await drivenProject();
  const task = await p.worked('t');
  expect(await p.text('sync', 't')).toMatch(/^Nothing to merge: t has all of main/);
  const tip = p.commit({ a: 'upstream\n', added: 'upstream\n' });
  writeFiles(p.root, { '.git/info/exclude': 'lazy.toml\nadded\n' });

  writeFiles(task.worktree, { a: 'mine\n', b: 'edited\n', added: 'mine\n', draft: 'draft\n' });
  const refusal = await p.refused('sync/run', 't');
  expect(refusal).toMatchObject({ code: 'dirty_worktree', remedy: { files: ['a', 'added'] } });
  expect(await p.show('t')).toMatchObject({ head: task.head, base: task.base, problem: null });
  expect(textOf(join(task.worktree, 'a'))).toBe('mine\n');

  writeFiles(task.worktree, { a: 'a\n' });
  rmSync(join(task.worktree, 'added'));
  expect(await p.lazy('sync', 't')).toMatchObject({ outcome: 'merged', tip: { commit: tip } });
  const synced = await p.show('t');
  expect(synced).toMatchObject({ status: 'blocked', base: tip, turnCount: 1 });
  expect(p.git('log', '-1', '--format=%H %P', 'lazy/t')).toBe(`${synced.head} ${task.head} ${tip}`);
  expect(textOf(join(task.worktree, 'a'))).toBe('upstream\n');
  expect(p.box.gitIn(task.worktree)('status', '--porcelain')).toBe(' M b\n?? draft');
  expect(await p.changed('t')).toEqual(['t']);
});

test("a person's own git merge is waited for, and then counts", async () => {
  const p = await drivenProject({ agent: 'echo task > a; commit Change' });
  const task = await p.worked('t');
  const tip = p.commit({ a: 'upstream\n' });

  expect(() => p.box.gitIn(task.worktree)('merge', 'main')).toThrow();
  expect(await p.refused('sync/run', 't')).toMatchObject({ code: 'worktree_mid_merge' });
  writeFiles(task.worktree, { a: 'both\n' });
  p.box.gitIn(task.worktree)('commit', '--quiet', '--all', '--no-edit');
  expect(await p.call('sync/run', 't')).toMatchObject({ outcome: 'up_to_date' });
  expect(await p.show('t')).toMatchObject({ base: tip });
  await p.call('merge/accept', 't');
  expect(textOf(join(p.root, 'a'))).toBe('both\n');
});

test("the remote's tip is used when it is ahead, even with the worktree deleted", async () => {
  const p = await drivenProject();
  const task = await p.worked('t');
  const origin = join(p.box.folder, 'origin');
  p.git('clone', '--quiet', p.root, origin);
  p.git('remote', 'add', 'origin', origin);
  p.box.gitIn(origin)('mv', 'b', 'moved');
  p.box.gitIn(origin)('commit', '--quiet', '--message', 'Upstream');
  rmSync(task.worktree, { recursive: true });

  const { tip } = await p.call('sync/run', 't');
  expect(tip).toMatchObject({ name: 'origin/main', source: 'remote' });
  expect(p.git('rev-parse', 'main')).toBe(task.base);
  expect(await p.changed('t')).toEqual(['t']);
  await p.call('merge/accept', 't');
  expect(p.git('log', '--format=%s', 'main')).toBe('Do t\nUpstream\nFirst commit');
});

test('a task with no commits of its own has none after a sync', async () => {
  const p = await drivenProject({ agent: 'echo Nothing to do.' });
  await p.worked('t');
  const tip = p.commit({ a: 'upstream\n' });
  await p.call('sync/run', 't');
  expect(await p.show('t')).toMatchObject({ head: tip, base: tip, commits: [] });
});

/** A shell command that stalls until `goOn`. */
function stall(folder: string) {
  const [reached, gate] = ['reached', 'gate'].map((name) => join(folder, name));
  return {
    command: `echo yes > ${reached}; until [ -e ${gate} ]; do sleep 0.05; done`,
    reached: () => expect.poll(() => textOf(reached)).toBe('yes\n'),
    goOn: () => writeFiles('/', { [gate]: '' }),
  };
}

test('a daemon that is killed while the files are being written merges exactly once', async () => {
  const p = await drivenProject();
  const task = await p.worked('t');
  const writing = stall(p.box.folder);
  const tip = p.commit({ '.gitattributes': '*.slow filter=slow\n', 'c.slow': 'slow\n' });
  p.git('config', 'filter.slow.smudge', `${writing.command}; cat`);
  p.background('sync', 't');
  await writing.reached();
  await p.killDaemon();
  writing.goOn();

  await expect.poll(() => p.lazy('show', 't')).toMatchObject({ base: tip, problem: null });
  expect(p.git('log', '-1', '--format=%P', 'lazy/t')).toBe(`${task.head} ${tip}`);
  expect(p.box.gitIn(task.worktree)('status', '--porcelain')).toBe('');
});

test('an accept that overlaps a sync does not take back what the sync brought in', async () => {
  const p = await drivenProject();
  await p.worked('t');
  const fetching = stall(p.box.folder);
  p.commit({ a: 'upstream\n' });
  p.git('remote', 'add', 'origin', p.root);
  p.git('config', 'remote.origin.uploadpack', `${fetching.command}; git upload-pack`);
  const syncing = p.call('sync/run', 't');
  await fetching.reached();
  const accepting = p.call('merge/accept', 't');
  await expect.poll(async () => (await p.show('t')).status).toMatch(/merging|complete/);
  fetching.goOn();

  await Promise.all([accepting, syncing]);
  expect(p.git('show', '--format=', '--name-status', 'main')).toBe('A\tt');
});

test("accepting the reviewed head passes after lazy's own sync", async () => {
  const p = await drivenProject();
  const { head } = await p.worked('t');
  p.commit({ a: 'upstream\n' });
  await p.call('sync/run', 't');
  await p.call('merge/accept', 't', { head: head!.slice(0, 8) });
  expect(p.git('show', '--format=', '--name-status', 'main')).toBe('A\tt');
});

test("a reviewed head counts while only lazy's own merges follow it", () => {
  const store = openStore();
  const { id } = addTask(store, 't');
  for (const [from, to, state] of [
    ['aaaa1', 'bbbb2', 'merged'],
    ['cccc3', 'dddd4', 'merged'],
    ['dddd4', 'eeee5', 'merged'],
    ['eeee5', 'ffff6', 'refused'],
  ] as const) {
    const sync = store.syncs.insert(id, PERSON);
    store.syncs.setPlan(sync, { from, to, tip: { commit: '0', name: 'main', source: 'local' } });
    store.syncs.settle(sync, state);
  }
  const counts = (head: string, seen: string) => store.syncs.followsCleanly({ id, head }, seen);

  const reviewed = ['eeee5', 'dddd', 'CCCC', 'bbbb2', 'aaaa1'];
  const verdicts = reviewed.map((seen) => counts('eeee5', seen));
  expect(verdicts).toEqual([true, true, true, false, false]);
  expect(counts('ffff6', 'eeee5')).toBe(false);
});

test('what a rewritten target dropped does not become the work of the task', async () => {
  const p = await drivenProject();
  p.commit({ secret: 'oops\n' });
  const task = await p.worked('t');
  p.git('reset', '--quiet', '--hard', 'HEAD^');
  p.commit({ a: 'rewritten\n' });

  await p.call('sync/run', 't');
  expect(await p.changed('t')).toEqual(['t']);
  expect(textOf(join(task.worktree, 'secret'))).toBe('');
});

describeIf('engine', 'in a container', () => {
  test("the parent's next turn sees what a sync and a subtask brought in, as committed", async () => {
    const look = 'git status --porcelain > "$HOME/seen"; cat a child >> "$HOME/seen"';
    const agent = `if [ "$turn" = 1 ]; then ${ADDS_ITS_OWN_FILE}; else ${look}; fi`;
    const p = await drivenProject({ agent, runner: 'docker' });
    const parent = await p.worked('parent');
    await p.worked('child', 'parent');
    p.commit({ a: 'upstream\n' });

    await p.call('sync/run', 'parent');
    await p.call('merge/accept', 'child');
    await p.call('turns/unblock', 'parent', { message: 'Look.' });
    await p.rested('parent');
    expect(textOf(p.homeFile(parent, 'seen'))).toBe('upstream\n1\n');
  });
});
