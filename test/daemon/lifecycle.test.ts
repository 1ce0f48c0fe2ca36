import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUNDLES, isRunning, project, textOf } from '../support/project';
import { temporaryFolder } from '../support/sandbox';

describe('one daemon for a project', () => {
  test('is started by ten clients that race, and serves them all', async () => {
    const p = project();
    const created = await Promise.all(
      Array.from({ length: 10 }, () => p.lazy('create', '--goal', 'Same goal')),
    );

    expect(new Set(created.map(({ code }) => code)).size).toBe(10);
    expect(await p.lazy('list')).toHaveLength(10);
    expect(await p.lazy('daemon', 'list')).toHaveLength(1);
    expect(textOf(p.layout().log).match(/is serving/g)).toHaveLength(1);
  });

  test('is not started by status, and is gone after stop', async () => {
    const p = project();
    expect(await p.lazy('daemon', 'status')).toEqual({
      running: false,
      pid: null,
      version: null,
      dashboardUrl: null,
    });
    expect((await p.run(['daemon', 'health'])).code).toBe(1);

    const { pid, version } = await p.lazy('daemon', 'start');
    expect(`${version}\n`).toBe(await p.text('--version'));
    expect(await p.lazy('daemon', 'health')).toMatchObject({ ok: true });
    expect(await p.text('daemon', 'logs')).toContain(`process ${pid}`);
    expect(statSync(p.env.LAZY_HOME).mode & 0o777).toBe(0o700);

    await p.lazy('daemon', 'stop');
    expect(isRunning(pid)).toBe(false);
    expect(await p.lazy('daemon', 'status')).toMatchObject({ running: false });
  });

  test('starts over a stale socket, a damaged lock and a pid that is now another program', async () => {
    const p = project();
    await p.lazy('create', '--goal', 'Kept');
    await p.killDaemon();
    expect(existsSync(p.layout().socket)).toBe(true);
    writeFileSync(p.layout().lock, 'not a database, and long enough to be read as one'.repeat(100));
    writeFileSync(p.layout().pidFile, String(process.pid));

    expect(await p.lazy('daemon', 'stop')).toMatchObject({ stopped: null });
    expect(await p.lazy('list')).toMatchObject([{ goal: 'Kept' }]);
  });

  test('makes its socket again when that is deleted', async () => {
    const p = project();
    const { pid } = await p.lazy('daemon', 'start');
    rmSync(join(p.layout().socket, '..'), { recursive: true });

    expect(await p.lazy('daemon', 'start')).toMatchObject({ pid });
  });

  test('ends when its home is deleted', async () => {
    const p = project();
    const { pid } = await p.lazy('daemon', 'start');
    rmSync(p.env.LAZY_HOME, { recursive: true });

    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('is replaced by restart when it hangs', async () => {
    const p = project();
    const { pid } = await p.lazy('daemon', 'start');
    process.kill(pid, 'SIGSTOP');

    expect((await p.lazy('daemon', 'restart')).pid).not.toBe(pid);
    expect(isRunning(pid)).toBe(false);
  });

  test('works under a home too long for a socket path', async () => {
    const p = project({ env: { LAZY_HOME: join(temporaryFolder(), 'long-'.repeat(30)) } });

    expect(await p.work('t')).toMatchObject({ status: 'blocked', problem: null });
    expect(Buffer.byteLength(p.layout().socket)).toBeLessThanOrEqual(100);
  });

  test('says why when its store is damaged, and leaves the file alone', async () => {
    const p = project();
    await p.lazy('list');
    await p.lazy('daemon', 'stop');
    const store = join(p.layout().folder, 'store.db');
    writeFileSync(store, 'damaged'.repeat(1000));

    expect(await p.refusal('list')).toMatchObject({
      code: 'store_unreadable',
      remedy: { files: [store] },
    });
    expect(readFileSync(store, 'utf8')).toBe('damaged'.repeat(1000));
  });
});

describe('a project', () => {
  test('that has moved keeps its tasks and their worktrees', async () => {
    const p = project();
    const task = await p.work('t');
    const moved = join(p.box.folder, 'moved');
    renameSync(p.root, moved);

    expect(await p.run(['list'], { cwd: task.worktree })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`no longer at ${p.root}`),
    });
    expect((await p.run(['accept', 't', '--head', 'ffff'], { cwd: moved })).stderr).toContain(
      'not at ffff',
    );
    await expect.poll(() => textOf(join(task.worktree, '.git'))).toContain(moved);
    expect(await p.run(['accept', 't'], { cwd: moved })).toMatchObject({ code: 0 });
    expect(textOf(join(moved, 'c'))).toBe('turn 1\n');
  });

  test('that is renamed during a turn resumes it, with a store that moved along', async () => {
    const p = project({
      agent: '[ $turn != 1 ] || { echo early > c; await_file never; }; commit "Add c"',
      config: { storage: { external_path: '.git/store' } },
    });
    const task = await p.start('t');
    await expect.poll(() => textOf(join(p.layout().worktree(task.code), 'c'))).toBe('early\n');
    const renamed = `${p.root} renamed`;
    renameSync(p.root, renamed);

    for (const verb of ['wait', 'accept']) {
      expect(await p.run([verb, 't'], { cwd: renamed })).toMatchObject({ code: 0 });
    }
    expect(textOf(join(renamed, 'c'))).toBe('early\n');
  });

  test('that is copied gives the copy a store of its own, and its linked worktree the same one', async () => {
    const p = project();
    await p.lazy('create', '--goal', 'Original');
    const [copy, linked] = ['copy', 'linked'].map((name) => join(p.box.folder, name));
    cpSync(p.root, copy, { recursive: true });
    p.git('worktree', 'add', '--quiet', '-b', 'side', linked);

    expect(await p.lazy('-C', copy, 'list')).toEqual([]);
    expect(await p.lazy('-C', linked, 'list')).toHaveLength(1);

    rmSync(copy, { recursive: true });
    expect((await p.lazy('daemon', 'list')).filter(({ stray }) => stray)).toMatchObject([
      { root: copy },
    ]);
    expect(await p.lazy('daemon', 'kill-stray')).toHaveLength(1);
    expect(await p.lazy('daemon', 'list')).toMatchObject([{ root: p.root, stray: false }]);
  });

  test('takes its store along to storage.external_path, and never opens an empty one in its place', async () => {
    const p = project();
    await p.lazy('create', '--goal', 'Kept');
    const elsewhere = join(p.box.folder, 'elsewhere');
    p.configure({ storage: { external_path: elsewhere } });
    await p.lazy('daemon', 'restart');
    await p.lazy('create', '--goal', 'Added there');
    await p.lazy('daemon', 'stop');

    renameSync(elsewhere, `${elsewhere}-unplugged`);
    expect(await p.refusal('list')).toMatchObject({ code: 'store_missing' });
    renameSync(`${elsewhere}-unplugged`, elsewhere);

    p.configure({ storage: { external_path: undefined } });
    expect(await p.lazy('list')).toMatchObject([{ goal: 'Kept' }, { goal: 'Added there' }]);
  });
});

