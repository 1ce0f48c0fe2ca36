import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { type ProjectOptions, shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';

async function withFollowers(options?: ProjectOptions) {
  const p = await drivenProject(options);
  return {
    ...p,
    follow: (code: string, after: string, more: object = {}) =>
      p.call('tasks/create', '', { code, goal: `Do ${code}`, after, ...more }),
    unread: async () => (await p.client.call('lazy/messages/list', {})).items,
  };
}

test('a task starts when the one before it lands, from a tip that holds that work', async () => {
  const p = await withFollowers();
  await p.worked('first');
  expect(await p.lazy('create', '--goal', 'Second', '--after', 'first')).toMatchObject({
    ...{ code: 'second', status: 'backlog', after: 'first' },
    waiting: { reason: 'task', until: null },
  });
  await p.create('third');
  expect(await p.text('start', 'third', '--after', 'second')).toContain('starts when second lands');
  await p.follow('by-hand', 'first');
  await p.follow('stopped', 'first');
  expect(await p.call('turns/start', 'by-hand')).toMatchObject({ after: null, waiting: null });
  await p.rested('by-hand');
  expect(await p.call('tasks/stop', 'stopped')).toMatchObject({ after: null, waiting: null });

  expect(await p.lazy('blocked')).toMatchObject([{ code: 'first' }, { code: 'by-hand' }]);
  expect(await p.text('status')).toMatch(/another task\n.*\nsecond +backlog \(after first\)/);
  expect((await p.refused('tasks/wait', '')).code).toBe('nothing_active');
  const briefly = { tasks: ['second'], timeoutSeconds: 0.1 };
  expect((await p.refused('tasks/wait', '', briefly)).code).toBe('wait_timed_out');
  await p.create('below', 'second');
  for (const after of ['second', 'third', 'below']) {
    expect((await p.refused('turns/start', 'second', { after })).code).toBe('after_cycle');
  }

  const waited = p.rested('second');
  await p.call('merge/accept', 'first');
  const second = await waited;
  expect(second).toMatchObject({ status: 'blocked', turnCount: 1, after: null, waiting: null });
  expect(textOf(join(second.worktree!, 'first'))).toBe('1\n');
  expect(await p.show('by-hand')).toMatchObject({ turnCount: 1 });
  expect(await p.show('stopped')).toMatchObject({ status: 'backlog' });
  expect(await p.show('third')).toMatchObject({ status: 'backlog', after: 'second' });

  writeFiles(p.root, { 'notes.txt': 'x' });
  const late = await p.lazy(
    'create',
    '--goal',
    'Late',
    '--after',
    'first',
    '--attach',
    'notes.txt',
  );
  await p.rested('late');
  expect(p.prompt(late, 1)).toContain('notes.txt');
  expect(await p.follow('later', 'first')).toMatchObject({ turnCount: 1 });
});

test('a task that follows a subtask lands beside it, or waits for the work to reach its own target', async () => {
  const p = await withFollowers({ config: { daemon: { auto_sync: 'off' } } });
  await p.worked('parent');
  await p.worked('other');
  await p.worked('child', 'parent');
  expect(await p.follow('sibling', 'child')).toMatchObject({ parent: 'parent' });
  await p.follow('on-main', 'child', { parent: 'main' });
  await p.follow('elsewhere', 'child', { parent: 'other' });
  await p.follow('below', 'parent', { parent: 'parent' });

  await p.call('merge/accept', 'child');
  expect(textOf(join((await p.rested('sibling')).worktree!, 'child'))).toBe('1\n');
  expect(await p.show('on-main')).toMatchObject({ status: 'backlog', after: 'parent' });
  await p.call('merge/accept', 'parent');
  for (const code of ['on-main', 'below']) {
    expect(await p.rested(code)).toMatchObject({
      target: 'main',
      base: p.git('rev-parse', 'main'),
    });
  }
  expect(await p.rested('elsewhere')).toMatchObject({
    status: 'backlog',
    problem: { code: 'after_elsewhere', remedy: { command: 'lazy sync other' } },
  });
  expect(await p.follow('long-after', 'child')).toMatchObject({ target: 'main', turnCount: 1 });
});

test('a wait that comes to nothing leaves the task in the backlog, with a message', async () => {
  const keyed = shellAgent('true', { credential: 'anthropic' });
  const p = await withFollowers({ config: { agents: { keyed } } });
  await p.worked('good');
  await p.create('bad');
  await p.follow('orphan', 'bad', { prompt: 'Kept.' });
  await p.follow('keyless', 'good', { agent: 'keyed' });

  await p.call('tasks/reject', 'bad');
  await p.call('merge/accept', 'good');
  const idle = { status: 'backlog', after: null, waiting: null, head: null };
  expect(await p.rested('orphan')).toMatchObject({ ...idle, prompt: 'Kept.' });
  expect(await p.rested('keyless')).toMatchObject(idle);
  expect(await p.unread()).toMatchObject([
    { title: 'keyless did not start', code: 'missing_credential' },
    { title: 'orphan did not start', code: 'after_abandoned' },
  ]);
  expect((await p.run(['list'])).stderr).toContain('2 unread messages');
  const refused = await p.refused('tasks/create', '', { goal: 'Never', after: 'bad' });
  expect(refused.code).toBe('after_abandoned');
  expect((await p.refused('tasks/get', 'never')).code).toBe('task_not_found');

  await p.call('turns/start', 'orphan');
  await p.call('tasks/close', 'keyless');
  expect(await p.unread()).toEqual([]);

  await p.lazy('revert', 'good', '--yes');
  expect(await p.follow('too-late', 'good')).toMatchObject({
    ...idle,
    problem: { code: 'after_reverted' },
  });
  expect((await p.refused('tasks/rework', 'good', { goal: 'x' })).code).toBe('task_reverted');
  expect(await p.text('show', 'good')).toContain('Reverted by revert-good');
});

test('the wait and the start each survive a kill, and the task runs once', async () => {
  const setup = '[ ! -e first ] || [ -e "$HOME/go" ] || { touch "$HOME/held"; sleep 60; }';
  const p = await withFollowers({ config: { automation: { setup } } });
  await p.worked('first');
  const second = await p.follow('second', 'first');
  await p.killDaemon();

  await p.lazy('accept', 'first', '--yes');
  await expect.poll(() => existsSync(p.homeFile(second, 'held')), { timeout: 20_000 }).toBe(true);
  await p.killDaemon();
  p.release(second, 'go');
  const after = await p.settled('second');
  expect(after).toMatchObject({
    status: 'blocked',
    turnCount: 1,
    base: p.git('rev-parse', 'main'),
  });
  expect(after.history.map(({ to }: { to: string }) => to)).toEqual([
    'backlog',
    'working',
    'blocked',
  ]);
});
