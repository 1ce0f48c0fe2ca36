import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waitsFor } from '../../shared/follow-through';
import { writeFiles } from '../support/sandbox';
import { drivenProject } from './driven-project';

type Project = Awaited<ReturnType<typeof drivenProject>>;

const unread = async (p: Project) => (await p.client.call('lazy/messages/list', {})).items;
const retry = (p: Project) => p.client.call('lazy/followThrough/retry', {});
const tagOf = (code: string, commit: string) => `lazy-accept/${code}-${commit.slice(0, 7)}`;

test('a step waits only for the unfinished steps that it needs', () => {
  expect(waitsFor('cleanup', ['reparent', 'push', 'cleanup'])).toEqual(['reparent']);
  expect(waitsFor('cleanup', ['push', 'tag', 'cleanup'])).toEqual([]);
  expect(waitsFor('push', ['reparent', 'push'])).toEqual([]);
});

test('a failing push holds up nothing else, is reported, and outlives a reopen', async () => {
  const p = await drivenProject({ config: { remote: { push_on_accept: true } } });
  const one = await p.worked('one');
  await p.worked('two');
  const remote = join(p.box.folder, 'remote.git');
  p.git('remote', 'add', 'origin', remote);

  const first = await p.call('merge/accept', 'one');
  expect(first.pending).toMatchObject([{ code: 'push_failed' }]);
  expect(existsSync(one.worktree)).toBe(false);
  const second = await p.run(['accept', 'two']);
  expect(second.code).toBe(1);
  expect(second.stdout + second.stderr).toContain('has landed');
  expect(await p.lazy('pending')).toMatchObject([
    { task: 'one', step: 'push', problem: { code: 'push_failed' } },
    { task: 'two', step: 'push' },
  ]);
  expect(await p.text('show', 'one')).toContain('Pushing the target');
  expect((await p.run(['pending', 'one', '--retry'])).code).toBe(1);
  await retry(p);
  expect(await unread(p)).toMatchObject([{ code: 'push_failed', task: 'one' }]);

  await p.call('tasks/reopen', 'one');
  p.git('init', '--quiet', '--bare', remote);
  await expect.poll(async () => (await retry(p)).steps).toEqual([]);
  expect(p.box.gitIn(remote)('rev-parse', 'main')).toBe(p.git('rev-parse', 'main'));
  expect(await unread(p)).toEqual([]);
  expect(existsSync(one.worktree)).toBe(true);

  await p.call('turns/unblock', 'one', { message: 'More.' });
  await p.rested('one');
  const again = await p.call('merge/accept', 'one');
  expect(again.pending).toEqual([]);
  for (const { commit } of [first, again]) {
    expect(p.git('rev-parse', tagOf('one', commit))).toBe(commit);
  }
});

test("the parent is told once, in its next prompt, and a task's branch is not pushed", async () => {
  const p = await drivenProject({ config: { remote: { push_on_accept: true } } });
  const parent = await p.worked('parent');
  await p.worked('child', 'parent');
  const { commit, pending } = await p.call('merge/accept', 'child');
  expect(pending).toEqual([]);

  for (const message of ['Second.', 'Third.']) {
    await p.call('turns/unblock', 'parent', { message });
    await p.rested('parent');
  }
  expect(p.prompt(parent, 2)).toMatch(new RegExp(`\`child\`.*accepted.*${commit.slice(0, 7)}`));
  expect((await p.call('notes/list', 'parent')).items).toMatchObject([{ state: 'seen', turn: 2 }]);

  expect((await p.call('merge/accept', 'parent')).pending).toMatchObject([{ code: 'no_remote' }]);
  p.configure({ remote: { push_on_accept: false } });
  await expect.poll(async () => (await retry(p)).steps).toEqual([]);
});

test("clean-up clears a lock on lazy's own refs, and leaves one without an owner", async () => {
  const p = await drivenProject();
  const task = await p.worked('t');
  const own = join(p.root, `.git/refs/lazy/tasks/${task.id}/head.lock`);
  const unowned = join(p.root, '.git/packed-refs.lock');
  writeFiles('/', { [own]: '', [unowned]: '' });
  utimesSync(own, new Date(2020, 0), new Date(2020, 0));

  const { pending } = await p.call('merge/accept', 't');
  expect(pending).toMatchObject([{ code: 'cleanup_failed', remedy: { files: [unowned] } }]);
  await expect.poll(() => unread(p)).toMatchObject([{ remedy: { command: `rm ${unowned}` } }]);
  expect([own, unowned].map(existsSync)).toEqual([false, true]);

  rmSync(unowned);
  await p.call('tasks/reopen', 't');
  await expect.poll(() => p.call('followThrough/list', 't')).toEqual({ steps: [] });
  expect(await unread(p)).toEqual([]);
  expect(existsSync(join(task.worktree, 't'))).toBe(true);
});
