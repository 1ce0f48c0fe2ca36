import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, refusalOf } from '../git/project';
import { nestRepository, projectWithSubmodule, startedTask } from './task';

it('commits every change as the user, unsigned, with a harmless message', async () => {
  const { workspace, write, git, path, base, agentGit } = await startedTask();
  git('config', 'commit.gpgSign', 'true');
  write({ a: 'x\n', 'd/new': 'n\n', '.gitignore': 'ignored\n', ignored: 'i' });
  rmSync(join(path, 'b'));
  const files = ['.gitignore', 'a', 'b', 'd/new'];
  expect(await workspace.uncommittedFiles()).toEqual(files);

  const result = await workspace.commit({ message: '--amend\0 \x1b[2Jit\r\n\r\n# Why' });
  expect(result).toEqual({ commit: await workspace.head(), parent: base, files, skipped: [] });
  expect(git('log', '-1', '--format=%P %an %G? %B', result.commit)).toBe(
    `${base} Test User N --amend it\n\n# Why`,
  );
  expect(agentGit('status', '--porcelain')).toBe('');
  expect((await refusalOf(workspace.commit({ message: 'Again' }))).code).toBe('nothing_to_commit');
  expect((await refusalOf(workspace.commit({ message: '\0 ' }))).code).toBe('empty_commit_message');
});

it('commits only the named files and folders, taking each name literally', async () => {
  const { workspace, write } = await startedTask();
  write({ a: '1', b: '1', 'd/e': '1', 'd2/e': '1', '*': '1', ':(top)x': '1', '-n': '1' });
  const files = ['./d/', '/workspace/a', '*', ':(top)x', '-n'];
  expect((await workspace.commit({ message: 'Some', files })).files).toEqual([
    '*',
    '-n',
    ':(top)x',
    'a',
    'd/e',
  ]);
  expect(await workspace.uncommittedFiles()).toEqual(['b', 'd2/e']);
});

it.each([
  ['../project/a', 'path_outside_worktree'],
  ['/elsewhere/a', 'path_outside_worktree'],
  ['d/../../a', 'path_outside_worktree'],
  ['a\0b', 'path_outside_worktree'],
  ['b', 'path_unchanged'],
  ['.git/config', 'path_unchanged'],
  ['link/a', 'path_unchanged'],
  [':/', 'path_unchanged'],
])('refuses the path %j and commits nothing', async (file, code) => {
  const { workspace, write, base, root, path } = await startedTask();
  write({ a: 'x\n' });
  symlinkSync(root, join(path, 'link'));
  const problem = await refusalOf(workspace.commit({ message: 'M', files: ['a', file] }));
  expect(problem).toMatchObject({ code, remedy: { files: [file] } });
  expect(await workspace.head()).toBe(base);
});

it('commits a folder that became a link as a link, and skips what git cannot store', async () => {
  const p = project({ files: { a: 'a\n', b: 'b\n', 'd/.gitconfig': 'e\n' } });
  const { workspace, write, git, path, home, env } = await startedTask(p);
  for (const name of ['a', 'b', 'd']) rmSync(join(path, name), { recursive: true });
  symlinkSync(home, join(path, 'd'));
  write({ 'a/now-a-folder': 'x', 'git~1/config': 'x' });
  writeFileSync(Buffer.from(`${path}/caf\xe9`, 'latin1'), 'not UTF-8');
  execFileSync('mkfifo', [join(path, 'b')], { env });
  const { commit, skipped } = await workspace.commit({ message: 'Odd' });
  expect(git('ls-tree', '-r', '--format=%(objectmode) %(path)', commit).split('\n')).toEqual([
    '100644 a/now-a-folder',
    '100644 b',
    '100644 "caf\\351"',
    '120000 d',
  ]);
  expect(skipped).toEqual(['b', 'git~1/config']);
});

it('skips a nested repository instead of committing a pointer to it', async () => {
  const task = await startedTask();
  nestRepository(task, 'vendor/x');
  expect(await refusalOf(task.workspace.commit({ message: 'M' }))).toMatchObject({
    code: 'nothing_to_commit',
    remedy: { files: ['vendor/x'] },
  });
  task.write({ c: 'c\n' });
  const result = await task.workspace.commit({ message: 'M' });
  expect(result).toMatchObject({ files: ['c'], skipped: ['vendor/x'] });
});

it("commits a submodule's new commit, and reports edits inside it", async () => {
  const { workspace, write, agentGit } = await startedTask(projectWithSubmodule());
  write({ 'lib/l': 'bumped\n' });
  agentGit('-C', 'lib', 'commit', '--quiet', '-am', 'Bump');
  write({ 'lib/deep/d': 'edited\n' });
  const result = await workspace.commit({ message: 'Bump lib' });
  expect(result).toMatchObject({ files: ['lib'], skipped: ['lib/deep/d'] });
  expect(await workspace.uncommittedFiles()).toEqual(['lib/deep/d']);
});

it("builds on an agent's own commits and staging on the host", async () => {
  const { workspace, write, agentGit } = await startedTask();
  write({ a: '1\n' });
  agentGit('commit', '--quiet', '-am', 'Own');
  const own = agentGit('rev-parse', 'HEAD');
  expect(await workspace.head()).toBe(own);
  write({ b: 'staged\n', c: 'c\n' });
  agentGit('add', 'b');
  expect((await workspace.commit({ message: 'Only c', files: ['c'] })).files).toEqual(['c']);
  expect(agentGit('rev-parse', 'HEAD^')).toBe(own);
  expect(await workspace.uncommittedFiles()).toEqual(['b']);

  agentGit('switch', '--quiet', '--detach');
  expect((await refusalOf(workspace.commit({ message: 'M' }))).code).toBe('worktree_off_branch');
});
