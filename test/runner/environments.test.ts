import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { hostRunner } from '../../server/runner/host-runner';
import type { LaunchSpec, PreparedRunner } from '../../server/runner/runner';
import type { TaskId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { hostEnvironment, hostPool, runShell, stateOf, supervisorPid, TASK } from './pool';

/** A runner whose launch waits until the test lets it go on. */
function gated(runner: PreparedRunner) {
  let open = () => {};
  let reach = () => {};
  const gate = new Promise<void>((resolve) => (open = resolve));
  const reached = new Promise<void>((resolve) => (reach = resolve));
  const launch = (spec: LaunchSpec) => (reach(), gate.then(() => runner.launch(spec)));
  return { runner: { ...runner, launch }, open, reached };
}

test('the host runner says that it is not a sandbox', async () => {
  const progress = vi.fn();
  await hostRunner({ env: {} }).prepare(progress, new AbortController().signal);
  expect(progress).toHaveBeenCalledWith({
    kind: 'notice',
    message: expect.stringContaining('not sandboxed'),
  });
});

describe('sharing', () => {
  test('concurrent and later calls share one start, and each task has its own', async () => {
    const { acquire, spec, pool } = await hostPool();
    const makeSpec = vi.fn(async () => spec);
    const leases = await Promise.all([1, 2, 3].map(() => acquire({ spec: makeSpec })));
    for (const { release } of leases) release();
    leases.push(await acquire({ spec: makeSpec }));
    expect(new Set(leases.map(({ environment }) => environment.id)).size).toBe(1);
    expect(makeSpec).toHaveBeenCalledOnce();

    await acquire({ task: 'other' as TaskId });
    expect(pool.count()).toBe(2);
    await pool.destroyAll();
    expect(pool.count()).toBe(0);
  });

  test('another fingerprint or network replaces the environment, the old one going first', async () => {
    const { acquire, runnerWith, environment, spec, pool } = await hostEnvironment();
    const old = await supervisorPid(environment);
    const runner = { ...runnerWith(), fingerprint: 'new image' };
    const second = await acquire({
      runner,
      spec: async () => (expect(stateOf(old)).toBe('gone'), spec),
    });
    const third = await acquire({ runner, network: 'proxied' });
    expect(new Set([environment.id, second.environment.id, third.environment.id]).size).toBe(3);
    expect(pool.count()).toBe(1);
  });

  test('an environment is destroyed when idle, and never while somebody holds it', async () => {
    const { acquire, pool } = await hostPool();
    const first = await acquire({ idleTimeoutMs: 1 });
    first.release();
    const second = await acquire({ idleTimeoutMs: 1 });
    first.release();
    await sleep(20);
    const supervisor = await supervisorPid(first.environment);
    expect(stateOf(supervisor)).toBe('running');

    second.release();
    await expect.poll(() => pool.count()).toBe(0);
    expect(stateOf(supervisor)).toBe('gone');
  });

  test('an idle time-out beyond what a timer can hold does not fire at once', async () => {
    const { acquire } = await hostPool();
    const { environment, release } = await acquire({ idleTimeoutMs: Infinity });
    release();
    await sleep(20);
    expect((await runShell(environment, 'echo alive')).stdout).toBe('alive\n');
  });
});

describe('a start that goes wrong', () => {
  async function poolRunning(script: string, startTimeoutMs?: number) {
    const fixture = await hostPool({ startTimeoutMs });
    const supervisor = join(fixture.folder, 'broken.js');
    writeFileSync(supervisor, script.replace('BUNDLE', JSON.stringify(fixture.spec.supervisor)));
    const start = () => fixture.acquire({ spec: async () => ({ ...fixture.spec, supervisor }) });
    return { ...fixture, start, supervisor };
  }

  test("is refused with the supervisor's stderr, and the next start is a fresh one", async () => {
    const { start, acquire, pool } = await poolRunning(
      "console.error('\\u001b[31mlibc is missing'); process.exit(127)",
    );
    await expect(start()).rejects.toMatchObject({
      code: 'environment_start_failed',
      message: expect.stringMatching(/\nlibc is missing$/),
    });
    await expect.poll(() => pool.count()).toBe(0);
    expect((await runShell((await acquire()).environment, 'echo fine')).stdout).toBe('fine\n');
  });

  test('names a Node that is too old', async () => {
    const { start } = await poolRunning(
      "Object.defineProperty(process.versions, 'node', { value: '16.0.0' }); require(BUNDLE)",
    );
    await expect(start()).rejects.toThrow('needs Node 20 or later');
  });

  test('times out when the supervisor hangs, and leaves no process', async () => {
    const { start, supervisor } = await poolRunning(
      "require('fs').writeFileSync(__filename + '.pid', String(process.pid)); console.error('stuck'); new (require('net').Socket)({ fd: 3 }).resume()",
      1000,
    );
    await expect(start()).rejects.toThrow(/not ready after 1 seconds.*stuck/s);
    expect(stateOf(Number(readFileSync(`${supervisor}.pid`, 'utf8')))).toBe('gone');
  });

  test('times out when the launch hangs, and removes what it brings later', async () => {
    const { acquire, runnerWith } = await hostPool({ startTimeoutMs: 50 });
    let isRemoved = false;
    const slow = gated(
      runnerWith((launched) => ({
        destroy: () => launched.destroy().then(() => void (isRemoved = true)),
      })),
    );
    await expect(acquire({ runner: slow.runner })).rejects.toMatchObject({
      code: 'environment_start_failed',
    });
    slow.open();
    await expect.poll(() => isRemoved).toBe(true);
  });

  test("passes on the runner's own refusal", async () => {
    const { acquire } = await hostPool();
    const refusal = new Refusal('engine_down', 'No engine.', { next: 'Start it.' });
    const runner = { fingerprint: 'x', launch: () => Promise.reject(refusal) };
    await expect(acquire({ runner })).rejects.toBe(refusal);
  });
});

describe('cancelling', () => {
  test('destroy cancels a start, and waits until what it launched is gone', async () => {
    const { acquire, runnerWith, pool, launches } = await hostPool();
    const slow = gated(runnerWith());
    const outcome = acquire({ runner: slow.runner }).catch((error) => error);
    await slow.reached;
    const destroying = Promise.all([pool.destroy(TASK), pool.destroy(TASK)]);
    slow.open();
    await destroying;
    expect(launches[0].stream.destroyed).toBe(true);
    expect(pool.count()).toBe(0);
    expect(await outcome).toMatchObject({ code: 'environment_lost' });
  });

  test('one caller giving up leaves the start to the other', async () => {
    const { acquire } = await hostPool();
    const impatient = new AbortController();
    const [abandoned, wanted] = [acquire({ signal: impatient.signal }), acquire()];
    impatient.abort(new Error('stopped'));
    await expect(abandoned).rejects.toThrow('stopped');
    expect((await runShell((await wanted).environment, 'echo fine')).stdout).toBe('fine\n');
  });

  test('the last caller giving up cancels the start', async () => {
    const { acquire, runnerWith, pool, launches } = await hostPool();
    const slow = gated(runnerWith());
    const caller = new AbortController();
    const abandoned = acquire({ runner: slow.runner, signal: caller.signal });
    await slow.reached;
    caller.abort(new Error('stopped'));
    await expect(abandoned).rejects.toThrow('stopped');
    slow.open();
    await expect.poll(() => pool.count()).toBe(0);
    expect(launches[0].stream.destroyed).toBe(true);
  });

  test('a removal that failed is reported, and the next destroy tries again', async () => {
    const { acquire, runnerWith, pool } = await hostPool();
    let attempts = 0;
    const runner = runnerWith((launched) => ({
      destroy: () => (++attempts === 1 ? Promise.reject(new Error('busy')) : launched.destroy()),
    }));
    await acquire({ runner });
    await expect(pool.destroy(TASK)).rejects.toThrow('busy');
    expect(pool.count()).toBe(1);
    await pool.destroy(TASK);
    expect([attempts, pool.count()]).toEqual([2, 0]);
  });
});
