import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listFromPs, ProcessTable } from '../../server/supervisor/process-table';
import {
  detach,
  hostEnvironment,
  hostPool,
  outcomeOf,
  runShell,
  startShell,
  stateOf,
  TASK,
} from '../runner/pool';

const isLinux = process.platform === 'linux';

function bystander(env: Record<string, string> = {}) {
  const child = spawn('/bin/sleep', ['600'], { env, stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  return child.pid!;
}

const variablesIn = (stdout: string): Record<string, string> =>
  Object.fromEntries(stdout.split('\n').map((line) => line.split(/=(.*)/s, 2)));

describe('running a process', () => {
  test('it runs in the worktree with its input, and its output and exit code come back', async () => {
    const { environment, spec } = await hostEnvironment();
    const process = await environment.spawn({
      command: ['sh', '-c', 'pwd; cat; echo "$GREETING" >&2; exit 3'],
      env: { GREETING: 'größe' },
      stdin: '修复\n',
    });
    expect(await outcomeOf(process)).toEqual({
      stdout: `${spec.worktree}\n修复\n`,
      stderr: 'größe\n',
      exit: { kind: 'exited', code: 3 },
    });
  });

  test('a script can open /dev/stdin, /dev/stdout and /dev/stderr', async () => {
    const { environment } = await hostEnvironment();
    const command = ['sh', '-c', 'cat /dev/stdin > /dev/stdout; echo err > /dev/stderr'];
    const outcome = await outcomeOf(await environment.spawn({ command, stdin: 'in' }));
    expect(outcome).toMatchObject({ stdout: 'in', stderr: 'err\n' });
  });

  test('output comes back where there is no mkfifo', async () => {
    const { environment } = await hostEnvironment({ hostEnv: { PATH: '/nonexistent' } });
    const process = await environment.spawn({
      command: ['/bin/sh', '-c', 'echo out; echo err >&2'],
    });
    expect(await outcomeOf(process)).toMatchObject({ stdout: 'out\n', stderr: 'err\n' });
  });

  test('a large input arrives whole, and may be left unread', async () => {
    const { environment } = await hostEnvironment();
    const stdin = 'é'.repeat(12_000_000);
    const [counted, ignored] = await Promise.all(
      [['wc', '-c'], ['true']].map(async (command) =>
        outcomeOf(await environment.spawn({ command, stdin })),
      ),
    );
    expect(Number(counted.stdout)).toBe(24_000_000);
    expect(ignored.exit).toEqual({ kind: 'exited', code: 0 });
  });

  test('files are written first, privately, with their folders', async () => {
    const { environment } = await hostEnvironment();
    const path = join(environment.paths.scratch, 'turn/1/prompt.md');
    const process = await environment.spawn({ command: ['cat', path], files: { [path]: 'Hi' } });
    expect((await outcomeOf(process)).stdout).toBe('Hi');
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test('many processes at once each keep their own output', async () => {
    const { environment } = await hostEnvironment();
    const numbers = Array.from({ length: 40 }, (_, index) => `${index}\n`);
    const outcomes = await Promise.all(numbers.map((n) => runShell(environment, `echo ${n}`)));
    expect(outcomes.map(({ stdout }) => stdout)).toEqual(numbers);
  });

  test('a signal is reported as one, and on the host never as lack of memory', async () => {
    const { environment } = await hostEnvironment();
    const { exit } = await runShell(environment, 'kill -9 $$');
    expect(exit).toEqual({ kind: 'signalled', signal: 'SIGKILL' });
  });

  test('what cannot start is refused by its cause, and the environment carries on', async () => {
    const { environment, spec } = await hostEnvironment();
    await expect(environment.spawn({ command: ['no-such-program'] })).rejects.toMatchObject({
      code: 'program_not_found',
      message: expect.stringContaining('no-such-program'),
    });
    await expect(environment.spawn({ command: ['echo', 'a\0b'] })).rejects.toMatchObject({
      code: 'process_not_started',
    });
    expect((await runShell(environment, 'echo fine')).stdout).toBe('fine\n');

    rmSync(spec.worktree, { recursive: true });
    await expect(environment.spawn({ command: ['true'] })).rejects.toMatchObject({
      code: 'process_not_started',
      message: expect.stringContaining('is missing'),
    });
  });
});

describe('variables', () => {
  test("a process gets its own home and caches, and none of the daemon's secrets", async () => {
    const hostEnv = { ANTHROPIC_API_KEY: 'made-up', SSH_AUTH_SOCK: '/made-up', LC_ALL: 'C' };
    const { environment, spec } = await hostEnvironment({ hostEnv });
    const { stdout } = await runShell(environment, 'env');
    expect(stdout).not.toMatch(/made-up|ELECTRON_RUN_AS_NODE|LAZY_HOME|PROXY/i);
    expect(variablesIn(stdout)).toMatchObject({
      HOME: spec.home,
      LC_ALL: 'C',
      npm_config_cache: join(spec.cache, 'npm'),
      UV_CACHE_DIR: join(spec.cache, 'uv'),
    });
    expect(readFileSync(join(spec.home, '.config/pnpm/rc'), 'utf8')).toContain(spec.cache);
  });

  test("a proxied process is led to the proxy, and gets the runner's variables", async () => {
    const { acquire, runnerWith } = await hostPool();
    const runner = runnerWith(() => ({ variables: { FROM_RUNNER: 'yes' } }));
    const { environment } = await acquire({ network: 'proxied', runner });
    const variables = variablesIn((await runShell(environment, 'env')).stdout);
    const url = expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(variables).toMatchObject({
      FROM_RUNNER: 'yes',
      HTTP_PROXY: url,
      http_proxy: url,
      HTTPS_PROXY: url,
      https_proxy: url,
      NO_PROXY: expect.stringContaining('127.0.0.1'),
      no_proxy: expect.stringContaining('localhost'),
      NODE_USE_ENV_PROXY: '1',
    });
  });

  test('lazy-agent stays first on a PATH that the request replaces', async () => {
    const { environment } = await hostEnvironment();
    const { stdout } = await runShell(environment, 'command -v lazy-agent', { PATH: '/bin' });
    expect(stdout).toBe(`${environment.paths.scratch}/bin/lazy-agent\n`);
  });
});

describe('floods of output', () => {
  test('a process waits for a slow reader, holds up nobody else, and loses nothing', async () => {
    const { environment, spec } = await hostEnvironment();
    const script = 'head -c 60000000 /dev/zero; touch finished';
    const flood = await environment.spawn({ command: ['sh', '-c', script] });
    await expect.poll(() => flood.stdout.readableLength).toBeGreaterThan(0);
    expect((await runShell(environment, 'head -c 60000000 /dev/zero | wc -c')).stdout).toMatch(
      /60000000/,
    );
    expect(existsSync(join(spec.worktree, 'finished'))).toBe(false);

    let bytes = 0;
    for await (const chunk of flood.stdout) bytes += chunk.length;
    expect(bytes).toBe(60_000_000);
  });

  test('output that was unread when the process ended is still delivered', async () => {
    const { environment } = await hostEnvironment();
    const process = await environment.spawn({ command: ['head', '-c', '150000', '/dev/zero'] });
    await process.exited;
    expect((await outcomeOf(process)).stdout).toHaveLength(150_000);
  });

  test('a process that prints without end can be killed while nobody reads', async () => {
    const { environment } = await hostEnvironment();
    const flood = await environment.spawn({ command: ['yes'] });
    await expect.poll(() => flood.stdout.readableLength).toBeGreaterThan(0);
    await flood.kill();
    expect((await outcomeOf(flood)).exit).toEqual({ kind: 'signalled', signal: 'SIGTERM' });
  });

  test('a reader that gives up does not block the process', async () => {
    const { environment } = await hostEnvironment();
    const flood = await environment.spawn({ command: ['head', '-c', '20000000', '/dev/zero'] });
    flood.stdout.destroy();
    expect(await flood.exited).toEqual({ kind: 'exited', code: 0 });
  });
});

describe('descendants', () => {
  test('the rest of the process group ends with the process', async () => {
    const { environment } = await hostEnvironment();
    const { stdout } = await runShell(environment, `trap '' TERM; sleep 600 & echo $!`);
    expect(stateOf(Number(stdout))).toBe('gone');
  });

  test('a detached server outlives its parent and may go on printing, until kill', async () => {
    const { environment, spec } = await hostEnvironment();
    const server = 'while echo log; do echo >> alive; done';
    const script = `const child = require('child_process').spawn('sh', ['-c', '${server}'],
      { detached: true, stdio: 'inherit' }); child.unref(); console.error(String(child.pid))`;
    const process = await environment.spawn({ command: ['node', '-e', script] });
    const { stderr, exit } = await outcomeOf(process);
    expect(exit).toEqual({ kind: 'exited', code: 0 });

    const size = () => statSync(join(spec.worktree, 'alive'), { throwIfNoEntry: false })?.size ?? 0;
    await expect.poll(size).toBeGreaterThan(size() + 20_000);
    await process.kill();
    expect(stateOf(Number(stderr))).toBe('gone');
  });

  test("kill ends a process's descendants, even stubborn ones, and no other's", async () => {
    const { environment } = await hostEnvironment();
    const script = `trap '' TERM; sleep 600 & echo $$ $! $(${detach()}); wait`;
    const victim = await startShell(environment, script);
    const sibling = await startShell(environment, `echo $$ $(${detach()}); sleep 600`);
    await victim.process.kill();
    expect(victim.pids.map(stateOf)).toEqual(['gone', 'gone', 'gone']);
    expect(sibling.pids.map(stateOf)).toEqual(['running', 'running']);
    expect(await victim.process.exited).toEqual({ kind: 'signalled', signal: 'SIGKILL' });
  });

  test.runIf(isLinux)('a double fork with an emptied environment is still found', async () => {
    const { environment } = await hostEnvironment();
    const script = `(env -i setsid sh -c 'echo $$; exec sleep 600' &); sleep 600`;
    const { process, pids } = await startShell(environment, script);
    await process.kill();
    expect(pids.map(stateOf)).toEqual(['gone']);
  });

  test('destroying an environment ends its detached processes and nothing else', async () => {
    const { environment, pool } = await hostEnvironment();
    const other = await hostEnvironment();
    const ours = Number((await runShell(environment, detach())).stdout);
    const theirs = Number((await runShell(other.environment, detach())).stdout);
    const stranger = bystander();
    expect(stateOf(ours)).toBe('running');

    await pool.destroy(TASK);
    expect([ours, theirs, stranger].map(stateOf)).toEqual(['gone', 'running', 'running']);
    expect(existsSync(environment.paths.scratch)).toBe(false);
  });

  test('each listing shows what has started since the last, and not what has ended', async () => {
    const elder = bystander();
    const table = new ProcessTable(elder);
    const pids = () => table.list().map(({ pid }) => pid);
    expect(pids()).toContain(elder);
    const younger = bystander();
    expect(pids()).toEqual(expect.arrayContaining([elder, younger]));
    process.kill(younger, 'SIGKILL');
    await expect.poll(pids).not.toContain(younger);
  });

  test('the process list used without /proc shows parents and marks', () => {
    const marked = bystander({ LAZY_PROCESS: 'some.process.1.' });
    const row = listFromPs().find(({ pid }) => pid === marked);
    expect(row?.parent).toBe(process.pid);
    expect(row?.hasMark('some.process.')).toBe(true);
    expect(row?.hasMark('other.process.')).toBe(false);
  });
});
