import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { buildReopenCommit } from '../../server/git/squash';
import { filesIn, project } from '../git/project';
import { writeFiles } from '../support/sandbox';
import { nestRepository, projectWithSubmodule, startedTask, taskIn } from './task';

it('keeps commits and uncommitted files through a gc, and reopening brings both back', async () => {
  const task = await startedTask();
  task.write({ c: 'committed\n' });
  const { commit } = await task.workspace.commit({ message: 'Add c' });
  task.write({ a: 'edited\n', 'new/"ü\n': 'new\n' });
  rmSync(join(task.path, 'b'));
  const [files, status] = [filesIn(task.path), task.agentGit('status', '--porcelain')];

  const retired = { head: commit, keptFiles: ['a', 'b', 'new/"ü\n'] };
  expect(await task.workspace.retire()).toEqual(retired);
  expect(await task.workspace.retire()).toEqual(retired);
  expect([existsSync(task.path), task.git('branch', '--list', 'lazy/*')]).toEqual([false, '']);
  expect(await task.workspace.head()).toBe(commit);
  task.git('gc', '--quiet', '--prune=now');

  await task.workspace.restoreBranch(null);
  await task.reopen();
  expect(filesIn(task.path)).toEqual(files);
  expect(task.agentGit('status', '--porcelain')).toBe(status);
});

it('never makes earlier kept work unreachable, nor brings it back twice', async () => {
  const task = await startedTask();
  task.write({ c: 'first commit\n' });
  await task.workspace.commit({ message: 'Add c' });
  task.write({ draft: 'first draft\n' });
  await task.workspace.retire();

  await task.workspace.restoreBranch(task.base);
  await task.reopen();
  expect(filesIn(task.path)).toEqual({ a: 'a\n', b: 'b\n', draft: 'first draft\n' });
  rmSync(join(task.path, 'draft'));
  expect(await task.workspace.retire()).toEqual({ head: task.base, keptFiles: [] });
  await task.reopen();
  expect(await task.workspace.uncommittedFiles()).toEqual([]);
  const reachable = task.git('log', '--patch', '--glob=refs/lazy');
  expect(reachable).toContain('+first draft');
  expect(reachable).toContain('+first commit');
});

it('puts uncommitted files on top of the accepted work when that is reopened', async () => {
  const p = project();
  const task = await startedTask(p);
  task.write({ c: 'c\n' });
  const { commit: acceptedHead } = await task.workspace.commit({ message: 'Add c' });
  task.write({ a: 'draft\n' });
  p.commit({ b: 'upstream\n' });
  await task.accept();
  const squash = p.git('rev-parse', 'main');
  await task.workspace.restoreBranch(await buildReopenCommit(p.repo, { acceptedHead, squash }));
  await task.reopen();
  expect(filesIn(task.path)).toEqual({ a: 'draft\n', b: 'upstream\n', c: 'c\n' });
  expect(await task.workspace.uncommittedFiles()).toEqual(['a']);
});

it("keeps a nested repository's files and history", async () => {
  const task = await startedTask();
  const nested = nestRepository(task, 'x');
  const deeper = nestRepository(task, 'x/y');
  task.write({ 'x/inner': 'edited\n' });
  const files = filesIn(task.path);
  expect((await task.workspace.retire()).keptFiles).toEqual(['x']);
  await task.reopen();
  expect(filesIn(task.path)).toEqual(files);
  expect(nested('status', '--porcelain')).toBe(' M inner\n?? y/');
  expect(deeper('log', '--format=%s')).toBe('Nested work');
});

it('keeps edits and commits inside submodules', async () => {
  const task = await startedTask(projectWithSubmodule());
  task.write({ 'lib/l': 'committed\n' });
  task.agentGit('-C', 'lib', 'commit', '--quiet', '-am', 'Only here');
  await task.workspace.commit({ message: 'Bump lib' });
  expect((await task.workspace.retire()).keptFiles).toEqual(['lib']);
  await task.reopen();
  expect(task.agentGit('-C', 'lib', 'log', '-1', '--format=%s')).toBe('Only here');

  task.write({ 'lib/deep/d': 'edited\n', 'lib/new': 'new\n' });
  const files = filesIn(task.path);
  expect((await task.workspace.retire()).keptFiles).toEqual(['lib/deep/d', 'lib/new']);
  await task.reopen();
  expect(filesIn(task.path)).toEqual(files);
  expect(await task.workspace.uncommittedFiles()).toEqual(['lib/deep/d', 'lib/new']);
});

it('keeps a commit that an agent on the host made on a detached HEAD', async () => {
  const { workspace, agentGit, git, write } = await startedTask();
  agentGit('switch', '--quiet', '--detach');
  write({ a: 'x\n' });
  agentGit('commit', '--quiet', '-am', 'Detached work');
  await workspace.retire();
  expect(git('log', '--format=%s', '--glob=refs/lazy')).toContain('Detached work');
});

it('keeps the files even when their filter has stopped working', async () => {
  const { workspace, git, write } = await startedTask();
  git('config', 'filter.x.clean', 'no-such-program');
  git('config', 'filter.x.required', 'true');
  write({ '.gitattributes': 'a filter=x\n', a: 'x\n' });
  expect((await workspace.retire()).keptFiles).toEqual(['.gitattributes', 'a']);
  expect(git('show', 'refs/lazy/tasks/one/uncommitted:a')).toBe('x');
});

it('removes closed-off folders, and nothing that a link leads to', async () => {
  const { workspace, write, path, folder } = await startedTask();
  const outside = join(folder, 'outside');
  writeFiles(outside, { precious: 'p' });
  symlinkSync(outside, join(path, 'link'));
  write({ 'read-only/f': 'f', 'closed/f': 'f' });
  chmodSync(join(path, 'read-only'), 0o555);
  chmodSync(join(path, 'closed'), 0);
  expect((await workspace.retire()).keptFiles).toEqual(['closed/f', 'link', 'read-only/f']);
  expect(existsSync(path)).toBe(false);
  expect(filesIn(outside)).toEqual({ precious: 'p' });
});

it('does not take a half-removed worktree for the last word', async () => {
  const task = await startedTask();
  task.write({ draft: 'd\n' });
  writeFiles(task.commonDir, { [`refs/heads/${task.branch}.lock`]: '' });
  await expect(task.workspace.retire()).rejects.toThrow('.lock');
  rmSync(join(task.commonDir, `refs/heads/${task.branch}.lock`));
  task.write({ a: 'a\n' });
  expect((await taskIn(task).workspace.retire()).keptFiles).toEqual(['draft']);
  expect(task.git('branch', '--list', 'lazy/*')).toBe('');
});

it('leaves the branch when the user has it checked out', async () => {
  const { workspace, git, branch, base } = await startedTask();
  git('switch', '--quiet', '--ignore-other-worktrees', branch);
  await workspace.retire();
  expect(git('rev-parse', branch)).toBe(base);
});

it('keeps the commits of a branch that is discarded by mistake', async () => {
  const { workspace, write } = await startedTask();
  write({ c: 'c\n' });
  const { commit } = await workspace.commit({ message: 'Add c' });
  await workspace.discard();
  expect(await workspace.head()).toBe(commit);
});

it("leaves a branch of the user's own that has the name of a task that never started", async () => {
  const { workspace, git, branch, base } = taskIn(project());
  git('branch', branch);
  await workspace.discard();
  expect(await workspace.retire()).toEqual({ head: null, keptFiles: [] });
  expect(git('rev-parse', branch)).toBe(base);
});
