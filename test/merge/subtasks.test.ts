import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusalOf } from '../git/project';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { ADDS_ITS_OWN_FILE, drivenProject } from './driven-project';
import { treeProject } from './tree-project';

test("a subtask starts from its parent's branch, syncs with it, and lands in it", async () => {
  const p = await drivenProject();
  const parent = await p.worked('parent');
  p.git('branch', 'parent');
  const one = await p.worked('one', 'parent');
  const two = await p.worked('two', parent.id.slice(0, 12));
  expect(one).toMatchObject({ parent: 'parent', target: 'lazy/parent', base: parent.head });
  expect(await p.create('beside', 'refs/heads/parent')).toMatchObject({ parent: null });

  writeFiles(parent.worktree, { one: 'uncommitted\n' });
  expect(await p.refused('merge/accept', 'one')).toMatchObject({
    code: 'dirty_worktree',
    remedy: { command: expect.stringContaining('lazy unblock parent'), files: ['one'] },
  });
  rmSync(join(parent.worktree, 'one'));

  const { commit } = await p.call('merge/accept', 'one');
  expect(await p.call('tasks/list', '')).toMatchObject({
    items: expect.arrayContaining([expect.objectContaining({ code: 'parent', head: commit })]),
  });
  expect(textOf(join(parent.worktree, 'one'))).toBe('1\n');
  expect(await p.changed('parent')).toEqual(['one', 'parent']);
  expect(p.git('rev-parse', 'main')).toBe(parent.base);

  await p.call('sync/run', 'two');
  expect(textOf(join(two.worktree, 'one'))).toBe('1\n');
  expect(await p.changed('two')).toEqual(['two']);
  await p.call('merge/accept', 'two');
  await p.create('later', 'parent');
  await p.call('merge/accept', 'parent');
  expect(p.git('show', '--format=', '--name-only', 'main')).toBe('one\nparent\ntwo');
  expect(await p.show('later')).toMatchObject({ parent: null, target: 'main' });
});

test('a subtask waits for its parent to start and to rest', async () => {
  const p = await drivenProject({
    agent: `[ "$turn" = 1 ] || await_file go; ${ADDS_ITS_OWN_FILE}`,
  });
  const parent = await p.create('parent');
  await p.create('child', 'parent');
  expect(await p.refused('turns/start', 'child')).toMatchObject({
    code: 'parent_not_started',
    remedy: { command: 'lazy start parent' },
  });
  for (const code of ['parent', 'child']) {
    await p.call('turns/start', code);
    await p.rested(code);
  }

  await p.call('turns/unblock', 'parent', { message: 'More.' });
  expect(await p.refused('merge/accept', 'child')).toMatchObject({ code: 'parent_busy' });
  expect(await p.refused('sync/run', 'parent')).toMatchObject({ code: 'wrong_status' });
  p.release(parent, 'go');
  await p.rested('parent');

  await p.call('tasks/close', 'child');
  await p.call('tasks/close', 'parent');
  expect(await refusalOf(p.create('late', 'parent'))).toMatchObject({ code: 'parent_ended' });
  for (const code of ['parent', 'child']) await p.call('tasks/reopen', code);
  await p.call('merge/accept', 'child');
  expect(await p.changed('parent')).toEqual(['child', 'parent']);
});

test('tasks nest 32 deep, and an unstarted one moves up when its parent ends', async () => {
  const p = await drivenProject();
  await p.create('t1');
  for (let depth = 2; depth <= 32; depth += 1) await p.create(`t${depth}`, `t${depth - 1}`);
  expect(await refusalOf(p.create('t33', 't32'))).toMatchObject({ code: 'nesting_too_deep' });

  await p.call('tasks/close', 't3');
  expect(await p.show('t4')).toMatchObject({ parent: 't2', target: 'lazy/t2' });
  await p.call('tasks/close', 't2');
  expect(await p.call('tasks/reopen', 't3')).toMatchObject({ parent: 't1', target: 'lazy/t1' });
});

