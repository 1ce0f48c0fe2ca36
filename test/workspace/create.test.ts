import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { filesIn, project, projectAt, refusalOf } from '../git/project';
import { writeFiles } from '../support/sandbox';
import { projectWithSubmodule, startedTask, taskIn } from './task';

describe('from start to accept', () => {
  it.each([
    { name: 'project', branch: 'trunk', code: 'one' },
    { name: 'project', branch: 'rel/1', code: 'one' },
    { name: 'my répo (2)', branch: 'main', code: '修复-login-page' },
  ])('works in $name on $branch', async ({ name, branch, code }) => {
    const task = await startedTask(project({ name, branch }), { code, target: branch });
    expect(task.agentGit('status', '--short', '--branch')).toBe(`## lazy/${code}`);
    expect(task.git('worktree', 'list', '--porcelain', '-z')).toContain(task.path);
    task.write({ c: 'c\n' });
    await task.workspace.commit({ message: 'Add c' });
    await task.accept();
    expect(filesIn(task.root)).toEqual({ a: 'a\n', b: 'b\n', c: 'c\n' });
    expect(task.git('status', '--porcelain') + task.git('branch', '--list', 'lazy/*')).toBe('');
    expect([task.path, task.stateDir].filter(existsSync)).toEqual([]);
    expect(task.git('fsck', '--no-dangling')).toBe('');
  });

  it('lands two tasks from one base without a sync', async () => {
    const p = project();
    const tasks = await Promise.all(['a', 'b'].map((code) => startedTask(p, { code })));
    for (const [index, task] of tasks.entries()) {
      task.write({ ['ab'.charAt(index)]: 'changed\n' });
      await task.workspace.commit({ message: 'Change' });
      await task.accept();
    }
    expect(filesIn(p.root)).toEqual({ a: 'changed\n', b: 'changed\n' });
  });
});

