import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { engine } from '../support/engine';
import { BUNDLES, project } from '../support/project';
import { describeIf } from '../support/requirements';
import { callTool, say, scriptedModel } from '../support/scripted-model';

const USER = { uid: 4321, gid: 4321 };

/** Gives a project, a copy of lazy and a way to the engine to a user who is not root. */
async function handOver(p) {
  const { folder } = p.box;
  // The checkout, Node and the engine's socket may all be in folders that only root can enter.
  await p.lazy('daemon', 'start');
  await p.lazy('daemon', 'stop');
  cpSync(BUNDLES, join(folder, 'dist'), { recursive: true });
  copyFileSync(process.execPath, join(folder, 'node'));
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    const path = engine().host.replace('unix://', '');
    const upstream = createConnection({ path, allowHalfOpen: true });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(relay.listen(join(folder, 'engine.sock')), 'listening');
  execFileSync('chown', ['-R', `${USER.uid}:${USER.gid}`, folder]);

  const env = { ...p.env, DOCKER_HOST: `unix://${folder}/engine.sock` };
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { ...USER, cwd: p.root, env })).stdout.trim();
  const lazy = async (...args: string[]) =>
    JSON.parse(await run(join(folder, 'node'), join(folder, 'dist/cli.js'), ...args, '--json'));
  onTestFinished(async () => {
    await lazy('daemon', 'stop');
    relay.close();
    execFileSync('chown', ['-R', '0:0', folder]);
  });
  return { run, lazy };
}

describeIf('root', 'handed to a user who is not root', () => {
  describeIf('claude', 'the real Claude Code in a container', () => {
    test("makes files that are the user's, and leaves git's metadata intact", async () => {
      const model = await scriptedModel([
        callTool('Bash', {
          command: 'mkdir deep; id -u > deep/uid; git add .; git status -s > ~/status',
        }),
        callTool('mcp__lazy__lazy_commit', { message: 'Record the uid' }),
        say('Done.'),
      ]);
      const p = project({
        runner: 'docker',
        config: {
          agent: { agent_id: 'claude-code' },
          agents: { 'claude-code': { endpoint: model.url, credential: 'none' } },
          runner: { network: 'none' },
        },
      });
      const { run, lazy } = await handOver(p);

      await lazy('start', '--code', 't', '--goal', 'Record the uid');
      expect(await lazy('wait', 't')).toMatchObject({ status: 'blocked', problem: null });
      expect(await run('find', p.box.folder, '!', '-uid', String(USER.uid))).toBe('');
      expect(await run('find', p.env.LAZY_HOME, '-name', 'status', '-exec', 'cat', '{}', '+')).toBe(
        'A  deep/uid',
      );

      expect(await lazy('accept', 't')).toMatchObject({ status: 'complete', pending: [] });
      expect(await run('git', 'show', 'main:deep/uid')).toBe(String(USER.uid));
      expect(await run('git', 'fsck', '--no-dangling')).toBe('');
      expect(await run('git', 'status', '--porcelain')).toBe('');
    });
  });
});