test("a task's review mode is stored, and outlives an edit that does not name it", async () => {
  const p = await drivenProject();
  const created = await p.client.call('lazy/tasks/create', { goal: 'T', review: 'separate' });
  expect(created.review).toBe('separate');
  expect(await p.call('tasks/edit', 't', { goal: 'Other' })).toMatchObject({ review: 'separate' });
  expect(await p.call('tasks/edit', 't', { review: 'off' })).toMatchObject({ review: 'off' });
});

test("a subtask's change to a protected file awaits a decision in its parent", async () => {
  const agent = `[ "$LAZY_TASK" = parent ] || echo changed > a; ${ADDS_ITS_OWN_FILE}`;
  const p = await drivenProject({ agent, config: { permissions: { protected: ['a'] } } });
  await p.worked('parent');
  await p.worked('child', 'parent');
  await p.call('protected/decide', 'child', { files: ['a'], decision: 'approved' });
  await p.call('merge/accept', 'child');
  expect(await p.show('parent')).toMatchObject({ status: 'conflict' });
});

test("an accepted parent's subtasks keep only their own work, whether idle or busy", async () => {
  const p = await treeProject();
  await p.did('parent', 'echo 1 > kept; echo 1 > doomed; echo parent > a');
  await p.did('idle', 'rm doomed; echo idle > a', 'parent');
  await p.did('grandchild', 'echo 1 > g', 'idle');
  const busy = await p.begin('busy', 'echo 1 > x; commit busy; await_file go', 'parent');
  await expect.poll(() => p.changed('busy')).toEqual(['x']);
  await p.didMore('parent', 'echo 2 > kept');
  await p.did('other', 'echo other > b');
  await p.call('merge/accept', 'other');
  const reviewed = (await p.show('idle')).head;

  expect((await p.call('merge/accept', 'parent')).pending).toEqual([]);
  expect(await p.own('idle')).toEqual({
    ...{ parent: null, target: 'main' },
    ...{ files: ['a', 'doomed'], commits: ['idle'] },
  });
  expect(p.filesOf('lazy/idle')).toEqual({ a: 'idle', b: 'other', kept: '2' });

  expect(p.git('branch', '--list', 'lazy/parent')).toBe('');
  expect(await p.own('busy')).toMatchObject({ files: ['x'], commits: ['busy'] });
  const { gates } = await p.call('merge/gates', 'busy');
  expect(gates.map(({ code }) => code)).toContain('being_moved');
  p.release(busy, 'go');
  await p.caughtUp('busy', 'main');
  expect(await p.own('busy')).toMatchObject({ target: 'main', files: ['x'], commits: ['busy'] });

  await p.call('merge/accept', 'idle', { head: reviewed });
  expect(await p.own('grandchild')).toMatchObject({ target: 'main', commits: ['grandchild'] });
  for (const code of ['grandchild', 'busy']) await p.call('merge/accept', code);
  expect(p.filesOf('main')).toEqual({ a: 'idle', b: 'other', g: '1', kept: '2', x: '1' });
});

test("a subtask that conflicts with its parent's squash gets a sync turn", async () => {
  const p = await treeProject({ config: { daemon: { auto_sync: 'always' } } });
  await p.did('parent', 'echo parent > a; echo 1 > p');
  const child = await p.begin('child', 'await_file go; echo child > a; commit child', 'parent');
  await p.didMore('parent', 'echo later > a');
  await p.call('merge/accept', 'parent');
  p.release(child, 'go');

  await p.caughtUp('child', 'main');
  expect(await p.own('child')).toMatchObject({ target: 'main', files: ['a'], commits: ['child'] });
  await p.call('merge/accept', 'child');
  expect(p.filesOf('main')).toMatchObject({ a: 'resolved', p: '1' });
});

