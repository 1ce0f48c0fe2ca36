import { existsSync } from 'node:fs';
import { createConnection } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { DaemonClient } from '../../server/client/daemon-client';
import { METHODS } from '../../shared/protocol/methods';
import { TerminalInput } from '../../shared/terminal-input';
import { reusedProject } from '../support/reused-project';
import { engine } from '../support/engine';
import { engineGate } from '../support/engine-gate';
import { FIND_STRAGGLERS, STRAGGLERS } from '../support/full-screen';
import { ADDS_C, project } from '../support/project';
import { describeIf } from '../support/requirements';

const size = { columns: 100, rows: 30 };

/** Reads a terminal in the background. */
async function view(client: DaemonClient, terminal: string, from = 0) {
  const attached = await client.call('lazy/terminals/attach', { terminal, from });
  expect(METHODS['lazy/terminals/attach'].result.parse(attached)).toEqual(attached);
  const seen = { ...attached, text: '' };
  void (async () => {
    for await (const bytes of client.read(attached.stream))
      seen.text = (seen.text + bytes).slice(-100_000);
  })().catch(() => undefined);
  const input = new TerminalInput(terminal, (method, params) => client.call(method, params));
  return { seen, input, shows: (pattern: RegExp) => expect.poll(() => seen.text).toMatch(pattern) };
}

