import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { reusedProject } from '../support/reused-project';
import { FIND_STRAGGLERS, FULL_SCREEN, PASTE, PASTED, STRAGGLERS } from '../support/full-screen';
import { CLI, project } from '../support/project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';

describeIf('engine', 'lazy shell in a container', () => {
  const reuse = reusedProject({ runner: 'docker' });

  async function worked() {
    const { p, t } = await reuse();
    const task = await p.work(t);
    const stragglers = () => p.text('shell', t, '--', ...FIND_STRAGGLERS);
    return { p, t, task, stragglers };
  }

  test('passes pipes and the exit code through, where the agent worked', async () => {
    const { p, t, task } = await worked();
    const script = 'cat /dev/stdin; pwd; git log -1 --format=%H; echo $LAZY_TASK >&2; exit 7';
    expect(await p.run(['shell', t, '--', 'sh', '-c', script], { input: 'in\n' })).toEqual({
      code: 7,
      stdout: `in\n/workspace\n${task.head}\n`,
      stderr: `${t}\n`,
    });
    expect(await p.run(['shell', t], { input: 'cat c; kill -9 $$' })).toMatchObject({
      code: 137,
      stdout: 'turn 1\n',
    });
    expect(JSON.parse(await p.text('shell', '--json', t, '--', 'echo', '--json'))).toEqual({
      code: 0,
      stdout: '--json\n',
      stderr: '',
    });

    const bytes = randomBytes(8 * 2 ** 20);
    const through = (...command: string[]) => {
      const child = spawn(process.execPath, [CLI, 'shell', t, '--', ...command], {
        cwd: p.root,
        env: p.env,
      });
      child.stdin.on('error', () => undefined).write(bytes);
      return child;
    };
    const cat = through('cat');
    cat.stdin.end();
    expect((await buffer(cat.stdout)).equals(bytes)).toBe(true);
    // Its input is never closed, and mostly never read.
    const head = through('head', '-c', '5');
    const [first, [code]] = await Promise.all([buffer(head.stdout), once(head, 'exit')]);
    expect([first, code]).toEqual([bytes.subarray(0, 5), 0]);

    const missing = await p.run(['shell', t, '--', 'no-such-program']);
    expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('no-such-program') });
    expect(missing.stderr).not.toContain('lazy.toml');
    expect((await p.run(['shell', t, '--', 'ls | wc'])).stderr).toContain("-- sh -c 'LINE'");
    expect(await p.run(['shell', t, 'ls', '-l'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Put -- before a command'),
    });
  });

  test('ends what a command started, when it exits, its client is killed or the daemon stops', async () => {
    const { p, t, stragglers } = await worked();
    expect(await p.text('shell', t, '--', 'sh', '-c', STRAGGLERS)).toBe('left 3\n');
    expect(await stragglers()).toBe('');

    const held = p.background('shell', t, '--', 'sh', '-c', `${STRAGGLERS}; exec yes >&2`);
    await expect.poll(() => held.output.stdout).toBe('left 3\n');
    held.child.kill('SIGKILL');
    await expect.poll(stragglers).toBe('');

    const cut = p.background('shell', t, '--', 'sh', '-c', 'echo up; sleep 7000');
    await expect.poll(() => cut.output.stdout).toBe('up\n');
    await p.lazy('daemon', 'stop');
    expect(await cut.exited).toBe(1);
    expect(cut.output.stderr).toContain('The daemon stopped, which closed this terminal.');
  });

  describeIf('tmux', 'on a terminal', () => {
    test('runs a full-screen program, resizes it, pastes, interrupts, and leaves nothing', async () => {
      const { p, t, task, stragglers } = await worked();
      writeFileSync(join(task.worktree, 'screen.js'), FULL_SCREEN);
      writeFileSync(join(p.box.folder, 'paste'), PASTE);
      await p.lazy('daemon', 'restart');
      const term = terminal(p, {}, { columns: 120, rows: 40 });
      const tmux = (...args: string[]) =>
        execFileSync('tmux', ['-S', join(p.box.folder, 'tmux'), ...args], { env: p.env });

      term.type(`lazy shell ${t}; echo "lazy exited $?"`);
      await term.shows(RegExp(`Starting the container[^]*lazy commit ${t}\n.*:/workspace[#$] `));
      term.type('node screen.js');
      await term.shows(/size 120x40/);
      tmux('resize-window', '-x', '100', '-y', '30');
      await term.shows(/size 100x30/);
      tmux('load-buffer', join(p.box.folder, 'paste'), ';', 'paste-buffer');
      await term.shows(new RegExp(PASTED));
      tmux('send-keys', 'C-c');
      await term.shows(/interrupted\n.*:\/workspace[#$] /);

      // The engine would hold this key back as the start of its own escape.
      tmux('send-keys', 'C-p');
      await term.shows(/interrupted\n.*[#$] node screen.js/);
      tmux('send-keys', 'C-u');
      term.type(STRAGGLERS);
      await term.shows(/left 3/);
      await expect.poll(stragglers).toMatch(/7001[^]*7002[^]*7003/);
      term.type('exit 5');
      await term.shows(/lazy exited 5/);
      expect(await stragglers()).toBe('');
    });

    test("leaves a program's screen when the daemon hangs it up", async () => {
      const { p, t } = await worked();
      const term = terminal(p);
      const ask = ['-S', join(p.box.folder, 'tmux'), 'display', '-p', '#{alternate_on}'];
      const isAlternate = () => String(execFileSync('tmux', ask, { env: p.env })).trim() === '1';
      const program = String.raw`printf "\033[?1049h"; sleep 7000`;
      term.type(`lazy shell ${t} -- sh -c '${program}'; echo "lazy exited $?"`);
      await expect.poll(isAlternate).toBe(true);
      await p.lazy('daemon', 'stop', '--yes');
      await term.shows(/lazy exited \d/);
      expect(isAlternate()).toBe(false);
    });

    test('says why it ended when the task is closed under it', async () => {
      const { p, t } = await worked();
      const term = terminal(p);
      term.type(`lazy shell ${t}; echo "lazy exited $?"`);
      await term.shows(/:\/workspace[#$] /);
      await p.lazy('close', t, '--yes');
      await term.shows(RegExp(`The container of ${t} went away[^]*lazy exited 1`));
      await expect.poll(() => p.containers()).toEqual([]);
      expect(await p.refusal('shell', t)).toMatchObject({
        code: 'task_ended',
        remedy: { command: `lazy reopen ${t}` },
      });
    });
  });
});

describe('lazy shell --host', () => {
  test('runs in the worktree, which it rebuilds, and is what the host runner points to', async () => {
    const p = project();
    await p.lazy('create', '--code', 'later', '--goal', 'Later');
    const { worktree } = await p.work('t');
    expect(await p.refusal('shell', 't')).toMatchObject({
      code: 'no_container',
      remedy: { command: 'lazy shell t --host' },
    });
    expect((await p.run(['shell', 'later', '--host'])).stderr).toContain('lazy start later');

    rmSync(worktree, { recursive: true });
    const ran = await p.run(['shell', 't', '--host', '--', 'sh', '-c', 'cat - c; exit 3'], {
      input: 'in\n',
    });
    expect(ran).toMatchObject({ code: 3, stdout: 'in\nturn 1\n' });
    await p.run(['shell', 't', '--host'], { input: 'touch made' });
    expect(existsSync(join(worktree, 'made'))).toBe(true);
  });
});
