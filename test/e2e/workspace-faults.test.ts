import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject();

describe('the target', () => {
  test('is the default branch, whatever that is called, with no remote', async () => {
    const p = project({ repository: { branch: 'trunk' } });
    expect(await p.work('t')).toMatchObject({ target: 'trunk', base: p.git('rev-parse', 'trunk') });
    expect(await p.text('diff', 't', '--name-only')).toBe('c\n');

    await p.lazy('accept', 't');
    expect(p.git('show', 'trunk:c')).toBe('turn 1');
  });

  test('is the same for branch, diff and merge when it is not the default', async () => {
    const { p, t } = await reuse();
    p.git('switch', '--quiet', '--create', 'rel/1');
    const release = p.commit({ 'only-on-release': 'r\n' });
    p.git('switch', '--quiet', 'main');
    const main = p.commit({ 'only-on-main': 'm\n' });

    expect(await p.work(t, '--parent', 'rel/1')).toMatchObject({
      target: 'rel/1',
      base: release,
    });
    expect(await p.text('diff', t, '--name-only')).toBe('c\n');
    await p.lazy('accept', t);

    expect(p.git('rev-parse', 'rel/1^', 'main')).toBe(`${release}\n${main}`);
    expect(existsSync(join(p.root, 'c'))).toBe(false);
  });

  test('has to exist', async () => {
    const { p } = await reuse();
    expect(await p.refusal('create', '--goal', 'G', '--parent', 'nowhere')).toMatchObject({
      code: 'branch_not_found',
    });
    expect(await p.lazy('list')).toEqual([]);
  });
});

describe('with a remote', () => {
  function withRemote() {
    const p = project();
    const other = join(p.box.folder, 'other');
    p.git('clone', '--quiet', '--bare', '.', '../origin.git');
    p.git('clone', '--quiet', '../origin.git', other);
    p.git('remote', 'add', 'origin', join(p.box.folder, 'origin.git'));
    const git = p.box.gitIn(other);
    writeFiles(other, { pushed: 'by someone else\n' });
    git('add', '.');
    git('commit', '--quiet', '--message', 'Pushed');
    git('push', '--quiet');
    return { p, pushed: git('rev-parse', 'HEAD') };
  }

  test('start uses a newer remote tip and says so, and accept keeps those commits whole', async () => {
    const { p, pushed } = withRemote();
    const local = p.git('rev-parse', 'main');
    const { stderr } = await p.run(['start', '--code', 't', '--goal', 'G']);

    expect(stderr).toMatch(/note: .*origin\/main/);
    expect(await p.settled('t')).toMatchObject({ base: pushed });
    expect(p.git('rev-parse', 'main')).toBe(local);
    expect(await p.text('diff', 't', '--name-only')).toBe('c\n');

    await p.lazy('accept', 't');
    expect(p.git('rev-parse', 'main^')).toBe(pushed);
    expect(p.git('show', '--format=', '--name-only')).toBe('c');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test("accept lands only the task's own work if the local branch has diverged since", async () => {
    const { p } = withRemote();
    await p.work('t');
    const local = p.commit({ b: 'local work\n' });

    await p.lazy('accept', 't');
    expect(p.git('rev-parse', 'main^')).toBe(local);
    expect(p.git('show', '--format=', '--name-only')).toBe('c');
  });

  test('start goes on from the local tip when the remote never answers', async () => {
    const silent = createServer((socket) => socket.resume().on('error', () => undefined));
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void silent.close());
    const p = project();
    p.git(
      'remote',
      'add',
      'origin',
      `http://127.0.0.1:${(silent.address() as { port: number }).port}/r.git`,
    );

    const { code, stderr } = await p.run(['start', '--code', 't', '--goal', 'G']);
    expect(code).toBe(0);
    expect(stderr).toMatch(/note: .*local/);
    expect(await p.settled('t')).toMatchObject({ base: p.git('rev-parse', 'main'), problem: null });
  });
});

describe('a repository that is not ready', () => {
  test('with no commits is refused with the command that makes one', async () => {
    const p = project({ repository: { files: {} } });
    const { message, remedy } = await p.refusal('create', '--goal', 'G');
    expect(message).toMatch(/no commits/);
    expect(remedy.command).toMatch(/git .*commit/);
  });

  test('with no git identity is refused with the command that sets one, and works once it is set', async () => {
    const p = project();
    rmSync(join(p.box.home, '.gitconfig'));
    const { code, remedy } = await p.refusal('create', '--goal', 'G');
    expect(code).toBe('no_git_identity');
    expect(remedy.command).toMatch(/git config .*user\.name/);

    p.git('config', 'user.name', 'Later');
    p.git('config', 'user.email', 'later@example.test');
    expect((await p.work('t')).turns[0].actorName).toBe('Later');
  });

  test('with a missing filter program runs no agent and leaves no branch', async () => {
    const p = project();
    p.commit({ '.gitattributes': 'a filter=vault\n' });
    p.git('config', 'filter.vault.smudge', 'no-such-vault-tool smudge');
    p.git('config', 'filter.vault.clean', 'no-such-vault-tool clean');
    p.git('config', 'filter.vault.required', 'true');

    const task = await p.lazy('create', '--code', 't', '--goal', 'G');
    expect((await p.refusal('start', 't')).message).toContain('no-such-vault-tool');
    expect(await p.lazy('show', 't')).toMatchObject({
      status: 'backlog',
      worktree: null,
      turns: [],
    });
    expect(existsSync(p.homeFile(task, 'runs'))).toBe(false);
    expect(p.git('branch', '--list', 'lazy/*')).toBe('');
    expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);

    p.git('config', '--remove-section', 'filter.vault');
    await p.lazy('start', 't');
    expect(await p.settled('t')).toMatchObject({ status: 'blocked', problem: null });
  });

  test("with someone's branch of the task's name leaves that branch alone", async () => {
    const { p, t } = await reuse();
    await p.lazy('create', '--code', t, '--goal', 'G');
    p.git('branch', `lazy/${t}`);

    expect(await p.refusal('start', t)).toMatchObject({ code: 'branch_exists' });
    await p.lazy('close', t);
    expect(p.git('branch', '--list', `lazy/${t}`)).toContain(`lazy/${t}`);
  });
});