test("a closed parent's subtasks go on without its work, and lose nothing of their own", async () => {
  const p = await treeProject();
  const parent = await p.did('parent', 'echo parent > a; echo 1 > p; echo 1 > q');
  await p.did('free', 'echo 1 > f', 'parent');
  await p.did('below', 'echo 1 > g', 'free');
  const bound = await p.did('bound', 'echo bound > a', 'parent');
  const dirty = await p.did('dirty', 'echo 1 > d', 'parent');
  writeFiles(dirty.worktree!, { q: 'uncommitted\n' });

  await p.call('tasks/reject', 'parent');
  expect(await p.own('free')).toEqual({
    parent: null,
    target: 'main',
    files: ['f'],
    commits: ['free'],
  });
  expect(p.git('rev-list', 'lazy/free')).not.toContain(parent.head);
  await p.caughtUp('below', 'lazy/free');
  expect(p.filesOf('lazy/below')).toEqual({ ...p.filesOf('main'), f: '1', g: '1' });

  expect(await p.own('bound')).toMatchObject({ target: 'main', files: ['a'], commits: ['bound'] });
  expect(textOf(join(bound.worktree!, 'p'))).toBe('1\n');
  const told = (await p.messages()).map(({ task, code }) => [task, code]);
  expect(told.sort()).toEqual([
    ['bound', 'merge_conflict'],
    ['dirty', 'move_unfinished'],
  ]);
  expect(await p.refused('merge/accept', 'bound')).toMatchObject({ code: 'merge_conflict' });
  await p.call('sync/run', 'bound');
  await p.caughtUp('bound', 'main');
  expect(p.filesOf('lazy/bound')).toEqual({ ...p.filesOf('main'), a: 'resolved' });
  expect(await p.own('bound')).toMatchObject({ files: ['a'], commits: ['bound'] });

  expect(await p.own('dirty')).toMatchObject({ target: 'main', files: ['d'], commits: ['dirty'] });
  expect(textOf(join(dirty.worktree!, 'q'))).toBe('uncommitted\n');
  writeFiles(dirty.worktree!, { q: '1\n' });
  const { action } = (await p.show('dirty')).problem!.remedy;
  await p.client.call(action!.method as never, action!.params as never);
  expect(p.filesOf('lazy/dirty')).toEqual({ ...p.filesOf('main'), d: '1' });
  expect(await p.show('dirty')).toMatchObject({ problem: null });
  expect(await p.messages()).toEqual([]);
});

test('an agent accepts its own subtasks and no others, and cannot launder a protected change', async () => {
  const p = await treeProject({
    config: { permissions: { protected: ['a'] }, protection: { protected_tasks: ['guarded'] } },
  });
  const parent = await p.did('parent', 'echo 1 > p');
  await p.did('child', 'echo child > a', 'parent');
  await p.did('grandchild', 'echo 1 > g', 'child');
  const guarded = await p.did('guarded', 'echo 1 > s');
  await p.did('ward', 'echo 1 > w', 'guarded');

  expect(await p.text('ask', 'parent', '-m', 'child')).toContain('lazy_accept not found');

  const ids = ['parent', 'grandchild', 'guarded', 'child'];
  const tries = ids.map((id) => `accept '{"task_id": "${id}"}' > "$HOME/${id}"`);
  const approved = `accept '{"task_id": "child", "approved_files": ["a"], "reason": "Good"}'`;
  await p.tell('parent', [...tries, approved, 'cat a > "$HOME/seen"'].join('; '));
  await p.tell('guarded', `accept '{"task_id": "ward"}' > "$HOME/ward"`);
  expect(await p.rested('parent')).toMatchObject({ status: 'conflict' });

  const heard = (name: string) => textOf(p.homeFile(parent, name));
  for (const id of ids.slice(0, 3)) expect(heard(id)).toContain('is not a direct subtask');
  expect(heard('child')).toContain('protected file that nobody has decided on');
  expect(heard('seen')).toBe('child\n');
  expect((await p.show('child')).history.at(-1)).toMatchObject({ to: 'complete', actor: 'agent' });
  expect(await p.own('grandchild')).toMatchObject({ parent: 'parent', files: ['g'] });
  expect(await p.refused('merge/accept', 'parent')).toMatchObject({ code: 'protected_undecided' });

  await p.rested('guarded');
  expect(textOf(p.homeFile(guarded, 'ward'))).toContain('only a person can accept');
  expect(await p.show('ward')).toMatchObject({ status: 'blocked' });

  // Nor does the agent's approval hold once the subtask would land somewhere else.
  await p.call('tasks/close', 'parent');
  await p.call('tasks/reopen', 'child');
  expect(await p.own('child')).toMatchObject({ target: 'main', files: ['a'] });
  expect(await p.refused('merge/accept', 'child')).toMatchObject({ code: 'protected_undecided' });
});

