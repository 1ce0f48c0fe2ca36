import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import {
  CLEAN_UP_FLAG,
  SCRATCH_PREFIX,
  SCRATCH_VARIABLE,
  SOCKET_DESCRIPTOR,
  SOCKET_FLAG,
} from '../../shared/link';
import { pickEnvironment, type Variables } from '../home/pick-environment';
import { destroyAfterLastWords } from './last-words';
import { startOnHostTerminal } from './host-terminal';
import type { Launched, LaunchSpec, Runner } from './runner';

/** Enough to find programs, speak the user's language and trust their certificates. */
const INHERITED = [
  'PATH',
  'LANG',
  'LANGUAGE',
  'LC_*',
  'TZ',
  'USER',
  'LOGNAME',
  'SHELL',
  'TMPDIR',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'NODE_EXTRA_CA_CERTS',
];
const NOT_SANDBOXED =
  'The agent is not sandboxed: with runner.type = "host" it can read, change and reach ' +
  'whatever you can.';
const EXIT_TIMEOUT_MS = 10_000;
const DIAGNOSTICS_LENGTH = 4096;

/** Runs the supervisor as a child of the daemon, with no isolation at all. */
export function hostRunner({ env }: { env: NodeJS.ProcessEnv }): Runner {
  const inherited = pickEnvironment(env, INHERITED);
  return {
    prepare(progress) {
      progress({ kind: 'notice', message: NOT_SANDBOXED });
      return Promise.resolve({ fingerprint: 'host', launch: (spec) => launch(spec, inherited) });
    },
    // A supervisor ends everything by itself when its daemon dies.
    removeLeftovers: () => Promise.resolve(),
  };
}

async function launch(spec: LaunchSpec, inherited: Variables): Promise<Launched> {
  const scratch = join(tmpdir(), SCRATCH_PREFIX + randomBytes(8).toString('hex'));
  const env = { ...inherited, ELECTRON_RUN_AS_NODE: '1', [SCRATCH_VARIABLE]: scratch };
  // Detached, so that it outlives a signal to the daemon's process group and can clean up.
  const child = spawn(process.execPath, [spec.supervisor, SOCKET_FLAG], {
    ...{ cwd: '/', env, detached: true },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  const closed = new Promise((resolve) => child.once('close', resolve));
  await once(child, 'spawn');

  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-DIAGNOSTICS_LENGTH);
  });
  const stream = child.stdio[SOCKET_DESCRIPTOR] as Duplex;
  stream.on('error', () => {
    // The link has its own listener, but is made later.
  });
  child.once('exit', () => destroyAfterLastWords(stream));

  async function destroy(): Promise<void> {
    stream.destroy();
    child.kill('SIGCONT');
    const timer = setTimeout(() => child.kill('SIGKILL'), EXIT_TIMEOUT_MS);
    await closed;
    clearTimeout(timer);
    // A supervisor that was killed has left its processes and its folder behind.
    if (child.signalCode !== null) {
      const args = [spec.supervisor, CLEAN_UP_FLAG, scratch];
      await promisify(execFile)(process.execPath, args, { env, timeout: EXIT_TIMEOUT_MS * 2 });
    }
  }

  return {
    stream,
    isolation: 'none',
    paths: { worktree: spec.worktree, home: spec.home, cache: spec.cache },
    isRoot: process.getuid?.() === 0,
    variables: {},
    diagnostics: () => stderr,
    startOnTerminal: (command) => startOnHostTerminal(command, inherited),
    pause: () => Promise.resolve('unsupported'),
    unpause: () => Promise.resolve(),
    ranOutOfMemory: () => Promise.resolve(false),
    destroy,
  };
}