describeIf('engine', 'the terminal service', () => {
  const reuse = reusedProject({ runner: 'docker' });

  test('starts one container for two requests, with no turn, and only for a person', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await p.lazy('daemon', 'restart');
    const client = await p.connect();
    const steps: string[] = [];
    const open = () =>
      client.call('lazy/terminals/open', { task: t, size }, ({ message }) => steps.push(message));
    const opened = await Promise.all([open(), open()]);

    expect(steps.filter((step) => step === 'Starting the container')).toHaveLength(1);
    expect(await p.containers()).toHaveLength(1);
    expect(opened.map(({ title }) => title).sort()).toEqual(['Shell', 'Shell 2']);
    expect(await p.lazy('show', t)).toMatchObject({ status: 'blocked', turnCount: 1 });
    expect(await client.call('lazy/daemon/stop', { when: 'if_idle' })).toMatchObject({
      stopping: false,
    });

    const builder = new DaemonClient(createConnection(p.layout().socket));
    onTestFinished(() => builder.close());
    await builder.initialize('builder');
    await expect(builder.call('lazy/terminals/open', { task: t })).rejects.toMatchObject({
      code: 'not_allowed',
    });
    await expect(
      builder.call('lazy/terminals/attach', { terminal: opened[0].id }),
    ).rejects.toMatchObject({ code: 'not_allowed' });

    client.close();
    const other = await p.connect();
    await expect
      .poll(async () => (await other.call('lazy/terminals/list', { task: t })).terminals)
      .toEqual([]);
  });

  test('runs a step, says how it ended, and keeps its scrollback for the next connection', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    const first = await p.connect();
    const run = 'cat c\r\nsleep 7000';
    const { id } = await first.call('lazy/terminals/open', {
      task: t,
      size,
      run,
      lifetime: 'detached',
      place: 'step',
    });
    const before = await view(first, id);
    await before.shows(/\$ cat c\r\n\$ sleep 7000\r\n.*turn 1\r\n$/);
    await expect.poll(() => p.text('shell', t, '--', ...FIND_STRAGGLERS)).toMatch(/^sleep 7000/m);
    await before.input.write('\x03');
    await before.shows(/\[lazy\] exit status: 130[^]*[#$] $/);
    first.close();

    const second = await p.connect();
    expect((await second.call('lazy/terminals/list', { task: t })).terminals).toMatchObject([
      { id, place: 'step', end: null },
    ]);
    const after = await view(second, id);
    await after.shows(/exit status: 130/);
    expect(after.seen).toMatchObject({ from: 0, live: before.seen.text.length });
    await after.input.write(`${STRAGGLERS}\r`);
    await after.shows(/left 3/);

    const ended = second.call('lazy/terminals/wait', { terminal: id });
    await second.call('lazy/terminals/close', { terminal: id });
    expect(METHODS['lazy/terminals/wait'].result.parse(await ended)).toEqual({
      code: 129,
      problem: null,
      turn: null,
    });
    expect(await p.text('shell', t, '--', ...FIND_STRAGGLERS)).toBe('');
    await expect(second.call('lazy/terminals/attach', { terminal: id })).rejects.toMatchObject({
      code: 'terminal_gone',
    });
  });

  test('holds up a flood for a reader that takes nothing, and nobody else', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    const [stuck, client] = [await p.connect(), await p.connect()];
    const flood = ['sh', '-c', 'exec yes 0123456789abcdef0123456789abcdef'];
    const { id } = await client.call('lazy/terminals/open', {
      task: t,
      size,
      command: flood,
      lifetime: 'detached',
    });
    const printed = async () => {
      const { stream, from, live } = await client.call('lazy/terminals/attach', { terminal: id });
      await client.call('lazy/stream/close', { stream });
      expect(live - from).toBeLessThanOrEqual(2 ** 20);
      return live;
    };
    await expect.poll(printed).toBeGreaterThan(2 * 2 ** 20);

    const { stream, from } = await stuck.call('lazy/terminals/attach', { terminal: id });
    await stuck.call('lazy/stream/attach', { stream });
    await expect.poll(printed).toBeGreaterThan(from + 1.2 * 2 ** 20);
    expect(await p.text('shell', t, '--', 'cat', 'c')).toBe('turn 1\n');
    await p.lazy('unblock', t, '-m', 'More.');
    expect(await p.settled(t)).toMatchObject({ turnCount: 2 });
    expect(await printed()).toBeLessThan(from + 1.5 * 2 ** 20);

    stuck.close();
    await expect.poll(printed).toBeGreaterThan(from + 3 * 2 ** 20);
    await client.call('lazy/terminals/write', { terminal: id, data: btoa('\x03') });
    expect(await client.call('lazy/terminals/wait', { terminal: id })).toMatchObject({ code: 130 });
  });

  test('refuses the terminal that is over the limit, among many that open at once', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    const client = await p.connect();
    const open = () => client.call('lazy/terminals/open', { task: t, command: ['cat'] });
    const results = await Promise.allSettled(Array.from({ length: 33 }, open));
    expect(results.filter(({ status }) => status === 'rejected')).toMatchObject([
      { reason: { code: 'too_many_terminals' } },
    ]);
  });

  test('runs a set-up that is due once, and opens although it fails', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await p.lazy('daemon', 'restart');
    p.configure({ automation: { setup: 'echo ran >> ~/set-ups' } });
    const read = () => p.run(['shell', t, '--', 'sh', '-c', 'cat ~/set-ups']);
    expect(await Promise.all([read(), read()])).toMatchObject([
      { stdout: 'ran\n' },
      { stdout: 'ran\n' },
    ]);

    await p.lazy('daemon', 'restart');
    p.configure({ automation: { setup: 'echo no luck; exit 4' } });
    const stderr = expect.stringMatching(/automation.setup exited with code 4[^]*no luck/);
    expect(await read()).toEqual({ code: 0, stdout: 'ran\n', stderr });
  });

  test("joins a running turn's container although the settings have changed", async () => {
    const { p, t } = await reuse({ agent: `touch ~/running; await_file go; ${ADDS_C}` });
    const task = await p.start(t);
    p.configure({ docker: { pids: 999 } });
    await expect.poll(() => p.text('shell', t, '--', 'sh', '-c', 'ls ~')).toContain('running');
    p.release(task, 'go');
    const { turns } = await p.settled(t);
    expect(turns.map(({ outcome }) => outcome)).toEqual(['completed', 'completed']);
  });

  test('that waited for its image brings nothing back of a task that has ended since', async () => {
    const gate = await engineGate(engine().host);
    onTestFinished(() => gate.stop());
    const p = project({ runner: 'docker', env: { DOCKER_HOST: gate.host } });
    const { worktree } = await p.work('t');
    const client = await p.connect();
    const image = gate.shutAt(/^GET \S*\/images\//);
    const opening = client.call('lazy/terminals/open', { task: 't', size }).catch((error) => error);
    await image.reached;
    await p.lazy('close', 't', '--yes');
    await expect.poll(() => p.git('branch', '--list', 'lazy/t')).toBe('');
    image.open();

    expect(await opening).toMatchObject({ code: 'task_ended' });
    expect(existsSync(worktree)).toBe(false);
    expect(p.git('branch', '--list', 'lazy/t')).toBe('');
    expect(await p.containers()).toEqual([]);
  });

  test('keeps its container from going idle, and its git at the head through a sync', async () => {
    const { p, t } = await reuse({ config: { docker: { idle_timeout: 1 } } });
    await p.work(t);
    await expect.poll(() => p.containers()).toEqual([]);
    const client = await p.connect();
    const { id } = await client.call('lazy/terminals/open', { task: t, size });
    const shell = await view(client, id);
    p.git('commit', '--allow-empty', '-m', 'Upstream');
    const { task } = await p.lazy('sync', t).then(async () => ({ task: await p.lazy('show', t) }));
    await shell.input.write(
      `until [ $(git rev-parse HEAD) = ${task.head} ]; do sleep 0.1; done; sleep 2; echo at $((1+1))\r`,
    );
    await shell.shows(/at 2/);
    await client.call('lazy/terminals/close', { terminal: id });
    await expect.poll(() => p.containers()).toEqual([]);
  });
});
