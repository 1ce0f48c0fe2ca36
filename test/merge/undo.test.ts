import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { terminal } from '../support/terminal';
import { treeProject } from './tree-project';

type Project = Awaited<ReturnType<typeof treeProject>>;

async function land(p: Project, code: string, script: string, parent?: string) {
  await p.did(code, script, parent);
  return (await p.call('merge/accept', code)).commit;
}

async function openCodes(p: Project) {
  return (await p.client.call('lazy/tasks/list', {})).items.map(({ code }) => code);
}

test('a revert takes one accept back, once, and a reopen brings the work back', async () => {
  const p = await treeProject({ config: { permissions: { protected: ['t'] } } });
  const original = p.filesOf('main');
  const squash = await land(p, 't', 'echo t > a; rm b; echo 1 > t');
  await land(p, 'later', 'echo 1 > later');

  const printed = await p.text('revert', 't', '--reason', 'It broke the build');
  expect(printed).toMatch(/^Reverted t: \w{7} on main\.\n.*\n {2}lazy reopen t\n$/);
  expect(p.filesOf('main')).toEqual({ ...original, later: '1' });
  expect(p.git('status', '--porcelain')).toBe('');
  const message = p.git('log', '-1', '--format=%B');
  for (const part of ['Revert "Do t"', squash, 'It broke the build'])
    expect(message).toContain(part);
  const commit = p.git('rev-parse', 'main');
  expect(await p.show('t')).toMatchObject({ reverted: { task: 'revert-t', commit } });
  expect(await p.refused('tasks/revert', 't')).toMatchObject({ code: 'already_reverted' });
  expect(p.git('rev-parse', 'main')).toBe(commit);

  await p.call('tasks/revert', 'revert-t');
  expect(await p.show('t')).toMatchObject({ reverted: null });
  expect(await p.call('tasks/revert', 't')).toMatchObject({
    revert: { code: 'revert-t-2', status: 'complete' },
    offer: { action: { method: 'lazy/tasks/reopen', params: { task: 't' } } },
  });

  await land(p, 'latest', 'echo 1 > latest');
  await p.call('tasks/reopen', 't');
  expect(await p.own('t')).toMatchObject({ files: ['a', 'b', 't'], commits: ['t'] });
  expect(await p.refused('tasks/revert', 't')).toMatchObject({ code: 'wrong_status' });
  await p.call('merge/accept', 't');
  expect(p.filesOf('main')).toEqual({ a: 't', later: '1', latest: '1', t: '1' });

  await p.call('tasks/reopen', 't');
  expect(await p.own('t')).toMatchObject({ files: [], commits: [] });
});

test('a refused revert leaves nothing open, and --resolve hands it to an agent', async () => {
  const p = await treeProject();
  await land(p, 't', 'echo t > a; echo 1 > t');
  await land(p, 'needed', 'echo 1 > needed');
  const tip = await land(p, 'later', 'echo later > a');

  expect(await p.refused('tasks/revert', 't')).toMatchObject({
    code: 'merge_conflict',
    remedy: { command: 'lazy revert t --resolve', files: ['a'] },
  });
  p.configure({ protection: { protected_branches: ['main'] } });
  expect((await p.refused('tasks/revert', 'needed')).code).toContain('passphrase');
  expect(await p.refused('tasks/get', 'revert-t')).toMatchObject({ code: 'task_not_found' });
  expect(await p.refused('tasks/get', 'revert-needed')).toMatchObject({ code: 'task_not_found' });

  p.configure({
    protection: { protected_branches: [] },
    automation: { accept_check: 'test -f needed' },
  });
  expect(await p.refused('tasks/revert', 'needed')).toMatchObject({
    code: 'check_failed',
    remedy: { command: 'lazy revert needed --resolve' },
  });
  expect(await openCodes(p)).toEqual([]);
  expect(p.git('branch', '--list', 'lazy/*')).toBe('');
  expect(await p.refused('tasks/revert', 'needed', { resolve: true })).toMatchObject({
    code: 'check_failed',
  });
  expect(await openCodes(p)).toEqual(['revert-needed']);
  expect(await p.refused('tasks/reopen', 'needed')).toMatchObject({ code: 'revert_open' });
  expect(p.git('rev-parse', 'main')).toBe(tip);

  expect(await p.call('tasks/revert', 't', { resolve: true })).toMatchObject({ commit: null });
  await p.caughtUp('revert-t', 'main');
  expect(await p.refused('tasks/revert', 't')).toMatchObject({ code: 'revert_open' });
  await p.call('merge/accept', 'revert-t');
  expect(p.filesOf('main')).toMatchObject({ a: 'resolved', needed: '1' });
  expect(p.filesOf('main')).not.toHaveProperty('t');
  expect(await p.show('t')).toMatchObject({ reverted: { task: 'revert-t' } });
});

