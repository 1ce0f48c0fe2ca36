import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { treeProject } from './tree-project';

test('a task moves with its own commits, threads, approvals and subtasks', async () => {
  const p = await treeProject({ config: { permissions: { protected: ['a'] } } });
  p.git('switch', '-qc', 'feature');
  writeFiles(p.root, { feature: '1\n' });
  p.git('add', 'feature');
  p.git('commit', '-qm', 'Feature');
  p.git('switch', '-q', 'main');
  await p.did('t', 'echo t > a', 'feature');
  const before = await p.didMore('t', 'echo 1 > t');
  await p.did('sub', 'echo 1 > s', 't');
  await p.call('protected/decide', 't', { files: ['a'], decision: 'approved' });
  await p.lazy('comment', 't', '-m', 'Why?', '--file', 't', '--line', '1');
  writeFiles(before.worktree!, { scratch: 'mine\n' });

  expect(await p.text('reparent', 't', '--parent', 'main')).toContain('Moved t onto main.');
  expect(await p.own('t')).toEqual({
    ...{ parent: null, target: 'main' },
    ...{ files: ['a', 't'], commits: ['t again', 't'] },
  });
  expect(await p.show('t')).toMatchObject({ status: 'blocked' });
  expect(await p.lazy('threads', 't')).toMatchObject([{ anchor: 'exact', line: 1 }]);
  expect(p.git('for-each-ref', '--contains', before.head!, 'refs/lazy')).not.toBe('');
  expect(existsSync(join(before.worktree!, 'feature'))).toBe(false);
  expect(textOf(join(before.worktree!, 'scratch'))).toBe('mine\n');
  rmSync(join(before.worktree!, 'scratch'));
  expect(await p.own('sub')).toMatchObject({ parent: 't', files: ['s'], commits: ['sub'] });
  expect(p.filesOf('lazy/sub')).not.toHaveProperty('feature');
  expect(await p.call('tasks/reparent', 't', { parent: 'main' })).toMatchObject({
    outcome: 'unchanged',
  });

  // Had the feature's commit stayed in the task's history, the accept would now delete its file.
  p.git('merge', '-q', '--ff-only', 'feature');
  await p.call('merge/accept', 't', { head: before.head, allowQueuedComments: true });
  expect(p.filesOf('main')).toMatchObject({ a: 't', feature: '1', t: '1' });
});

test('a move that is unsound or conflicts is refused and changes nothing, unless it is to be resolved', async () => {
  const p = await treeProject({ config: { protection: { protected_branches: ['main'] } } });
  p.git('branch', 'free');
  await p.did('host', 'echo host > a; echo 1 > h');
  const task = await p.did('t', 'echo t > a', 'free');
  await p.create('t1', 't');
  await p.create('d1');
  for (let depth = 2; depth <= 31; depth += 1) await p.create(`d${depth}`, `d${depth - 1}`);
  await p.create('ended');
  await p.call('tasks/close', 'ended');

  const refusals = {
    t: 'parent_cycle',
    t1: 'parent_cycle',
    ended: 'parent_ended',
    d1: 'parent_not_started',
    d31: 'nesting_too_deep',
    nowhere: 'branch_not_found',
    'refs/heads/lazy/host': 'parent_is_task',
    host: 'merge_conflict',
  };
  for (const [parent, code] of Object.entries(refusals)) {
    expect(await p.refused('tasks/reparent', 't', { parent }), parent).toMatchObject({ code });
  }
  expect(await p.show('t')).toMatchObject({ head: task.head, target: 'free', problem: null });
  expect((await p.run(['reparent', 't'])).code).toBe(2);
  expect(await p.call('tasks/reparent', 't1', { parent: 'd31' })).toMatchObject({
    task: { status: 'backlog', target: 'lazy/d31' },
  });

  expect(await p.call('tasks/reparent', 't', { parent: 'host', resolve: true })).toMatchObject({
    outcome: 'resolving',
  });
  await p.caughtUp('t', 'lazy/host');
  expect(await p.own('t')).toMatchObject({ parent: 'host', files: ['a'], commits: ['t'] });
  expect(await p.refused('merge/accept', 't', { head: task.head })).toMatchObject({
    code: 'head_moved',
  });

  await p.did('round', 'echo 1 > r', 'free');
  await p.call('tasks/reparent', 'round', { parent: 'main' });
  expect((await p.refused('merge/accept', 'round')).code).toContain('passphrase');
});

test('a reviewed head does not count after a move that alters the change', async () => {
  const p = await treeProject();
  await p.did('host', 'echo 1 > same');
  const { head } = await p.did('t', 'echo 1 > same; echo 1 > t');
  await p.call('tasks/reparent', 't', { parent: 'host' });
  expect(await p.changed('t')).toEqual(['t']);
  expect(await p.refused('merge/accept', 't', { head })).toMatchObject({ code: 'head_moved' });
});

test('a tick outlasts a move that changes its file around the work', async () => {
  const p = await treeProject({ repository: { files: { a: '1\n2\n3\n4\n5\n6\n' } } });
  await p.did('host', 'sed -i s/6/host/ a');
  await p.did('t', 'sed -i s/1/t/ a');
  const tickOfFile = async () => {
    const { path, oldBlob, newBlob } = (await p.call('diff/files', 't')).items[0]!;
    return { kind: 'file', path, oldBlob, newBlob };
  };
  const before = await tickOfFile();
  await p.call('drafts/tick', 't', { tick: before, ticked: true });

  await p.call('tasks/reparent', 't', { parent: 'host' });
  const after = await tickOfFile();
  expect(after).not.toEqual(before);
  expect((await p.call('drafts/ticks', 't')).items).toContainEqual(expect.objectContaining(after));
});

