import { expect, it, onTestFinished, vi } from 'vitest';
import type { SidecarConfig } from '../../../server/config/sidecar-tables';
import { listOwnContainers } from '../../../server/runner/docker/own-containers';
import type { AcquireRequest } from '../../../server/runner/environments';
import { engine } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { hostPool, outcomeOf, type PoolOptions, runShell, TASK } from '../pool';
import { project } from './project';

const ASKS_PORT = `node -e "fetch('http://127.0.0.1:7000').then((r) => r.text()).then(console.log)"`;

/** Answers with how often it has started, which it counts in a file. */
const SERVER = `
  fs.appendFileSync('/starts', '.');
  const answer = process.env.WORD + fs.readFileSync('/starts');
  http.createServer((_, response) => response.end(answer)).listen(7000);`;

async function withSidecar(sidecar: Partial<SidecarConfig>, poolOptions: PoolOptions = {}) {
  const defaults = { name: 'web', image: engine().image, env: { WORD: 'hi' }, ready_timeout: 100 };
  const p = project({ sidecars: [{ ...defaults, command: ['node', '-e', SERVER], ...sidecar }] });
  const fixture = await hostPool(poolOptions);
  const acquire = async (request: Partial<AcquireRequest> = {}) =>
    fixture.acquire({
      runner: await p.prepare(),
      spec: async () => ({ ...fixture.spec, project: p.options.projectId }),
      ...request,
    });
  const running = async () => {
    const found = (await p.containers()).find(({ Labels }) => Labels['lazy.sidecar'] === 'web');
    return found?.State === 'running' ? engine().docker.getContainer(found.Id) : null;
  };
  const touch = async (path: string) => {
    const exec = await (await running())!.exec({ Cmd: ['touch', path] });
    await exec.start({ Detach: true });
  };
  return { ...p, ...fixture, acquire, running, touch };
}

describeIf('engine', 'a sidecar', () => {
  it('is waited for by its port, restarted when it dies, and in the end named', async () => {
    const late = `setTimeout(() => { ${SERVER} }, 1000)`;
    const p = await withSidecar({ port: 7000, command: ['node', '-e', late] });
    const { environment } = await p.acquire();
    expect(p.told('step')).toEqual([expect.stringContaining('sidecar web')]);
    const answer = async () => (await runShell(environment, ASKS_PORT)).stdout;
    expect(await answer()).toBe('hi.\n');
    const listed = await listOwnContainers(p.options);
    expect(listed.map(({ task, purpose }) => [task, purpose])).toEqual([
      [TASK, 'sidecar'],
      [TASK, 'agent'],
    ]);

    const sidecar = (await p.running())!;
    await sidecar.kill();
    await expect.poll(answer).toBe('hi..\n');
    expect(p.logged.join()).toContain(
      'The sidecar web exited with code 137, and is being restarted',
    );

    const work = outcomeOf(await environment.spawn({ command: ['sleep', '600'] }));
    await sidecar.remove({ force: true });
    expect((await work).exit).toEqual({
      kind: 'environment_lost',
      detail: expect.stringContaining('gave up on the sidecar web'),
    });
    await expect.poll(p.containers).toEqual([]);
  });

  it('that keeps dying ends the environment, with its log', async () => {
    const p = await withSidecar({
      command: ['sh', '-c', 'until [ -e /die ]; do sleep 0.1; done; echo corrupt; exit 9'],
    });
    const { environment } = await p.acquire();
    const work = outcomeOf(await environment.spawn({ command: ['sleep', '600'] }));
    await p.touch('/die');
    expect((await work).exit).toMatchObject({
      detail: expect.stringMatching(/sidecar web exited with code 9[^]*corrupt/),
    });
  });

  it("outlasts the environment's start time-out, and ends when that goes idle", async () => {
    const startTimeoutMs = 123_456;
    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => timers.mockRestore());
    const p = await withSidecar({ ready: ['test', '-e', '/go'] }, { startTimeoutMs });
    const acquired = p.acquire({ idleTimeoutMs: 0 });
    await expect.poll(p.running).not.toBeNull();
    const [expire] = timers.mock.calls.find(([, delay]) => delay === startTimeoutMs)!;
    expire();
    await p.touch('/go');

    const { environment, release } = await acquired;
    expect((await runShell(environment, 'echo up')).stdout).toBe('up\n');
    release();
    await expect.poll(p.containers).toEqual([]);
  });

  it('stops being waited for when the start is cancelled', async () => {
    const p = await withSidecar({ ready: 'sleep 600', ready_timeout: 600 });
    const cancel = new AbortController();
    const outcome = p.acquire({ signal: cancel.signal }).catch((error) => error);
    await expect.poll(p.running).not.toBeNull();
    cancel.abort(new Error('Stopped.'));
    expect(await outcome).toMatchObject({ message: 'Stopped.' });
    await p.pool.destroy(TASK);
    expect(await p.containers()).toEqual([]);
  });

  it.each([
    [
      { port: 7000, command: ['sh', '-c', 'printf "\\033[31mno password\\n" >&2; exit 3'] },
      /^The sidecar web exited with code 3 before it was ready.\nIts log ended:\nno password$/,
    ],
    [
      { port: 7001, ready_timeout: 0.5 },
      /web was not ready after 0.5 s. Nothing accepted on port 7001/,
    ],
    [{ ready: 'sleep 600', ready_timeout: 0.5 }, /web was not ready.*ready command never ended/],
    [{ command: ['no-such-program'] }, /sidecar web did not start.*no-such-program/],
  ])('that fails is refused by name, and leaves nothing: %j', async (sidecar, message) => {
    const p = await withSidecar(sidecar);
    await expect(p.acquire()).rejects.toMatchObject({
      code: 'sidecar_failed',
      message: expect.stringMatching(message),
    });
    expect(await p.containers()).toEqual([]);
  });

  it('counts in the fingerprint, as mounts and run_args do, and has its image provided', async () => {
    const { options, prepare } = await withSidecar({});
    const [sidecar] = options.sidecars;
    const seen = new Set<string>();
    for (const change of [
      {},
      {},
      { sidecars: [{ ...sidecar, env: { WORD: 'bye' } }] },
      { mounts: [{ type: 'volume', target: '/data', readonly: false }] },
      { runArgs: ['-e', 'A=b'] },
    ]) {
      Object.assign(options, change);
      seen.add((await prepare()).fingerprint);
    }
    expect(seen.size).toBe(4);
    options.sidecars = [{ ...sidecar, image: 'lazy-runner:absent' }];
    await expect(prepare()).rejects.toMatchObject({ code: 'runner_image_unavailable' });
  });
});