describe('a worktree', () => {
  test('works to the end under an odd path and with a goal in another script', async () => {
    const p = project({ repository: { name: 'my répo (2)' } });
    const task = await p.lazy('start', '--goal', '修复 login/page');
    expect(task.branch).toBe('lazy/login-page');
    expect((await p.lazy('create', '--goal', '修复')).branch).toBe('lazy/task');

    await p.settled(task.code);
    await p.lazy('accept', task.code);
    expect(p.git('log', '-1', '--format=%s')).toBe('修复 login/page');
  });

  test('has its submodule at the pinned commit, and is still cleaned up', async () => {
    const p = project({ agent: 'cp library/version c; commit Copy' });
    const library = p.box.repository({ name: 'library', files: { version: 'pinned\n' } });
    p.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '--quiet',
      'add',
      library.root,
      'library',
    );
    p.git('commit', '--quiet', '--message', 'Add the library');
    rmSync(library.root, { recursive: true });

    const task = await p.work('t');
    await p.lazy('accept', 't');
    expect(p.git('show', 'main:c')).toBe('pinned');
    expect(existsSync(task.worktree)).toBe(false);
  });

  test('gets the included files, which are never committed', async () => {
    const { p, t } = await reuse({
      agent: 'cat .env local/*; echo c > c; commit Add',
      config: { worktree: { include: ['.env', 'local/*'] } },
    });
    p.commit({ '.gitignore': '.env\nlocal/\n' });
    writeFiles(p.root, { '.env': 'KEY=1\n', 'local/größe ü.txt': 'size\n' });

    expect((await p.work(t)).turns[1].content.trim()).toBe('KEY=1\nsize');
    expect(await p.text('diff', t, '--name-only')).toBe('c\n');
  });

  test('is removed without touching a folder that it links to', async () => {
    const { p, t } = await reuse();
    const outside = join(p.box.folder, 'outside');
    writeFiles(outside, { precious: 'kept\n' });
    const command = ['ln', '-s', outside, 'link'];
    p.configure({ agents: { script: { harness: 'command', command } } });
    const task = await p.work(t);
    expect(textOf(join(task.worktree, 'link/precious'))).toBe('kept\n');

    await p.lazy('close', t, '--allow-dirty');
    expect(existsSync(task.worktree)).toBe(false);
    expect(readFileSync(join(outside, 'precious'), 'utf8')).toBe('kept\n');
  });

  test('keeps an uncommitted file through a killed daemon, a close and a reopen', async () => {
    const { p, t } = await reuse({ agent: 'echo precious > draft' });
    const task = await p.work(t);
    await p.killDaemon();

    expect(await p.refusal('close', t)).toMatchObject({
      code: 'dirty_worktree',
      remedy: { files: ['draft'], command: `lazy close ${t} --allow-dirty` },
    });
    expect(await p.lazy('close', t, '--allow-dirty')).toMatchObject({ keptFiles: ['draft'] });
    expect(existsSync(task.worktree)).toBe(false);
    p.git('gc', '--quiet', '--prune=now');

    await p.lazy('reopen', t);
    expect(readFileSync(join(task.worktree, 'draft'), 'utf8')).toBe('precious\n');
    expect(await p.lazy('status', t)).toMatchObject({ uncommitted: { files: ['draft'] } });
  });

  test('that was deleted by hand is rebuilt from the branch, and set up again', async () => {
    const { p, t } = await reuse({ config: { automation: { setup: 'echo >> "$HOME/setups"' } } });
    const task = await p.work(t);
    rmSync(task.worktree, { recursive: true });

    await p.lazy('unblock', t, '-m', 'More');
    await p.settled(t);
    await p.lazy('accept', t);
    expect(p.git('show', 'main:c')).toBe('turn 1\nturn 2');
    expect(textOf(p.homeFile(task, 'setups'))).toBe('\n\n');
  });

  test('takes commands, and commits, from a person working in it', async () => {
    const { p, t } = await reuse();
    const task = await p.work(t);
    writeFiles(task.worktree, { 'sub/by-hand': 'x\n' });
    const git = p.box.gitIn(task.worktree);
    git('add', '.');
    git('commit', '--quiet', '--message', 'By hand');

    const { stdout } = await p.run(['diff', t, '--name-only'], {
      cwd: join(task.worktree, 'sub'),
    });
    expect(stdout).toBe('c\nsub/by-hand\n');
  });
});

