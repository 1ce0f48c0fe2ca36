import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'smol-toml';
import { connectToDaemon } from '../../server/client/connect';
import { locateProject } from '../../server/client/project';
import { stopDaemon } from '../../server/client/stop-daemon';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { Store } from '../../server/store/store';
import type { TestEngine } from '../support/test-engine/start';
import { type BenchRun, BUNDLES } from './bench-run';
import { CLOCK_AGENT } from './clock-agent';

const FOLDERS = 20;
const FILES_PER_FOLDER = 25;

export type BenchProject = Awaited<ReturnType<typeof benchProject>>;

/** A repository with a copy of the generated store, in a home of its own. */
export async function benchProject(
  run: BenchRun,
  { engine, config, store }: { engine?: TestEngine; config?: object; store?: string } = {},
) {
  const home = mkdtempSync(join(run.folder, 'home-'));
  const root = join(home, 'project');
  // Built from scratch, so that none of the machine's credentials reaches a daemon.
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LAZY_HOME: join(home, '.lazy'),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    // Without this a daemon would look for the machine's own engine.
    DOCKER_HOST: engine?.host ?? `unix://${home}/no-engine.sock`,
  };
  const exec = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { cwd: root, env })).stdout;

  writeSources(root);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Bench User\nemail = b@example.test\n');
  writeFileSync(
    join(root, 'lazy.toml'),
    stringify({
      agent: { agent_id: 'clock' },
      agents: { clock: CLOCK_AGENT },
      ...(engine && { docker: { image: engine.image } }),
      ...config,
    }),
  );
  await exec('git', 'init', '--initial-branch', 'main');
  await exec('git', 'add', '.');
  await exec('git', 'commit', '--quiet', '--message', 'First commit');

  const project = locateProject(env.LAZY_HOME, root, 'adopt');
  const storeFile = join(project.layout.folder, 'store.db');
  copyFileSync(store ?? run.store(), storeFile);
  run.afterMeasure(() => stopDaemon(project.layout));

  return {
    home,
    env,
    exec,
    socket: project.layout.socket,
    stopDaemon: () => stopDaemon(project.layout),

    /** As after a daemon that was killed: the next one asks the engine for leftovers. */
    noteEngineUse() {
      const store = Store.open(installedSqliteDriver(BUNDLES), storeFile);
      store.facts.set('engine_in_use', 'docker');
      store.close();
    },

    /** Starts the daemon if it is not running, as every client does. */
    async connect() {
      const mayInterrupt = async () => false;
      const connected = await connectToDaemon(project, { bundles: BUNDLES, env, mayInterrupt });
      run.afterMeasure(() => connected.client.close());
      return connected;
    },
  };
}

function writeSources(root: string) {
  for (let folder = 0; folder < FOLDERS; folder++) {
    const path = join(root, 'src', `part-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < FILES_PER_FOLDER; file++) {
      const line = `console.log('This is file ${file} of part ${folder}.');\n`;
      writeFileSync(join(path, `file-${file}.js`), line.repeat(100));
    }
  }
  writeFileSync(join(root, 'package.json'), '{ "name": "sample" }\n');
  const locked = Array.from({ length: 4000 }, (_, n) => [`package-${n}`, { version: `1.0.${n}` }]);
  const lockFile = JSON.stringify({ packages: Object.fromEntries(locked) }, null, 2);
  writeFileSync(join(root, 'package-lock.json'), lockFile);
}
