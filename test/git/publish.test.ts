import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { publish } from '../../server/git/publish';
import { writeFiles } from '../support/sandbox';
import { filesIn, project, projectAt, refusalOf, tripwire, writeScript } from './project';

const TASK = { a: 'task\n', c: 'c\n', 'd/e': 'e\n' };

function setUp(change = (folder: string) => writeFiles(folder, TASK), p = project()) {
  const intent = { target: 'main', from: p.git('rev-parse', 'main'), to: p.commitAside(change) };
  const state = () => ({
    files: filesIn(p.root),
    index: p.git('ls-files', '--stage', '-v'),
    refs: p.git('for-each-ref'),
    leftovers: readdirSync(p.commonDir).filter((name) => /^lazy-(?!neutral|empty)|lock/.test(name)),
  });
  async function refusedUnchanged() {
    const before = state();
    const problem = await refusalOf(publish(p.repo, intent));
    expect(state()).toEqual(before);
    return problem;
  }
  const write = (files: Record<string, string>) => writeFiles(p.root, files);
  const tryGit = (...args: string[]) => expect(() => p.git(...args)).toThrow();
  return { ...p, intent, state, refusedUnchanged, write, tryGit };
}
type Scene = ReturnType<typeof setUp>;

describe('a target that is checked out', () => {
  it('gets the files, and keeps edited, staged and untracked work as it was', async () => {
    const { repo, git, intent, write, state } = setUp();
    write({ b: 'edited\n', staged: '1\n', untracked: 'u\n', later: 'l\n' });
    git('add', 'staged');
    git('add', '--intent-to-add', 'later');
    write({ staged: '2\n' });
    const [before, status] = [state(), git('status', '--porcelain')];

    expect(await publish(repo, intent)).toBe('published');
    expect(git('rev-parse', 'main')).toBe(intent.to);
    expect(state()).toMatchObject({ files: { ...before.files, ...TASK }, leftovers: [] });
    expect(git('status', '--porcelain')).toBe(status);
    expect(git('show', ':staged')).toBe('1');
    expect(await publish(repo, intent)).toBe('published');
  });

  it.each<[string, (scene: Scene) => unknown]>([
    ['merge.autoStash', ({ git }) => git('config', 'merge.autoStash', 'true')],
    ['mergeOptions', ({ git }) => git('config', 'branch.main.mergeOptions', '--squash')],
    ['a split index', ({ git }) => git('update-index', '--split-index')],
    ['index version 4', ({ git }) => git('update-index', '--index-version', '4')],
    ['a touched but unchanged file', ({ root }) => utimesSync(join(root, 'a'), 1, 1)],
    ['an empty folder where a file goes', ({ root }) => mkdirSync(join(root, 'c'))],
    ['packed refs', ({ git }) => git('pack-refs', '--all')],
    ['a locked HEAD', ({ write }) => write({ '.git/HEAD.lock': '' })],
  ])('lands with %s', async (_, arrange) => {
    const scene = setUp();
    arrange(scene);
    expect(await publish(scene.repo, scene.intent)).toBe('published');
    expect(filesIn(scene.root)).toMatchObject(TASK);
    expect(scene.git('status', '--porcelain') + scene.git('stash', 'list')).toBe('');
  });

  it('lands several commits that swap files, folders and links, and odd names', async () => {
    const p = project({ name: "it's (2)", files: { a: 'a\n', b: 'b\n', 'd/e': 'e\n', x: 'x\n' } });
    const { repo, git, intent } = setUp((folder) => {
      for (const name of ['a', 'b', 'd']) rmSync(join(folder, name), { recursive: true });
      writeFiles(folder, { 'a/inner': 'i\n', d: 'd\n', '-new\n"line': 'n\n' });
      writeFileSync(Buffer.from(`${folder}/caf\xe9`, 'latin1'), 'not UTF-8\n');
      symlinkSync('d', join(folder, 'b'));
      chmodSync(join(folder, 'x'), 0o755);
    }, p);
    const to = p.filesAside({ last: 'l\n' }, intent.to);
    expect(await publish(repo, { ...intent, to })).toBe('published');
    expect([git('rev-parse', 'HEAD'), git('status', '--porcelain')]).toEqual([to, '']);
  });

  it('runs no hook and no file monitor', async () => {
    const { repo, git, box, commonDir, intent } = setUp();
    const trap = tripwire(box);
    git('config', 'hook.trap.command', trap.script);
    for (const hook of ['reference-transaction', 'post-index-change', 'post-merge']) {
      writeScript(join(commonDir, 'hooks', hook), trap.body);
      git('config', '--add', 'hook.trap.event', hook);
    }
    git('config', 'core.fsmonitor', trap.script);
    expect(await publish(repo, intent)).toBe('published');
    expect(trap.runs()).toBe('');
  });

  it.each<[string, string[], (scene: Scene) => unknown]>([
    ['an edit', ['a'], ({ write }) => write({ a: 'mine\n' })],
    ['a deletion', ['a'], ({ root }) => rmSync(join(root, 'a'))],
    ['a staged edit', ['a'], ({ write, git }) => [write({ a: 'mine\n' }), git('add', 'a')]],
    ['an untracked file', ['c'], ({ write }) => write({ c: 'mine\n' })],
    ['an ignored file', ['c'], ({ write }) => write({ c: 'mine\n', '.gitignore': 'c\n' })],
    ['an ignored folder', ['c/x'], ({ write }) => write({ 'c/x': 'x', '.gitignore': 'c\n' })],
    ['a file where a folder goes', ['d'], ({ write }) => write({ d: 'x', '.gitignore': 'd\n' })],
    ['a link where a folder goes', ['d'], ({ root, home }) => symlinkSync(home, join(root, 'd'))],
    ['several at once', ['a', 'c'], ({ write }) => write({ a: 'mine\n', c: 'mine\n' })],
    [
      'a file that is only in the index',
      ['c/x'],
      ({ write, git, root }) => [
        write({ 'c/x': 'x' }),
        git('add', 'c'),
        rmSync(join(root, 'c'), { recursive: true }),
      ],
    ],
    [
      'an edit under assume-unchanged',
      ['a'],
      ({ write, git }) => [git('update-index', '--assume-unchanged', 'a'), write({ a: 'mine\n' })],
    ],
    [
      'an edit under skip-worktree',
      ['a'],
      ({ write, git }) => [git('update-index', '--skip-worktree', 'a'), write({ a: 'mine\n' })],
    ],
  ])('is refused over %s, naming the checkout and the files', async (_, files, arrange) => {
    const scene = setUp();
    arrange(scene);
    expect(await scene.refusedUnchanged()).toMatchObject({
      code: 'checkout_dirty',
      message: expect.stringContaining(scene.root),
      remedy: { files },
    });
  });

  it.each<[string, (scene: Scene, other: string) => unknown]>([
    ['merge', ({ git }, other) => git('merge', '--no-ff', '--no-commit', other)],
    [
      'rebase',
      ({ tryGit }, other) => tryGit('rebase', '--exec', 'false', '--root', '--onto', other),
    ],
    ['revert', ({ git }) => git('revert', '--no-commit', 'HEAD')],
    ['bisect', ({ git }) => git('bisect', 'start')],
    ['bisect', ({ git }) => [git('bisect', 'start'), git('checkout', '--quiet', '--detach')]],
    ['cherry-pick', ({ tryGit }) => tryGit('cherry-pick', 'HEAD')],
  ])('is refused in the middle of a %s', async (operation, arrange) => {
    const p = project();
    p.commit({ second: '2\n' });
    const scene = setUp(undefined, p);
    arrange(scene, scene.filesAside({ other: 'o\n' }, 'HEAD~'));
    expect(await scene.refusedUnchanged()).toMatchObject({
      code: 'checkout_busy',
      message: expect.stringContaining(operation),
    });
  });

  it.each([
    ['index.lock', 'checkout_locked'],
    ['refs/heads/main.lock', 'ref_locked'],
  ])("is refused over someone else's %s, which stays", async (lock, code) => {
    const { write, refusedUnchanged, commonDir, read } = setUp();
    write({ [`.git/${lock}`]: '' });
    const files = [join(commonDir, lock)];
    expect(await refusedUnchanged()).toMatchObject({ code, remedy: { files } });
    expect(read(`.git/${lock}`)).toBe('');
  });

  it('is put back when a filter fails midway', async () => {
    const scene = setUp((folder) => writeFiles(folder, { ...TASK, z: 'z\n' }));
    scene.write({ '.git/info/attributes': 'z filter=x\n' });
    scene.git('config', 'filter.x.smudge', 'no-such-program');
    scene.git('config', 'filter.x.required', 'true');
    expect(await scene.refusedUnchanged()).toMatchObject({
      code: 'filter_program_missing',
      message: expect.stringContaining('no-such-program'),
    });
  });

  it('is left alone when the target has moved', async () => {
    const p = project();
    const { repo, intent, state } = setUp(undefined, p);
    p.commit({ b: 'newer\n' });
    const before = state();
    expect(await publish(repo, intent)).toBe('target_moved');
    expect(state()).toEqual(before);
  });

  it('is put back when the target moves while files are being written', async () => {
    const { repo, git, intent, write, state, filesAside } = setUp();
    const other = filesAside({ other: 'o\n' });
    write({ '.git/info/attributes': 'c filter=x\n' });
    git('config', 'filter.x.smudge', `git update-ref refs/heads/main ${other}; cat`);
    const { files, index } = state();
    expect(await publish(repo, intent)).toBe('target_moved');
    expect(state()).toMatchObject({ files, index, leftovers: [] });
  });
});

