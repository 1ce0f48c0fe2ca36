import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { containerEnvironment } from '../runner/container-pool';
import { runShell, TASK } from '../runner/pool';
import { describeIf } from '../support/requirements';

const MEMORY = { memoryBytes: 200 * 1024 * 1024 };
const HOG = `node -e 'const held = []; for (;;) held.push(Buffer.alloc(1e7, 1))'`;

describeIf('engine', 'the supervisor in a container', () => {
  test('25 MB go to the model and back, and destroy removes the container', async () => {
    const { environment, pool, containers } = await containerEnvironment(
      { network: 'none' },
      { model: async ({ request, response }) => void request.pipe(response) },
    );
    const script = `const sent = require("crypto").randomBytes(25e6);
      fetch("${environment.urls.model}", { method: "POST", body: sent })
        .then((answer) => answer.arrayBuffer())
        .then((back) => console.log(String(sent.equals(Buffer.from(back)))))`;
    expect((await runShell(environment, `node -e '${script}'`)).stdout).toBe('true\n');
    expect((await runShell(environment, 'lazy-agent --help')).stdout).toContain('Usage:');
    await pool.destroy(TASK);
    expect(await containers()).toEqual([]);
  });

  test('running out of memory is told apart from any other SIGKILL', async () => {
    const { environment } = await containerEnvironment(MEMORY);
    const exitOf = async (script: string) => (await runShell(environment, script)).exit;
    expect(await exitOf(`exec ${HOG}`)).toEqual({ kind: 'out_of_memory' });
    expect(await exitOf(`${HOG}; exit $?`)).toEqual({ kind: 'out_of_memory' });
    expect(await exitOf(`${HOG}; true`)).toEqual({ kind: 'exited', code: 0 });
    expect(await exitOf('kill -9 $$')).toEqual({ kind: 'signalled', signal: 'SIGKILL' });
  });

  test.each([
    ['the engine', {}],
    ['the supervisor', { pause: async () => 'unsupported' as const }],
  ])('a pause by %s holds a process that has shed every mark', async (_who, change) => {
    const { environment, worktree } = await containerEnvironment({}, {}, change);
    const writer = 'exec 19<&-; while :; do echo >> log; done';
    await runShell(environment, `echo > log; env -i setsid -f bash -c '${writer}'`);
    const size = () => statSync(join(worktree, 'log')).size;
    await expect.poll(size).toBeGreaterThan(1);

    const frozenAt = await environment.whilePaused(async () => {
      const before = size();
      await sleep(200);
      expect(size()).toBe(before);
      return before;
    });
    await expect.poll(size).toBeGreaterThan(frozenAt);
  });
});
