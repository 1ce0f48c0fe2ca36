import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository';
import type { Settings } from './settings';

/** Where a remote is, without any user or password that its URL holds. */
export interface RemoteAddress {
  /** The scheme, host and port of an HTTP remote. Null for ssh, whose port says nothing about HTTP. */
  origin: string | null;
  hostname: string;
  /** Without slashes around it, or `.git`. */
  path: string;
}

const SSH_TIMEOUT_MS = 5000;

/** Every fetch, push and call to a forge asks, and the answer changes only with the settings. */
const urlsUnder = new WeakMap<Settings, Map<string, string[]>>();

/** Null for a folder, and for whatever else names no host. */
export function parseRemoteUrl(url: string): RemoteAddress | null {
  const scpLike = /^(?:[^/]*@)?(\[[\da-f:]+\]|[^/:@]+):(?!\/\/|:)(.*)$/i.exec(url);
  const full = scpLike === null ? url : `ssh://${scpLike[1]}/${scpLike[2]}`;
  if (!/^(https?|ssh|git|git\+ssh|ssh\+git):\/\//i.test(full) || !URL.canParse(full)) return null;
  const { protocol, origin, hostname, pathname } = new URL(full);
  if (!/^[\w[]/.test(hostname)) return null;
  return {
    origin: protocol.startsWith('http') ? origin : null,
    hostname: hostname.toLowerCase(),
    path: pathname.replace(/^\/+|(\.git)?\/*$/g, ''),
  };
}

/** The URLs that git dials for a remote, after `insteadOf` and `pushInsteadOf`. */
export async function remoteUrls(
  repo: Repository,
  remote: string,
  use: 'fetch' | 'push',
): Promise<string[]> {
  const settings = await repo.settings();
  const known = urlsUnder.get(settings) ?? new Map<string, string[]>();
  urlsUnder.set(settings, known);
  const key = `${use} ${remote}`;
  const urls = known.get(key) ?? (await askForUrls(repo, remote, use));
  // Git also reads remotes from .git/remotes, which the settings know nothing of.
  if (settings.get(`remote.${remote}.url`) !== undefined) known.set(key, urls);
  return [...urls];
}

async function askForUrls(
  repo: Repository,
  remote: string,
  use: 'fetch' | 'push',
): Promise<string[]> {
  const args = ['remote', 'get-url', '--all', ...(use === 'push' ? ['--push'] : []), '--', remote];
  const output = await (await repo.git()).text(args, { expect: [0, 2] });
  return output.split('\n').filter((url) => url !== '');
}

/** The host that the user's ssh config gives for an alias. It dials nothing. */
export function sshHostname(repo: Repository, alias: string): Promise<string> {
  const { env } = repo.baseGit;
  const config = join(env.HOME ?? '/', '.ssh', 'config');
  if (!existsSync(config)) return Promise.resolve(alias);
  const args = ['-G', '-F', config, '-o', 'CanonicalizeHostname=no', '--', alias];
  return new Promise((resolve) => {
    // Without ssh, or with a config that it rejects, the alias is all that is known.
    execFile('ssh', args, { env, timeout: SSH_TIMEOUT_MS }, (_error, stdout) =>
      resolve(/^hostname ([\w.-]+)$/m.exec(stdout)?.[1]?.toLowerCase() ?? alias),
    );
  });
}