describe('other checkouts', () => {
  it('moves only the branch when nothing is on it', async () => {
    const { repo, git, intent, write, state, filesAside } = setUp();
    git('switch', '--quiet', '--create', 'feature');
    write({ a: 'mine\n' });
    const { files } = state();
    expect(await publish(repo, intent)).toBe('published');
    expect(git('rev-parse', 'main', 'HEAD')).toBe(`${intent.to}\n${intent.from}`);
    expect(state()).toMatchObject({ files, leftovers: [] });
    const to = filesAside({ other: 'o\n' });
    expect(await publish(repo, { ...intent, to })).toBe('target_moved');
  });

  it.each(['main checkout', 'linked worktree'])(
    'finds the target from a project whose root is the %s',
    async (rootIs) => {
      const { git, box, folder, root, intent } = setUp();
      const linked = join(folder, 'linked');
      git('worktree', 'add', '--quiet', '-b', 'feature', linked);
      const [from, onTarget, target] =
        rootIs === 'main checkout' ? [root, linked, 'feature'] : [linked, root, 'main'];
      expect(await publish(projectAt(box, from).repo, { ...intent, target })).toBe('published');
      expect(filesIn(onTarget)).toMatchObject(TASK);
      expect(filesIn(from)).toEqual({ a: 'a\n', b: 'b\n' });
      expect(box.gitIn(onTarget)('status', '--porcelain')).toBe('');
    },
  );

  it("downloads what a partial clone lacks for a task's worktree, or says that it cannot", async () => {
    const origin = project();
    origin.git('config', 'uploadpack.allowFilter', 'true');
    origin.git('clone', '--quiet', '--filter=blob:none', `file://${origin.root}`, '../clone');
    const { repo, git, folder } = projectAt(origin.box, join(origin.folder, 'clone'));
    git('worktree', 'add', '--quiet', '-b', 'parent', '../lazy-task-1');
    const intent = { target: 'parent', from: git('rev-parse', 'main'), to: origin.commit(TASK) };
    git('fetch', '--quiet');

    renameSync(origin.root, `${origin.root}.away`);
    expect((await refusalOf(publish(repo, intent))).code).toBe('partial_clone_incomplete');
    renameSync(`${origin.root}.away`, origin.root);
    expect(await publish(repo, intent)).toBe('published');
    expect(filesIn(join(folder, 'lazy-task-1'))).toMatchObject(TASK);
  });

  it('refuses a target that is checked out twice, or in a folder that is away', async () => {
    const { git, folder, refusedUnchanged } = setUp();
    git('worktree', 'add', '--quiet', '--force', '../linked', 'main');
    expect((await refusedUnchanged()).code).toBe('target_checked_out_twice');
    git('switch', '--quiet', '--detach');
    renameSync(join(folder, 'linked'), join(folder, 'away'));
    expect((await refusedUnchanged()).code).toBe('checkout_missing');
  });
});
