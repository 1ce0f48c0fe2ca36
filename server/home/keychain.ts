import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { oneLine } from '../../shared/plain-text';
import { pickEnvironment } from './pick-environment';

/**
 * The system's store of secrets, through its own program: a native module would need a build for
 * each platform, and could not be ended while it waits for a locked keychain.
 * Each call rejects with an error whose message completes "because …".
 */
export interface Keychain {
  read(account: string): Promise<string>;
  write(account: string, secret: string): Promise<void>;
  remove(account: string): Promise<void>;
}

export interface KeychainSite {
  env: NodeJS.ProcessEnv;
  platform?: NodeJS.Platform;
  /** How long a person gets to unlock it. */
  patienceMs?: number;
}

type Run = (
  args: string[],
  input?: string,
) => Promise<{ code: number | null; stdout: string; stderr: string }>;

const SERVICE = 'lazy';
const PATIENCE_MS = 30_000;
const INHERITED = [
  'PATH',
  'HOME',
  'USER',
  'LOGNAME',
  'TMPDIR',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
];
const LOCKED_OR_GONE = 'it is locked, or no longer has the entry';
/** `security` takes the rest of a longer line for another command. */
const LONGEST_SECURITY_LINE = 4000;
const SECURITY_NOT_FOUND = 44;

/** Null where there is none, or LAZY_KEYCHAIN is `off`. */
export function findKeychain(site: KeychainSite): Keychain | null {
  const { env, platform = process.platform } = site;
  if (env.LAZY_KEYCHAIN?.trim().toLowerCase() === 'off') return null;
  if (platform === 'darwin') return macKeychain(runnerOf('/usr/bin/security', site));
  const hasBus =
    Boolean(env.DBUS_SESSION_BUS_ADDRESS) ||
    (Boolean(env.XDG_RUNTIME_DIR) && existsSync(join(env.XDG_RUNTIME_DIR ?? '', 'bus')));
  if (!hasBus) return null;
  const program = (env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'secret-tool'))
    .find((path) => isAbsolute(path) && existsSync(path));
  return program === undefined ? null : secretService(runnerOf(program, site));
}

function secretService(run: Run): Keychain {
  const entry = (account: string): string[] => ['service', SERVICE, 'account', account];
  return {
    async read(account) {
      const { code, stdout, stderr } = await run(['lookup', ...entry(account)]);
      if (code !== 0) throw failure(stderr);
      return stdout.trim();
    },
    async write(account, secret) {
      const label = `--label=${SERVICE}: ${account}`;
      const { code, stderr } = await run(['store', label, ...entry(account)], secret);
      if (code !== 0) throw failure(stderr);
    },
    async remove(account) {
      if ((await run(['clear', ...entry(account)])).code === 0) return;
      // It fails in the same way for an entry that is locked and for one that is gone.
      const { code, stdout, stderr } = await run(['search', ...entry(account)]);
      if (stdout !== '') throw new Error('it is locked');
      if (code !== 0) throw failure(stderr);
    },
  };
}

function macKeychain(run: Run): Keychain {
  const entry = (account: string): string[] => ['-s', SERVICE, '-a', account];
  return {
    async read(account) {
      const { code, stdout, stderr } = await run([
        'find-generic-password',
        ...entry(account),
        '-w',
      ]);
      if (code !== 0) throw failure(stderr);
      return Buffer.from(stdout.trim(), 'base64').toString();
    },
    async write(account, secret) {
      // The command goes on stdin to stay out of argv, and base64 needs no quoting there.
      const encoded = Buffer.from(secret).toString('base64');
      const line = ['add-generic-password', '-U', ...entry(account), '-w', encoded].join(' ');
      if (line.length > LONGEST_SECURITY_LINE) throw new Error('the secret is too long for it');
      const { code, stderr } = await run(['-i'], `${line}\n`);
      if (code !== 0) throw failure(stderr.replaceAll(encoded, '…'));
    },
    async remove(account) {
      const { code, stderr } = await run(['delete-generic-password', ...entry(account)]);
      if (code !== 0 && code !== SECURITY_NOT_FOUND) throw failure(stderr);
    },
  };
}

function failure(stderr: string): Error {
  const said = oneLine(stderr).trim().slice(0, 300);
  return new Error(said === '' ? LOCKED_OR_GONE : `it answered "${said}"`);
}

function runnerOf(program: string, { env, patienceMs = PATIENCE_MS }: KeychainSite): Run {
  return (args, input = '') =>
    new Promise((resolve, reject) => {
      const child = spawn(program, args, { env: pickEnvironment(env, INHERITED), cwd: '/' });
      const timer = setTimeout(() => {
        child.kill('SIGKILL');
        reject(new Error(`it was not unlocked, or did not answer, in ${patienceMs / 1000} s`));
      }, patienceMs);
      const output = { stdout: '', stderr: '' };
      child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
      child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
      child.stdin.on('error', () => {
        // It stopped reading, and its exit code says why.
      });
      child.stdin.end(input);
      child.once('error', reject).once('close', (code) => {
        clearTimeout(timer);
        resolve({ code, ...output });
      });
    });
}
