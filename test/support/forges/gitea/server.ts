import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { writeFiles } from '../../sandbox-folder';
import { isRoot } from '../../test-engine/programs';
import { appIni } from './app-ini';
import { writeHooks } from './hooks';
import { provideGitea } from './program';

export const ADMIN = 'site-admin';
export const BOT = 'review-bot';
export const PASSWORD = 'made-up-password';

/** Ends Gitea, and all that it started, when the test process closes its input or dies. */
const KEEPER = '("$@" </dev/null; kill -9 0) & cat >/dev/null; kill -9 0';

/** The files of a database with just those users. Making one takes three starts of the program. */
let firstDatabase: Record<string, Buffer> | undefined;

/** A new Gitea on loopback, with the users `ADMIN` and `BOT`. */
export async function startGiteaServer({ hasActions }: { hasActions: boolean }) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'lazy-gitea-')));
  const account = accountToRunAs();
  // That account may not be able to reach the cache.
  const program = join(folder, 'gitea');
  linkOrCopy(fs.realpathSync(await provideGitea()), program);

  const ini = join(folder, 'app.ini');
  writeHooks(join(folder, 'hooks'), { program, ini });
  const configure = (port: number) => {
    fs.writeFileSync(ini, appIni({ folder, user: account.username, port, hasActions }));
    for (const path of [folder, ini]) fs.chownSync(path, account.uid, account.gid);
  };
  const options = {
    ...(isRoot() && { uid: account.uid, gid: account.gid }),
    cwd: folder,
    env: {
      PATH: '/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin',
      HOME: folder,
      USER: account.username,
      // Collecting garbage slows its start, and idle threads spin.
      GOGC: '400',
      GOMAXPROCS: '1',
    },
  };
  const run = (words: string) =>
    promisify(execFile)(program, ['--config', ini, ...words.split(' ')], options);
  const addUser = (name: string, flags: string) =>
    run(`admin user create --username ${name} --email ${name}@example.test ${flags}`);

  const database = join(folder, 'database');
  fs.mkdirSync(database);
  const files = () => fs.readdirSync(database);
  writeFiles(database, firstDatabase ?? {});
  for (const name of ['.', ...files()])
    fs.chownSync(join(database, name), account.uid, account.gid);
  if (firstDatabase === undefined) {
    configure(1);
    await run('migrate');
    await addUser(ADMIN, `--admin --password ${PASSWORD} --must-change-password=false`);
    await addUser(BOT, '--user-type bot');
    firstDatabase = Object.fromEntries(
      files().map((name) => [name, fs.readFileSync(join(database, name))]),
    );
  }

  for (;;) {
    // Gitea has to know its port beforehand, since its git hooks call it.
    const port = await unusedPort();
    configure(port);
    const command = ['-c', KEEPER, 'keeper', program, '--config', ini, 'web'];
    const keeper = spawn('sh', command, { ...options, detached: true });
    const ended = once(keeper, 'close');
    let log = '';
    for (const stream of [keeper.stdout, keeper.stderr]) {
      stream.on('data', (chunk) => (log = (log + chunk).slice(-100_000)));
    }
    const url = `http://127.0.0.1:${port}`;
    let hasStarted = false;
    while (!hasStarted && !(await Promise.race([ended, setTimeout(25, false)]))) {
      hasStarted = log.includes('Starting new Web server') && (await isGitea(url));
    }
    if (!hasStarted) {
      if (log.includes('address already in use')) continue;
      throw new Error(`Gitea ended as it started:\n${log.slice(-3000)}`);
    }
    return {
      url,
      async stop() {
        keeper.stdin.destroy();
        await ended;
        await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 });
      },
    };
  }
}

/** Gitea does not run as root. */
function accountToRunAs() {
  if (!isRoot()) return userInfo();
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { username: 'nobody', uid: id('-u'), gid: id('-g') };
}

function linkOrCopy(from: string, to: string) {
  try {
    fs.linkSync(from, to);
  } catch {
    // They are on different file systems.
    fs.copyFileSync(from, to);
  }
}

async function unusedPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function isGitea(url: string) {
  return fetch(`${url}/api/v1/version`).then(
    async (reply) => (await reply.text()).startsWith('{"version"'),
    () => false,
  );
}
