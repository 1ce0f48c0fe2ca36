import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { TaskId } from '../../shared/ids';
import {
  detach,
  hostEnvironment,
  hostPool,
  runShell,
  startShell,
  stateOf,
  supervisorPid,
  TASK,
} from './pool';

test('nothing writes during the work, not even a process that keeps forking', async () => {
  const { environment, spec, acquire } = await hostEnvironment();
  const other = await acquire({ task: 'other' as TaskId });
  const script = `echo > log; echo $$ $(${detach()}); while :; do sh -c 'echo >> log'; done`;
  const { pids } = await startShell(environment, script);
  const size = () => statSync(join(spec.worktree, 'log')).size;

  for (let round = 0; round < 10; round++) {
    const frozenAt = await environment.whilePaused(async () => {
      const before = size();
      expect((await runShell(other.environment, 'echo free')).stdout).toBe('free\n');
      expect(stateOf(pids[1])).toBe('stopped');
      expect(size()).toBe(before);
      return before;
    });
    await expect.poll(size).toBeGreaterThan(frozenAt);
  }
});

test('a process is stopped although an earlier pause found none', async () => {
  const { environment } = await hostEnvironment();
  await environment.whilePaused(async () => undefined);
  const { pids } = await startShell(environment, 'echo $$; exec sleep 600');
  expect(await environment.whilePaused(async () => stateOf(pids[0]))).toBe('stopped');
});

test('processes resume after work that fails, except those that were stopped before', async () => {
  const { environment } = await hostEnvironment();
  const { pids } = await startShell(environment, 'sleep 600 & kill -STOP $!; echo $$ $!; wait');
  await expect.poll(() => stateOf(pids[1])).toBe('stopped');
  await expect(environment.whilePaused(() => Promise.reject(new Error('no')))).rejects.toThrow(
    'no',
  );
  expect(pids.map(stateOf)).toEqual(['running', 'stopped']);
});

test("calls take turns, each inside the runner's own pause", async () => {
  const { acquire, runnerWith, pool } = await hostPool();
  const events: string[] = [];
  const runner = runnerWith(() => ({
    pause: async () => (events.push('pause'), 'paused'),
    unpause: async () => void events.push('unpause'),
  }));
  await acquire({ runner });
  await Promise.all(
    ['a', 'b'].map((name) => pool.whilePaused(TASK, async () => events.push(name))),
  );
  expect(events).toEqual(['pause', 'a', 'unpause', 'pause', 'b', 'unpause']);
});

test('without an environment the work just runs, and one started meanwhile waits for it', async () => {
  const { acquire, pool, spec } = await hostPool();
  const other = await acquire({ task: 'other' as TaskId });
  const { touching } = await pool.whilePaused(TASK, async () => {
    const touching = runShell((await acquire()).environment, 'touch early');
    await runShell(other.environment, 'true');
    expect(existsSync(join(spec.worktree, 'early'))).toBe(false);
    return { touching };
  });
  await touching;
  expect(existsSync(join(spec.worktree, 'early'))).toBe(true);
});

test('when a live environment cannot be paused, the work does not run', async () => {
  const { acquire, runnerWith } = await hostPool();
  const runner = runnerWith(() => ({ pause: () => Promise.reject(new Error('engine says no')) }));
  const { environment } = await acquire({ runner });
  const work = vi.fn(async () => {});
  await expect(environment.whilePaused(work)).rejects.toMatchObject({
    code: 'pause_failed',
    message: expect.stringContaining('engine says no'),
  });
  expect(work).not.toHaveBeenCalled();
  expect((await runShell(environment, 'echo alive')).stdout).toBe('alive\n');
});

test('when the supervisor has just died, the work runs once its processes are gone', async () => {
  const { environment } = await hostEnvironment();
  const { pids } = await startShell(environment, 'echo $$; sleep 600');
  process.kill(await supervisorPid(environment), 'SIGKILL');
  expect(await environment.whilePaused(async () => stateOf(pids[0]))).toBe('gone');
});

test('an environment that cannot be resumed is ended, and the result of the work stands', async () => {
  const { acquire, runnerWith } = await hostPool();
  const runner = runnerWith(() => ({
    pause: async () => 'paused',
    unpause: () => Promise.reject(new Error('stuck')),
  }));
  const { environment } = await acquire({ runner });
  const { process } = await startShell(environment, 'echo $$; sleep 600');
  expect(await environment.whilePaused(async () => 'done')).toBe('done');
  expect(await process.exited).toMatchObject({ detail: expect.stringContaining('stuck') });
});

test('a process can be killed, and its environment destroyed, during a pause', async () => {
  const { environment, pool } = await hostEnvironment();
  const first = await startShell(environment, 'echo $$; sleep 600');
  const second = await startShell(environment, 'echo $$; sleep 600');
  const states = () => [first, second].map(({ pids }) => stateOf(pids[0]));
  await environment.whilePaused(async () => {
    await first.process.kill();
    expect(states()).toEqual(['gone', 'stopped']);
    await pool.destroy(TASK);
    expect(states()).toEqual(['gone', 'gone']);
  });
});
