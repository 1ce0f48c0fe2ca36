import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { SILENT_TICKS_ALLOWED } from '../../shared/link';
import {
  detach,
  hostEnvironment,
  hostPool,
  outcomeOf,
  runShell,
  startShell,
  stateOf,
  supervisorPid,
  TASK,
} from './pool';

const BUSY = `echo $PPID $$ $(${detach()}); sleep 600`;
const ALL_GONE = ['gone', 'gone', 'gone'];

test('when the link closes, the supervisor ends everything by itself', async () => {
  const { acquire, runnerWith, launches } = await hostPool();
  const { environment } = await acquire({
    runner: runnerWith(() => ({ destroy: async () => {} })),
  });
  const { process, pids } = await startShell(environment, BUSY);
  launches[0].stream.destroy();

  expect(await process.exited).toMatchObject({ kind: 'environment_lost' });
  await expect.poll(() => pids.map(stateOf)).toEqual(ALL_GONE);
  expect(existsSync(environment.paths.scratch)).toBe(false);
});

test('after kill -9 of the daemon nothing is left, even in the middle of a pause', async () => {
  const { spec, folder, env } = await hostPool();
  const contents = `
    import { Environments } from './environments';
    import { hostRunner } from './host-runner';
    const { signal } = new AbortController();
    const runner = await hostRunner({ env: process.env }).prepare(() => {}, signal);
    const spec = async () => (${JSON.stringify(spec)});
    const { environment } = await new Environments({ log: console }).acquire({ task: 't', runner, network: 'none', spec, signal });
    const { stdout } = await environment.spawn({ command: ['sh', '-c', ${JSON.stringify(BUSY)}] });
    stdout.once('data', (line) => environment.whilePaused(() => new Promise(() => process.stdout.write(line))));`;
  const outfile = join(folder, 'daemon.mjs');
  buildSync({
    stdin: { contents, resolveDir: join(import.meta.dirname, '../../server/runner') },
    banner: {
      js: "import { createRequire } from 'module'; const require = createRequire(import.meta.url);",
    },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  });
  const daemon = spawn(process.execPath, [outfile], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void daemon.kill('SIGKILL'));
  const pids = String((await once(daemon.stdout, 'data'))[0])
    .split(' ')
    .map(Number);
  expect(pids.map(stateOf)).toEqual(['running', 'stopped', 'stopped']);

  process.kill(-daemon.pid!, 'SIGKILL');
  await expect.poll(() => pids.map(stateOf)).toEqual(ALL_GONE);
});

test('when the supervisor is killed, its streams end and the runner clears up after it', async () => {
  const { environment, pool, acquire } = await hostEnvironment();
  const { pids } = await startShell(environment, BUSY);
  const quiet = await environment.spawn({ command: ['sleep', '600'] });
  process.kill(pids[0], 'SIGKILL');

  expect((await outcomeOf(quiet)).exit).toMatchObject({ kind: 'environment_lost' });
  await quiet.kill();
  expect(pids.map(stateOf)).toEqual(ALL_GONE);
  expect(existsSync(environment.paths.scratch)).toBe(false);
  await expect.poll(() => pool.count()).toBe(0);
  await expect(environment.spawn({ command: ['true'] })).rejects.toMatchObject({
    code: 'environment_lost',
  });
  expect((await runShell((await acquire()).environment, 'echo new')).stdout).toBe('new\n');
});

test('output ends when the link is lost while nobody was reading it', async () => {
  const { environment, pool } = await hostEnvironment();
  const flood = await environment.spawn({ command: ['yes'] });
  await expect.poll(() => flood.stdout.readableLength).toBeGreaterThan(0);
  await pool.destroy(TASK);
  expect((await outcomeOf(flood)).exit).toEqual({
    kind: 'environment_lost',
    detail: 'lazy stopped it',
  });
});

test('a lost link is put down to memory when the runner says so, unless lazy closed it', async () => {
  const { acquire, runnerWith, pool } = await hostPool();
  const runner = runnerWith(() => ({ ranOutOfMemory: async () => true }));
  const stopped = await startShell((await acquire({ runner })).environment, BUSY);
  await pool.destroy(TASK);
  expect(await stopped.process.exited).toMatchObject({ kind: 'environment_lost' });

  const starved = await startShell((await acquire({ runner })).environment, BUSY);
  process.kill(starved.pids[0], 'SIGKILL');
  expect(await starved.process.exited).toEqual({ kind: 'out_of_memory' });
});

test('when the heartbeat stops on an open link, the supervisor ends everything', async () => {
  const { acquire, runnerWith, launches } = await hostPool({ heartbeatMs: 100 });
  let isSilent = false;
  const runner = runnerWith(({ stream: real }) => {
    const stream = new Duplex({
      read() {},
      write: (chunk, _encoding, done) => (isSilent ? done() : void real.write(chunk, () => done())),
    });
    real.on('data', (chunk) => isSilent || stream.push(chunk));
    return { stream };
  });
  const { pids } = await startShell((await acquire({ runner })).environment, BUSY);
  isSilent = true;
  await expect.poll(() => pids.map(stateOf)).toEqual(ALL_GONE);
  await expect.poll(() => launches[0].diagnostics()).toContain('heartbeat stopped');
});

test('a pause far longer than the heartbeat allows does not trip it', async () => {
  const heartbeatMs = 100;
  const { acquire, runnerWith } = await hostPool({ heartbeatMs });
  let supervisor = 0;
  const runner = runnerWith(() => ({
    pause: async () => (process.kill(supervisor, 'SIGSTOP'), 'paused'),
    unpause: async () => void process.kill(supervisor, 'SIGCONT'),
  }));
  const { environment } = await acquire({ runner });
  supervisor = await supervisorPid(environment);
  const { process: waiting } = await startShell(environment, 'echo $$; sleep 600');

  let killing = Promise.resolve();
  await environment.whilePaused(() => {
    killing = waiting.kill();
    return sleep(heartbeatMs * SILENT_TICKS_ALLOWED * 2);
  });
  await killing;
  expect(await waiting.exited).toEqual({ kind: 'signalled', signal: 'SIGTERM' });
  expect((await runShell(environment, 'echo alive')).stdout).toBe('alive\n');
});

test('kill still ends a process whose supervisor has stopped answering', async () => {
  const { environment } = await hostEnvironment({ heartbeatMs: 100 });
  const { process: stuck, pids } = await startShell(environment, BUSY);
  process.kill(pids[0], 'SIGSTOP');
  await stuck.kill();
  expect(pids.map(stateOf)).toEqual(ALL_GONE);
  expect(await stuck.exited).toEqual({
    kind: 'environment_lost',
    detail: expect.stringContaining('stopped answering'),
  });
});
