import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { engine } from '../support/engine';
import { engineGate } from '../support/engine-gate';
import { CLI, project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';

/** Puts the projects' state on a small disk, which only the commands that are run here see. */
async function onSmallDisk(p: ReturnType<typeof project>) {
  const disk = join(p.env.LAZY_HOME, 'projects');
  mkdirSync(disk, { recursive: true, mode: 0o700 });
  const script = `mount -t tmpfs -o size=16m small '${disk}' && echo mounted && read end`;
  const holder = spawn('unshare', ['--mount', 'sh', '-c', script], { env: p.env });
  await once(holder.stdout, 'data');
  const inside = ['--target', String(holder.pid), '--mount'];
  const sh = (command: string) =>
    execFileSync('nsenter', [...inside, 'sh', '-c', `cd '${disk}'; ${command}`], { env: p.env });
  const lazy = (...args: string[]) =>
    new Promise<string>((done) => {
      const command = [...inside, process.execPath, CLI, '-C', p.root, '--json', ...args];
      execFile('nsenter', command, { env: p.env }, (_error, stdout) => done(stdout));
    }).then((text) => JSON.parse(text));
  onTestFinished(async () => {
    await lazy('daemon', 'stop');
    holder.kill();
  });
  return {
    lazy,
    fill: () => sh('cat /dev/zero > filler 2> /dev/null || true'),
    free: () => sh('rm filler'),
    remount: (mode: 'ro' | 'rw') => sh(`mount -o remount,${mode} '${disk}'`),
    read: (path: string) => sh(`cat ${path} 2> /dev/null || true`).toString(),
  };
}

describeIf('root', "the disk of lazy's home", () => {
  test('that fills up is named as the cause, and the work goes on once there is room', async () => {
    const go = 'until [ -e "$(cat go)" ]; do sleep 0.05; done; echo "The reply"';
    const p = project({ agent: go });
    p.commit({ go: join(p.box.folder, 'go') });
    const { lazy, fill, free, read } = await onSmallDisk(p);
    await lazy('start', '--code', 't', '--goal', 'G');
    await expect.poll(() => read('*/tasks/*/home/prompt-1')).not.toBe('');

    fill();
    writeFileSync(join(p.box.folder, 'go'), '');
    expect((await lazy('create', '--goal', 'Refused')).error).toMatchObject({
      code: 'disk_full',
      remedy: { command: expect.stringMatching(/^df -h/) },
    });
    expect((await lazy('show', 't')).status).toBe('working');
    expect((await lazy('system', 'store-backup')).error.code).toBe('disk_full');
    expect(await lazy('system', 'store-backup', p.box.folder)).toMatchObject({ tasks: 1 });

    free();
    await lazy('wait', 't');
    const { turns } = await lazy('show', 't');
    expect(turns.filter(({ kind }) => kind === 'work').at(-1).content).toContain('The reply');

    await lazy('daemon', 'stop');
    fill();
    expect((await lazy('list')).error.code).toBe('disk_full');
    expect(await lazy('system', 'store-check')).toMatchObject({ ok: true, tasks: 1 });
    free();
    expect(await lazy('list')).toMatchObject([{ code: 't', status: 'blocked' }]);
  });

  test('that is read-only is named as the cause, and the store can still be copied off it', async () => {
    const p = project();
    const { lazy, remount } = await onSmallDisk(p);
    await lazy('create', '--goal', 'Kept');
    await lazy('daemon', 'stop');

    remount('ro');
    expect((await lazy('list')).error).toMatchObject({
      code: 'disk_refused',
      message: expect.stringMatching(/projects.*read-only/),
    });
    expect(await lazy('system', 'store-backup', p.box.folder)).toMatchObject({ tasks: 1 });
    remount('rw');
    expect(await lazy('list')).toMatchObject([{ goal: 'Kept' }]);
  });
});

describeIf('engine', 'an engine that stops during a turn', () => {
  test('is named as the cause, and the turn resumes by itself when it is back', async () => {
    const gate = await engineGate(engine().host);
    onTestFinished(() => gate.stop());
    const p = project({
      runner: 'docker',
      env: { DOCKER_HOST: gate.host },
      agent: '[ $turn != 1 ] || { echo early > c; await_file never; }; cat c',
    });
    await p.start('t');
    await expect.poll(() => textOf(join(p.layout().worktree('t'), 'c'))).toBe('early\n');

    const { restore } = gate.cut();
    await expect
      .poll(() => p.lazy('show', 't'), { interval: 500 })
      .toMatchObject({
        waiting: { reason: 'retry' },
        problem: { code: 'engine_not_running', remedy: { next: expect.stringMatching(/^Start/) } },
      });

    await restore();
    const task = await p.settled('t');
    expect(task).toMatchObject({ status: 'blocked', problem: null });
    expect(task.turns.findLast(({ kind }) => kind === 'work').content).toContain('early');
    await p.lazy('daemon', 'stop');
    expect(await p.containers()).toEqual([]);
  });
});

describeIf('engine', 'a container that is killed during a turn', () => {
  test('is named as the cause, and the turn goes on in a new one with nothing lost', async () => {
    const p = project({
      runner: 'docker',
      config: { daemon: { auto_resume: false } },
      agent: `[ $turn != 1 ] || { echo committed > c; commit First; }
        [ $turn = 3 ] || { echo "draft $turn" >> d; await_file never; }
        cat c d`,
    });
    const started = await p.start('t', '--prompt', 'Mind the numbat.');
    const killed: string[] = [];
    async function killAfter(draft: string) {
      await expect.poll(() => textOf(join(p.layout().worktree('t'), 'd'))).toContain(draft);
      const [id] = (await p.containers()).filter((each) => !killed.includes(each));
      killed.push(id);
      await engine().docker.getContainer(id).kill();
    }

    await killAfter('draft 1');
    expect(await p.settled('t')).toMatchObject({
      status: 'interrupted',
      problem: {
        code: 'agent_crashed',
        message: expect.stringContaining('its container was stopped or killed'),
        remedy: { command: 'lazy resume t' },
      },
    });

    // The second time nobody has to ask.
    p.configure({ daemon: { auto_resume: true } });
    await p.lazy('resume', 't');
    await killAfter('draft 2');
    await expect
      .poll(() => p.lazy('show', 't'), { interval: 500 })
      .toMatchObject({ status: 'blocked', problem: null });
    const { turns } = await p.lazy('show', 't');
    const reply = turns.findLast(({ kind }) => kind === 'work').content;
    expect(reply).toContain('committed\ndraft 1\ndraft 2');
    expect(p.git('show', 'lazy/t:c')).toBe('committed');
    expect(p.prompt(started, 3)).toContain('Mind the numbat.');
    await p.lazy('daemon', 'stop');
    expect(await p.containers()).toEqual([]);
  });
});
