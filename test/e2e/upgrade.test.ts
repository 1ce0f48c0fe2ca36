import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { engine } from '../support/engine';
import { BUNDLES, isRunning, project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { terminal } from '../support/terminal';

const WAITS_AT_FIRST = '[ $turn != 1 ] || await_file go';

async function working(p: ReturnType<typeof project>) {
  const task = await p.start('t');
  await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).not.toBe('');
  return task;
}

/** Runs the same bundles, installed elsewhere as version 99.0.0. */
function newerLazy(p: ReturnType<typeof project>) {
  const bundles = join(p.box.folder, 'newer', 'dist');
  cpSync(BUNDLES, bundles, { recursive: true, filter: (path) => path !== join(BUNDLES, 'web') });
  symlinkSync(join(BUNDLES, '../node_modules'), join(bundles, '../node_modules'));
  cpSync(join(BUNDLES, '../package.json'), join(bundles, '../package.json'));
  const file = join(bundles, 'build.json');
  const build = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...build, version: '99.0.0', hash: 'newer' }));
  return (...args: string[]) =>
    execFileSync(process.execPath, [join(bundles, 'cli.js'), ...args], {
      ...{ cwd: p.root, env: p.env },
      ...{ encoding: 'utf8', stdio: 'pipe' },
    });
}

test('an upgrade warns of running work, and resumes it even with auto_resume off', async () => {
  const p = project({ agent: WAITS_AT_FIRST, config: { daemon: { auto_resume: false } } });
  expect(await p.lazy('upgrade', '--dry-run')).toMatchObject({ from: null, dryRun: true });
  expect(await p.lazy('daemon', 'status')).toMatchObject({ running: false });
  await working(p);
  const { pid, version } = await p.lazy('daemon', 'status');
  const newer = newerLazy(p);

  expect(newer('upgrade', '--dry-run', '--yes')).toBe(
    `This would replace the daemon, lazy ${version}, with lazy 99.0.0.\n` +
      'Agents are interrupted, and then resume: t.\n',
  );
  expect(await p.refusal('upgrade')).toMatchObject({ code: 'confirmation_needed' });
  expect(await p.text('upgrade', '--images')).toContain('there is no image');
  expect(isRunning(pid)).toBe(true);

  expect(newer('upgrade', '--yes')).toBe('The project is on lazy 99.0.0.\nResumed: t.\n');
  expect(isRunning(pid)).toBe(false);
  expect(await p.settled('t')).toMatchObject({ status: 'blocked', turnCount: 2 });

  // With nothing running it does not ask, and an older lazy does not take the daemon back.
  await expect.poll(() => p.lazy('daemon', 'status')).toMatchObject({ runningJobs: 0 });
  expect(await p.lazy('upgrade')).toMatchObject({ to: '99.0.0', resumed: [] });
});

describeIf('tmux', 'an upgrade whose question stays open', () => {
  test('resumes what runs when it is answered, and nothing that it did not interrupt', async () => {
    const p = project({ agent: WAITS_AT_FIRST, config: { daemon: { auto_resume: false } } });
    const begin = async (code: string) => {
      const task = await p.start(code);
      await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).not.toBe('');
    };
    const early = await working(p);
    const shell = terminal(p);
    shell.type('lazy upgrade');
    await shell.shows(/resume: t\.[^]*Upgrade now\?/);
    p.release(early, 'go');
    await p.settled('t');
    await begin('late');
    shell.type('');
    await shell.shows(/Resumed: late\./);
    expect(await p.settled('late')).toMatchObject({ status: 'blocked', turnCount: 2 });

    await begin('stopped');
    await p.lazy('daemon', 'stop');
    expect(await p.lazy('upgrade')).toMatchObject({ resumed: [] });
    expect(await p.settled('stopped')).toMatchObject({ problem: { code: 'daemon_stopped' } });
  });
});

test('the doctor finds stray daemons and worktrees, and lists before it asks', async () => {
  const p = project();
  const gone = join(p.box.folder, 'gone');
  cpSync(p.root, gone, { recursive: true });
  const { pid } = await p.lazy('daemon', 'start', '-C', gone);
  // A damaged id is that project's trouble, and does not show that its repository is gone.
  writeFiles(gone, { '.git/lazy/project-id': 'damaged' });
  expect(await p.lazy('doctor')).toMatchObject({ ok: true });
  expect(await p.lazy('doctor', '--clean-daemons', '--yes')).toMatchObject({ leftovers: [] });
  rmSync(gone, { recursive: true });
  writeFiles(p.layout().worktrees, { 'old/notes': 'unsaved' });

  const { ok, checks } = await p.lazy('doctor');
  const strays = checks.filter(({ remedy }) => remedy?.command?.includes('--clean'));
  expect([ok, strays]).toMatchObject([
    true,
    [
      { name: 'worktrees', state: 'warning', detail: '1 worktree left over: old.' },
      { name: 'daemons', state: 'warning', detail: expect.stringContaining(gone) },
    ],
  ]);
  expect(await p.run(['doctor', '--clean-daemons'])).toMatchObject({
    code: 1,
    stdout: `${gone} (process ${pid})\n`,
    stderr: expect.stringContaining('needs your consent'),
  });
  expect(await p.text('doctor', '--clean-daemons', '--dry-run', '--yes')).toContain('would be');
  expect(isRunning(pid)).toBe(true);

  expect(await p.lazy('doctor', '--clean-daemons', '--yes')).toMatchObject({ removed: [{ pid }] });
  expect(await p.lazy('daemon', 'list')).toMatchObject([{ root: p.root }]);
});

describeIf('engine', 'upgrading in containers', () => {
  test('--images stops nothing and reaches the next turn, and a full upgrade resumes', async () => {
    const { docker, baseImage } = engine();
    const p = project({
      runner: 'docker',
      agent: `${WAITS_AT_FIRST}\n[ $turn != 2 ] || await_file never\ncat /run-id`,
      config: { docker: { image: undefined } },
    });
    writeFiles(p.root, {
      'Dockerfile.lazy': `FROM ${baseImage}\nRUN cat /proc/sys/kernel/random/uuid > /run-id\n`,
    });
    const task = await working(p);
    const { pid } = await p.lazy('daemon', 'status');
    const containers = await p.containers();

    const { image } = await p.lazy('upgrade', '--images');
    onTestFinished(async () => {
      await p.lazy('daemon', 'stop');
      const filters = { label: [`lazy.image.tag=${image}`] };
      for (const { Id } of await docker.listImages({ filters })) {
        await docker.getImage(Id).remove({ force: true });
      }
    });
    expect([isRunning(pid), await p.containers()]).toEqual([true, containers]);
    p.release(task, 'go');
    const before = await p.settled('t');
    expect(before).toMatchObject({ status: 'blocked', turnCount: 1 });

    await p.lazy('unblock', 't', '-m', 'Again');
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-2'))).not.toBe('');
    expect(await p.containers()).not.toEqual(containers);
    const { checks } = await p.lazy('doctor');
    expect(checks.find(({ name }) => name === 'images')).toMatchObject({
      detail: expect.stringMatching(/ left over, [\d.]+ MiB in all: /),
      remedy: { command: 'lazy doctor --clean-images' },
    });

    expect(await p.lazy('upgrade', '--yes')).toMatchObject({ image, resumed: ['t'] });
    const after = await p.settled('t');
    expect(after).toMatchObject({ status: 'blocked', turnCount: 3 });
    expect(after.turns.at(-1).content).toMatch(/^[\da-f-]{36}/);
    expect(after.turns.at(-1).content).not.toBe(before.turns.at(-1).content);
  });
});