describe('versions', () => {
  /** The same bundles, installed elsewhere under another version. */
  function installed(version: string, protocol?: number) {
    const folder = temporaryFolder();
    const bundles = join(folder, 'dist');
    mkdirSync(bundles);
    cpSync(BUNDLES, bundles, { recursive: true });
    symlinkSync(join(BUNDLES, '../node_modules'), join(folder, 'node_modules'));
    writeFileSync(
      join(bundles, 'build.json'),
      JSON.stringify({ version, protocol, hash: version, builtAt: 0 }),
    );
    return (p, ...args: string[]) => {
      const command = [join(bundles, 'cli.js'), ...args, '--json'];
      try {
        return JSON.parse(
          execFileSync(process.execPath, command, { cwd: p.root, env: p.env, encoding: 'utf8' }),
        );
      } catch (error) {
        return JSON.parse(error.stdout);
      }
    };
  }

  test('a newer client replaces an idle daemon, and an older one never downgrades it', async () => {
    const p = project();
    await p.lazy('daemon', 'start');
    const { pid } = installed('99.0.0', 99)(p, 'daemon', 'start');

    expect(await p.lazy('daemon', 'start')).toMatchObject({ version: '99.0.0', pid });
    expect(await p.work('t')).toMatchObject({ status: 'blocked' });
    expect(await p.lazy('daemon', 'restart')).toMatchObject({ version: '99.0.0' });
  });

  test('a newer client leaves a busy daemon alone, or asks if it cannot work with it', async () => {
    const p = project({ agent: '[ $turn != 1 ] || await_file never' });
    const task = await p.start('t');
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).not.toBe('');
    const { pid } = await p.lazy('daemon', 'status');
    const newerProtocol = installed('99.0.0', 99);

    expect(installed('98.0.0')(p, 'daemon', 'start')).toMatchObject({ pid });
    expect(newerProtocol(p, 'list').error).toMatchObject({ code: 'daemon_outdated' });
    expect(newerProtocol(p, 'daemon', 'start', '--yes')).toMatchObject({ version: '99.0.0' });
    expect(await p.settled('t')).toMatchObject({ status: 'blocked', turnCount: 2 });
  });
});
