import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect } from 'vitest';
import { connectToDaemon } from '../../../server/client/connect';
import { locateProject } from '../../../server/client/project';
import { forgeNetwork } from '../../../server/forge/drivers/network';
import { driverFor } from '../../../server/forge/drivers/registry';
import type { ForgeKind } from '../../../shared/forge';
import type { MethodName, Result } from '../../../shared/protocol/methods';
import { refusalOf } from '../../git/project';
import { forgeProjectIn } from '../../support/forges/forge-project';
import { startForge } from '../../support/forges/start';
import { BUNDLES } from '../../support/project';
import { stopDaemons } from '../../support/project-driver';
import { sandboxIn, writeFiles } from '../../support/sandbox-folder';
import { startRelay } from './relay';

/**
 * Each turn adds a file, and a "twofold" one adds a second in a commit of its own. Told to "linger",
 * it also leaves one uncommitted and never ends.
 */
const AGENT = `add() { echo "$LAZY_TASK $1" > "$LAZY_TASK-$1"; commit "Add $LAZY_TASK-$1"; }
add $turn
case "$prompt" in *twofold*) add 2;; esac
case "$prompt" in *linger*) echo draft > draft; touch "$HOME/lingering"; await_file never;; esac`;

export type Site = Awaited<ReturnType<typeof openSite>>;

/** One project for a suite, which reaches its forge through a relay. */
export function suiteSite(kind: ForgeKind) {
  const site = {} as Site;
  beforeAll(async () => void Object.assign(site, await openSite(kind)), 300_000);
  afterAll(() => site.close?.());
  return site;
}

async function openSite(kind: ForgeKind) {
  const box = sandboxIn(realpathSync(mkdtempSync(join(tmpdir(), 'lazy-test-'))));
  const forge = await startForge(kind);
  const direct = await forge.newRepository();
  const relay = await startRelay(direct.apiUrl);
  const relayed = Object.assign(Object.create(direct) as typeof direct, {
    apiUrl: relay.via(direct.apiUrl),
    cloneUrl: relay.via(direct.cloneUrl),
  });
  const p = await forgeProjectIn(
    box,
    { ...forge, newRepository: async () => relayed },
    { agent: AGENT },
  );

  const connect = async () => {
    const project = locateProject(p.env.LAZY_HOME, p.root, 'adopt');
    const options = { bundles: BUNDLES, env: p.env, mayInterrupt: async () => false };
    return (await connectToDaemon(project, options)).client;
  };
  let client = await connect();
  const send = <Name extends string>(
    method: Name,
    params: object,
  ): Promise<Result<`lazy/${Name}` & MethodName>> =>
    client.call(`lazy/${method}` as never, params as never);
  const call = <Name extends string>(method: Name, task: string, more = {}) =>
    send(method, { task, ...more });
  const show = (code: string) => call('tasks/get', code);

  // The forge and the relay are served by this process, which a synchronous git would block.
  const gitIn =
    (cwd: string) =>
    async (...args: string[]) =>
      (await promisify(execFile)('git', args, { cwd, env: p.env })).stdout.trim();
  const clone = join(box.folder, 'colleague');
  await gitIn(box.folder)('clone', '--quiet', direct.colleagueUrl, clone);
  const theirs = gitIn(clone);

  async function rested(code: string) {
    await send('tasks/wait', { tasks: [code] });
    return show(code);
  }

  async function worked(code: string, parent?: string, prompt?: string) {
    await send('tasks/create', { code, goal: `Do ${code}`, parent, prompt });
    await call('turns/start', code);
    return rested(code);
  }

  async function submit(code: string, more = {}) {
    await call('forge/submit', code, { yes: true, ...more });
    return call('forge/refresh', code);
  }

  return {
    ...p,
    origin: direct,
    ...{ relay, send, call, show, rested, worked, submit },
    refused: (method: string, task: string, more = {}) => refusalOf(call(method, task, more)),
    changed: async (code: string) =>
      (await call('diff/files', code)).items.map(({ path }: { path: string }) => path),
    inbox: async () => JSON.stringify(await send('messages/list', {})),
    files: (revision: string) => p.git('ls-tree', '--name-only', revision).split('\n'),

    async submitted(code: string, parent?: string) {
      await worked(code, parent);
      return submit(code);
    },

    async again(code: string) {
      await call('turns/unblock', code, { message: 'More.' });
      return rested(code);
    },

    /** What a git command says in a colleague's clone that has just been fetched. */
    async onForge(...args: string[]) {
      await theirs('fetch', '--quiet');
      return theirs(...args);
    },

    /** The commits of the forge's main that carry a task's trailer. */
    async mergesOf({ id }: { id: string }) {
      const found = await this.onForge('rev-list', `--grep=^Lazy-Task: ${id}$`, 'origin/main');
      return found.split('\n').filter(Boolean);
    },

    async colleaguePushes(branch: string, files: Record<string, string>, from = branch) {
      await this.onForge('checkout', '--quiet', '--detach', `origin/${from}`);
      writeFiles(clone, files);
      await theirs('add', '.');
      await theirs('-c', 'user.name=C', '-c', 'user.email=c@example.com', 'commit', '-m', 'Theirs');
      await theirs('push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
    },

    async retargetOnForge(number: number, base: string) {
      const network = forgeNetwork({ env: {} });
      const { apiUrl, path: repository, token } = direct;
      const site = { apiUrl, repository, token, network };
      await (await driverFor(kind, site)).updateRequest(number, { base });
    },

    async killAndRestart() {
      await p.killDaemon();
      client.close();
      client = await connect();
    },

    async followedThrough(code: string) {
      // Each look runs git.
      await expect.poll(async () => (await show(code)).status, { interval: 250 }).toBe('complete');
      await expect.poll(async () => (await call('followThrough/list', code)).steps).toEqual([]);
      return show(code);
    },

    async close() {
      client.close();
      await stopDaemons(box.env.LAZY_HOME);
      relay.stop();
      await forge.stop();
      rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