test('a move that a kill cuts short, with the worktree half written, is made exactly once', async () => {
  const p = await treeProject();
  await p.did('host', 'echo 1 > h1; echo 1 > h2.slow; echo 1 > h3');
  await p.did('parent', 'echo 1 > p');
  const { worktree } = await p.did('t', 'echo 1 > t', 'parent');
  const [reached, go] = [join(p.box.folder, 'reached'), join(p.box.folder, 'go')];
  const pause = `touch '${reached}'; until [ -e '${go}' ]; do sleep 0.05; done; cat`;
  p.git('config', 'filter.slow.smudge', pause);
  writeFiles(p.root, { '.git/info/attributes': '*.slow filter=slow\n' });

  p.background('reparent', 't', 'host');
  await expect.poll(() => existsSync(reached), { timeout: 30_000 }).toBe(true);
  await p.killDaemon();
  writeFiles('/', { [go]: '' });

  await expect
    .poll(() => p.lazy('show', 't'), { timeout: 30_000 })
    .toMatchObject({ parent: 'host', commits: [{ subject: 't' }] });
  expect(p.git('rev-parse', 'lazy/t^')).toBe(p.git('rev-parse', 'lazy/host'));
  expect(p.git('-C', worktree!, 'status', '--porcelain')).toBe('');
  expect(await p.text('diff', 't', '--name-only')).toBe('t\n');
});

test('a sync with a target that was set back names the move that ends the conflict', async () => {
  const p = await treeProject();
  p.commit({ a: 'mistake\n', secret: 'oops\n' });
  await p.did('t', 'echo t > a');
  p.git('reset', '--quiet', '--hard', 'HEAD^');
  expect(await p.refused('merge/accept', 't')).toMatchObject({ code: 'merge_conflict' });

  const { code, remedy } = await p.refused('sync/run', 't');
  expect(code).toBe('ahead_of_target');
  await p.call('tasks/reparent', 't', remedy.action!.params);
  await p.caughtUp('t', 'main');
  await p.call('merge/accept', 't');
  expect(p.filesOf('main')).toEqual({ a: 'resolved', b: 'b' });
});

test('a commit that was forced off the remote does not land, and being offline is not mistaken for that', async () => {
  const p = await treeProject();
  const origin = join(p.box.folder, 'origin');
  p.git('clone', '--quiet', p.root, origin);
  p.git('remote', 'add', 'origin', origin);
  const theirs = p.box.gitIn(origin);
  theirs('mv', 'b', 'mistake');
  theirs('commit', '--quiet', '--message', 'Mistake');
  await p.did('t', 'echo 1 > t');
  p.git('config', 'remote.origin.uploadpack', 'false');
  expect(await p.call('sync/run', 't')).toMatchObject({ outcome: 'up_to_date' });
  p.git('config', '--unset', 'remote.origin.uploadpack');

  theirs('reset', '--quiet', '--hard', 'HEAD^');
  expect(await p.refused('sync/run', 't')).toMatchObject({ code: 'ahead_of_target' });
  await p.call('merge/accept', 't');
  expect(p.git('log', '--format=%s', 'main')).toBe('Do t\nFirst commit');
});

test("a subtask that goes back under its reopened parent does not undo the parent's work", async () => {
  const p = await treeProject();
  await p.did('parent', 'echo parent > p');
  const { worktree } = await p.did('child', 'echo child > c', 'parent');
  writeFiles(worktree!, { p: 'in the way\n' });
  await p.call('tasks/close', 'parent');
  writeFiles(worktree!, { p: 'parent\n' });
  expect(await p.refused('sync/run', 'child')).toMatchObject({ code: 'ahead_of_target' });

  await p.call('tasks/reopen', 'parent');
  await p.call('tasks/reparent', 'child', { parent: 'parent' });
  expect(await p.changed('child')).toEqual(['c']);
});

test("a busy subtask takes in what its parent's move brought, once it rests", async () => {
  const p = await treeProject({ config: { daemon: { auto_sync: 'always' } } });
  await p.did('host', 'echo host > h');
  await p.did('parent', 'echo parent > p');
  const child = await p.did('child', 'echo child > c', 'parent');
  await p.tell('child', 'await_file go');
  await p.call('tasks/reparent', 'parent', { parent: 'host' });
  p.release(child, 'go');
  await p.caughtUp('child', 'lazy/parent');
  expect(await p.changed('child')).toEqual(['c']);
});

test('a task whose target was deleted is told to move, and then lands its own work', async () => {
  const p = await treeProject();
  p.git('switch', '-qc', 'release');
  p.commit({ release: 'release\n' });
  p.git('switch', '-q', 'main');
  await p.did('t', 'echo t > t', 'release');
  p.git('branch', '-D', 'release');

  expect((await p.refused('merge/accept', 't')).remedy.next).toContain('lazy reparent t BRANCH');
  await p.call('tasks/reparent', 't', { parent: 'main' });
  await p.call('merge/accept', 't');
  expect(p.filesOf('main')).toEqual({ a: 'a', b: 'b', t: 't' });
});
