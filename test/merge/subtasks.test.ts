import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusalOf } from '../git/project';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { ADDS_ITS_OWN_FILE, drivenProject } from './driven-project';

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

test('a subtask waits for its parent to start and to rest, and its parent waits for it', async () => {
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
  expect(await p.refused('tasks/close', 'parent')).toMatchObject({ code: 'open_subtasks' });
  expect(await p.refused('sync/run', 'parent')).toMatchObject({ code: 'wrong_status' });
  p.release(parent, 'go');
  await p.rested('parent');
  expect(await p.refused('merge/accept', 'parent')).toMatchObject({ code: 'open_subtasks' });

  await p.call('tasks/close', 'child');
  await p.call('tasks/close', 'parent');
  expect(await p.refused('tasks/reopen', 'child')).toMatchObject({ code: 'parent_ended' });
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