describe('making a worktree', () => {
  it('leaves one that exists as it is', async () => {
    const task = await startedTask();
    task.write({ a: 'work\n' });
    await task.create();
    expect(task.readWork('a')).toBe('work\n');
  });

  it("rebuilds one that was deleted by hand, and forgets none of the user's", async () => {
    const task = await startedTask();
    task.git('worktree', 'add', '--quiet', '../on-a-stick');
    renameSync(join(task.folder, 'on-a-stick'), join(task.folder, 'unplugged'));
    task.write({ c: 'c\n' });
    await task.workspace.commit({ message: 'Add c' });
    rmSync(task.path, { recursive: true });
    expect(await task.workspace.exists()).toBe(false);
    expect(await task.workspace.uncommittedFiles()).toEqual([]);
    await task.reopen();
    expect(filesIn(task.path)).toEqual({ a: 'a\n', b: 'b\n', c: 'c\n' });
    expect(task.git('worktree', 'list')).toContain('on-a-stick');
  });

  it('keeps the files of one that git has forgotten, or whose project moved', async () => {
    const task = await startedTask();
    task.write({ c: 'c\n' });
    rmSync(join(task.path, '.git'));
    task.git('worktree', 'prune');
    expect(await task.workspace.uncommittedFiles()).toEqual(['c']);

    renameSync(task.root, join(task.folder, 'moved'));
    await taskIn(projectAt(task.box, join(task.folder, 'moved'))).workspace.relink();
    expect(task.agentGit('status', '--porcelain')).toBe('?? c');
  });

  it.each(['smudge', 'clean', 'process'])(
    'names a missing required %s program, and leaves nothing once discarded',
    async (stage) => {
      const task = taskIn(project({ files: { a: 'a\n', '.gitattributes': 'a filter=x\n' } }));
      task.git('config', 'filter.x.smudge', 'cat');
      task.git('config', `filter.x.${stage}`, 'no-such-program --flag');
      task.git('config', 'filter.x.required', 'true');
      expect(await refusalOf(task.create())).toMatchObject({
        code: 'filter_program_missing',
        message: expect.stringContaining('no-such-program'),
      });
      expect(await task.workspace.exists()).toBe(false);
      await task.workspace.discard();
      expect(task.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
      expect(task.git('worktree', 'list')).not.toContain(task.path);
      expect([task.path, task.stateDir].filter(existsSync)).toEqual([]);
    },
  );

  it('starts over when an earlier attempt stopped midway', async () => {
    const task = taskIn(
      project({ files: { a: 'a\n', z: 'z\n', '.gitattributes': 'z filter=x\n' } }),
    );
    task.git('config', 'filter.x.smudge', 'false');
    task.git('config', 'filter.x.required', 'true');
    expect((await refusalOf(task.create())).code).toBe('filter_failed');
    task.git('config', '--remove-section', 'filter.x');
    await task.create();
    expect(task.readWork('z')).toBe('z\n');
    expect(await task.workspace.uncommittedFiles()).toEqual([]);
  });

  it('refuses a branch that is missing, blocked or checked out elsewhere', async () => {
    const task = taskIn(project());
    expect((await refusalOf(task.reopen())).code).toBe('branch_missing');
    task.git('branch', 'lazy');
    expect((await refusalOf(task.create())).code).toBe('branch_not_created');
    task.git('branch', '--delete', 'lazy');
    task.git('switch', '--quiet', '--create', task.branch);
    expect((await refusalOf(task.create())).code).toBe('branch_checked_out');
  });
});

describe('worktree.include', () => {
  it('copies matching files and never commits them, ignored or not', async () => {
    const task = taskIn(project({ files: { a: 'a\n', '.gitignore': '.env\n' } }));
    writeFiles(task.root, { '.env': 'X=1', 'local/größe ü.txt': 'ü', other: 'o', a: 'dirty' });
    await task.create({ include: ['.env', 'local/*', 'a', '../*'] });
    expect(Object.keys(filesIn(task.path))).toEqual([
      '.env',
      '.gitignore',
      'a',
      'local/größe ü.txt',
    ]);
    expect(task.readWork('a')).toBe('a\n');
    task.write({ '.gitignore': '', 'local/new': 'n' });
    const { files } = await task.workspace.commit({ message: 'All' });
    expect(files).toEqual(['.gitignore', 'local/new']);
    expect((await task.workspace.retire()).keptFiles).toEqual([]);
  });

  it('follows no link out of the project or out of the worktree', async () => {
    const p = project();
    const outside = join(p.folder, 'outside');
    mkdirSync(outside);
    const startPoint = p.commitAside((folder) => symlinkSync(outside, join(folder, 'local')));
    writeFiles(p.root, { 'local/x': 'x', real: 'r' });
    symlinkSync(join(p.home, '.gitconfig'), join(p.root, 'leak'));
    symlinkSync('real', join(p.root, 'alias'));
    const task = taskIn(p);
    await task.create({ startPoint, include: ['local', 'leak', 'alias'] });
    expect(filesIn(outside)).toEqual({});
    expect(filesIn(task.path)).toEqual({ a: 'a\n', b: 'b\n', alias: 'r', local: '(not a file)' });
    expect(task.notices).toEqual([
      expect.stringContaining('leak'),
      expect.stringContaining('local/x'),
    ]);
  });
});

describe('submodules', () => {
  it("are filled at the pinned commit from the project's own copy", async () => {
    const p = projectWithSubmodule();
    for (const origin of ['lib', 'deep']) rmSync(join(p.folder, origin), { recursive: true });
    const task = await startedTask(p);
    expect(task.notices).toEqual([]);
    expect(filesIn(task.path)).toMatchObject({ 'lib/l': 'pinned\n', 'lib/deep/d': 'deep\n' });
    expect(task.agentGit('-C', 'lib', 'rev-parse', 'HEAD')).toBe(p.pinned);
    expect(task.agentGit('status', '--porcelain')).toBe('');
    expect(await task.workspace.uncommittedFiles()).toEqual([]);
    expect((await task.workspace.retire()).keptFiles).toEqual([]);
    expect(p.read('lib/l')).toBe('newer\n');
  });

  it('are left empty with a notice when the project has no copy, or not that commit', async () => {
    const p = projectWithSubmodule();
    p.git('update-index', '--cacheinfo', `160000,${p.git('rev-parse', 'HEAD')},lib`);
    p.git('commit', '--quiet', '-m', 'Pin something else');
    const first = await startedTask(p);
    expect(first.notices).toEqual([expect.stringMatching(/lib was left empty: .* lacks commit/)]);
    expect(await first.workspace.uncommittedFiles()).toEqual([]);
    p.git('submodule', '--quiet', 'deinit', '--force', 'lib');
    const second = await startedTask(p, { code: 'two' });
    expect(second.notices).toEqual([expect.stringContaining('the project has no copy')]);
  });
});