test("an agent cannot overrule a person's rejection of its subtask's protected change", async () => {
  const p = await treeProject({ config: { permissions: { protected: ['a'] } } });
  const parent = await p.did('parent', 'echo 1 > p');
  await p.did('child', 'echo child > a', 'parent');
  await p.call('protected/decide', 'child', { files: ['a'], decision: 'rejected' });

  await p.tell('parent', `accept '{"task_id": "child", "approved_files": ["a"]}' > "$HOME/heard"`);
  expect(await p.rested('parent')).toMatchObject({ head: parent.head });
  expect(textOf(p.homeFile(parent, 'heard'))).toContain('A person has rejected');
  expect(await p.refused('merge/accept', 'child')).toMatchObject({ code: 'protected_rejected' });
});

test("an agent's accept that a kill cuts short lands once, and holds up neither turn nor queue", async () => {
  const p = await treeProject();
  await p.did('parent', 'echo 1 > p');
  for (const code of ['one', 'two']) await p.did(code, `echo 1 > ${code}`, 'parent');
  const [reached, go] = [join(p.box.folder, 'reached'), join(p.box.folder, 'go')];
  const check = `touch '${reached}'; until [ -e '${go}' ]; do sleep 0.05; done`;
  p.configure({ automation: { accept_check: check } });

  await p.tell('parent', `accept '{"task_id": "one"}'; accept '{"task_id": "two"}'`);
  await expect.poll(() => existsSync(reached), { timeout: 30_000 }).toBe(true);
  expect(await p.refused('tasks/close', 'parent')).toMatchObject({ code: 'subtask_landing' });
  await p.killDaemon();
  writeFiles('/', { [go]: '' });

  const parent = await p.settled('parent');
  expect(parent.commits.map(({ subject }) => subject)).toEqual(['Do two', 'Do one', 'parent']);
  expect(p.git('-C', parent.worktree, 'status', '--porcelain')).toBe('');
  expect(await p.lazy('list')).toMatchObject([{ code: 'parent', status: 'blocked' }]);
});

describeIf('engine', 'a parent in a container', () => {
  test("its agent's accept outlasts the watchdog, and leaves its git up to date", async () => {
    const p = await treeProject({ runner: 'docker' });
    const parent = await p.did('parent', 'echo 1 > p');
    await p.did('child', 'echo 1 > c', 'parent');
    p.configure({
      agent: { watchdog_output_timeout_ms: 4000 },
      automation: { accept_check: 'sleep 5; test -f c' },
    });
    const look = '{ git status --short; git log -1 --format=%s; } > "$HOME/git"';
    await p.tell(
      'parent',
      `echo 1 > mine; accept '{"task_id": "child"}' > /dev/null; ${look}; commit Mine`,
    );

    expect(await p.rested('parent')).toMatchObject({ status: 'blocked', turnCount: 2 });
    expect(textOf(p.homeFile(parent, 'git'))).toBe('?? mine\nDo child\n');
    expect(await p.changed('parent')).toEqual(['c', 'mine', 'p']);
  });
});