test("a subtask is reverted and reopened wherever its parent's work has gone", async () => {
  const p = await treeProject();
  const original = p.filesOf('main');
  await p.did('parent', 'echo 1 > p');
  for (const code of ['early', 'late', 'stays']) await land(p, code, `echo 1 > ${code}`, 'parent');
  await p.did('closed', 'echo 1 > closed', 'parent');
  await p.call('tasks/close', 'closed');

  expect(await p.call('tasks/revert', 'early')).toMatchObject({ revert: { parent: 'parent' } });
  expect(await p.changed('parent')).toEqual(['late', 'p', 'stays']);
  await p.call('merge/accept', 'parent');
  expect(await p.call('tasks/revert', 'late', { reopen: true })).toMatchObject({
    ...{ task: { status: 'blocked', target: 'main' }, revert: { target: 'main' } },
    offer: null,
  });
  expect(p.filesOf('main')).toEqual({ ...original, p: '1', stays: '1' });

  for (const code of ['early', 'closed', 'stays']) await p.call('tasks/reopen', code);
  const onMain = { parent: null, target: 'main' };
  for (const code of ['early', 'late', 'closed']) {
    expect(await p.own(code)).toEqual({ ...onMain, files: [code], commits: [code] });
  }
  expect(await p.own('stays')).toEqual({ ...onMain, files: [], commits: [] });
});

test('work that went with a closed or reverted parent is not reverted again, and can be reopened', async () => {
  const p = await treeProject();
  for (const parent of ['closed', 'reverted']) {
    await p.did(parent, `echo 1 > ${parent}`);
    await land(p, `of-${parent}`, `echo 1 > of-${parent}`, parent);
  }
  await p.call('tasks/close', 'closed');
  await p.call('merge/accept', 'reverted');
  await p.call('tasks/revert', 'reverted');

  for (const code of ['of-closed', 'of-reverted']) {
    expect(await p.refused('tasks/revert', code)).toMatchObject({ code: 'nothing_to_revert' });
    expect((await p.refused('tasks/rework', code, { goal: 'More' })).code).toBe('task_reverted');
    await p.call('tasks/reopen', code);
    expect(await p.own(code)).toMatchObject({ target: 'main', files: [code], commits: [code] });
    expect(p.filesOf(`lazy/${code}`)).toEqual({ ...p.filesOf('main'), [code]: '1' });
  }
});

test('a revert that a kill cuts short lands once, however often it is repeated', async () => {
  const p = await treeProject();
  const squash = await land(p, 't', 'echo 1 > t');
  const [reached, go] = [join(p.box.folder, 'reached'), join(p.box.folder, 'go')];
  const check = `touch '${reached}'; until [ -e '${go}' ]; do sleep 0.05; done`;
  p.configure({ automation: { accept_check: check } });

  p.background('revert', 't');
  await expect.poll(() => existsSync(reached), { timeout: 30_000 }).toBe(true);
  await p.killDaemon();
  expect(await p.refusal('revert', 't')).toMatchObject({ code: 'revert_open' });
  writeFiles('/', { [go]: '' });
  await p.lazy('wait', 'revert-t');
  expect(await p.refusal('revert', 't')).toMatchObject({ code: 'already_reverted' });
  expect(p.git('rev-parse', 'main^')).toBe(squash);
  expect(p.filesOf('main')).toEqual(p.filesOf('main~2'));
});

describeIf('tmux', 'in a terminal', () => {
  test('a revert asks whether to reopen the task', async () => {
    const p = await treeProject();
    await land(p, 't', 'echo 1 > t');
    const { type, shows } = terminal(p);
    type('lazy revert t');
    await shows(/Reverted t: [^]*Reopen t, with its work\?/);
    type('');
    await shows(/Reopened t/);
    expect(await p.changed('t')).toEqual(['t']);
  });
});