describe('a partial clone', () => {
  test.each([
    ['shallow', ['--depth', '1']],
    ['blobless', ['--filter=blob:none']],
    ['sparse', ['--sparse']],
  ])('that is %s works from start to push', async (_kind, flags) => {
    const p = project({ repository: { files: { a: 'a\n', 'deep/file': 'deep\n' } } });
    p.commit({ a: 'second\n' });
    const origin = join(p.box.folder, 'origin.git');
    p.git('clone', '--quiet', '--bare', '.', origin);
    p.box.gitIn(origin)('config', 'uploadpack.allowFilter', 'true');
    rmSync(p.root, { recursive: true });
    p.box.gitIn(p.box.folder)('clone', '--quiet', ...flags, `file://${origin}`, p.root);
    p.configure({ remote: { push_on_accept: true } });

    await p.work('t');
    await p.lazy('accept', 't');
    expect(p.box.gitIn(origin)('ls-tree', '-r', '--name-only', 'main')).toBe('a\nc\ndeep/file');
  });
});

describeIf('git-lfs', 'a repository that uses Git LFS', () => {
  test('works from start to push, objects included', async () => {
    const p = project({ agent: 'cat old.bin old.bin > new.bin; commit "Add a large file"' });
    p.git('lfs', 'install');
    p.commit({ '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' });
    p.commit({ 'old.bin': 'large\n' });
    const origin = join(p.box.folder, 'origin.git');
    p.git('init', '--quiet', '--bare', '--initial-branch', 'main', origin);
    p.git('remote', 'add', 'origin', `file://${origin}`);
    p.configure({ remote: { push_on_accept: true } });

    await p.work('t');
    await p.lazy('accept', 't');
    expect(p.git('show', 'main:new.bin')).toMatch(/^version https:.*git-lfs/);
    expect(readFileSync(join(p.root, 'new.bin'), 'utf8')).toBe('large\nlarge\n');

    p.git('clone', '--quiet', `file://${origin}`, '../fresh');
    expect(readFileSync(join(p.box.folder, 'fresh/new.bin'), 'utf8')).toBe('large\nlarge\n');
  });
});
