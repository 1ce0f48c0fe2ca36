import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drivenProject } from '../merge/driven-project';
import { textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';

test("a linked branch is reviewed, steered, synced and landed, and stays its owner's throughout", async () => {
  const p = await drivenProject({ config: { permissions: { protected: ['b'] } } });
  p.git('switch', '--create', 'feature/login');
  const linked = p.commit({ login: 'one\n', b: 'changed\n' }, 'Add a login');
  writeFiles(p.root, { login: 'one\nnot committed\n' });
  const theirs = () => [p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain', '--branch')];
  const before = theirs();

  expect(await p.text('link', 'feature/login', '--code', 'login')).toContain(
    'Linked feature/login as login, to land on main.',
  );
  const task = await p.show('login');
  expect(task).toMatchObject({
    ...{
      status: 'conflict',
      goal: 'Add a login',
      turnCount: 0,
      branch: 'lazy/login',
      head: linked,
    },
    origin: { kind: 'link', branch: 'feature/login', remote: null },
  });
  expect(await p.changed('login')).toEqual(['b', 'login']);
  expect(await p.refused('merge/accept', 'login')).toMatchObject({ remedy: { files: ['b'] } });

  p.configure({ automation: { setup: 'false' } });
  await p.refused('turns/unblock', 'login', { message: 'Add a file.' });
  expect(await p.show('login')).toMatchObject({ status: 'conflict', head: linked });
  expect(textOf(join(task.worktree!, 'login'))).toBe('one\n');
  p.configure({ automation: { setup: 'true' } });
  await p.text('comment', 'login', '-m', 'Why one?', '--file', 'login', '--line', '1');
  await p.call('turns/resume', 'login');
  await p.rested('login');
  expect(p.prompt(task, 1)).toMatch(/Why one\?[^]*Add a file\./);
  expect((await p.call('turns/list', 'login')).items[0]!.content).toContain('Add a file.');
  expect(theirs()).toEqual(before);

  p.commit({ later: 'later\n' });
  const after = theirs();
  expect(JSON.stringify((await p.call('merge/gates', 'login')).warnings)).toContain(
    'feature/login has commits that login lacks',
  );
  await p.call('sync/run', 'login');
  await p.lazy('accept', 'login', '--approve-file', 'b', '--yes');
  expect(p.git('show', '--format=', '--name-only', 'main')).toBe('b\nlater\nlogin');
  expect(theirs()).toEqual(after);
  expect(textOf(join(p.root, 'login'))).toBe('one\nnot committed\n');
});

test('a branch on the remote is linked without a local one, and outlives a close', async () => {
  const p = await drivenProject();
  const remote = p.box.repository({ name: 'remote', files: {} });
  p.git('remote', 'add', 'origin', remote.root);
  remote.git('pull', p.root, 'main');
  const base = remote.commit({ upstream: 'x\n' });
  remote.git('switch', '--create', 'fix');
  remote.commit({ one: '1\n' });
  remote.commit({ two: '2\n' });

  expect(await p.call('tasks/link', '', { branch: 'fix' })).toMatchObject({
    ...{ code: 'fix', goal: 'Merge fix', status: 'blocked' },
    origin: { kind: 'link', branch: 'fix', remote: 'origin' },
  });
  expect(await p.changed('fix')).toEqual(['one', 'two']);
  expect((await p.refused('tasks/link', '', { branch: 'origin/fix' })).code).toBe(
    'branch_has_task',
  );
  await p.call('tasks/close', 'fix');
  expect(await p.call('tasks/reopen', 'fix')).toMatchObject({ status: 'blocked' });

  const tip = remote.commit({ three: '3\n' });
  await p.call('sync/run', 'fix');
  await p.worked('child', 'fix');
  await p.call('merge/accept', 'child');
  await p.call('merge/accept', 'fix');
  expect(p.git('show', '--format=', '--name-only', 'main')).toBe('child\none\nthree\ntwo');
  expect(p.git('rev-parse', 'main^')).toBe(base);
  expect(p.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(remote.git('rev-parse', 'fix')).toBe(tip);
});

test('what cannot be linked is refused with its cause, and leaves no task', async () => {
  const p = await drivenProject();
  await p.worked('one');
  await p.create('planned');
  p.git('branch', 'unrelated', p.git('commit-tree', '-m', 'Root', 'HEAD^{tree}'));
  p.git('branch', 'fine');
  for (const [params, code] of [
    [{ branch: 'https://example.test/a/b/pull/7' }, 'pull_request_unsupported'],
    [{ branch: '#7' }, 'pull_request_unsupported'],
    [{ branch: 'missing' }, 'branch_not_found'],
    [{ branch: '--upload-pack=x' }, 'branch_not_found'],
    [{ branch: 'main' }, 'branch_is_target'],
    [{ branch: 'lazy/one' }, 'branch_has_task'],
    [{ branch: 'unrelated' }, 'unrelated_branch'],
    [{ branch: 'fine', code: 'one' }, 'code_taken'],
    [{ branch: 'fine', parent: 'planned' }, 'parent_not_started'],
  ] as const) {
    expect([params, (await p.refused('tasks/link', '', params)).code]).toEqual([params, code]);
  }
  expect(await p.client.all('lazy/tasks/list', { filter: 'all' })).toHaveLength(2);
});

test('a linked branch does not bring back the work that a move left behind', async () => {
  const p = await drivenProject();
  p.git('switch', '--create', 'lower');
  p.commit({ lower: 'lower\n' });
  p.git('switch', '--create', 'upper');
  p.commit({ upper: 'upper\n' });
  await p.client.call('lazy/tasks/link', { branch: 'upper', parent: 'lower', code: 't' });
  await p.call('tasks/reparent', 't', { parent: 'main' });
  expect((await p.call('merge/gates', 't')).warnings).toEqual([]);

  p.commit({ more: 'more\n' });
  const { stderr } = await p.run(['sync', 't']);
  expect(await p.changed('t')).toEqual(['upper']);
  expect(stderr).toContain('upper is built on work that t was moved off');

  p.git('rebase', '--quiet', '--onto', 'main', 'lower');
  await p.call('sync/run', 't');
  expect(await p.changed('t')).toEqual(['more', 'upper']);
});
