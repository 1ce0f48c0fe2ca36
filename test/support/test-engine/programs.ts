import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { pickEnvironment } from '../../../server/home/pick-environment';

/** Root's PATH does not always have the folders that hold dockerd and ip. */
export const SEARCH_PATH = [process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter);

const INSTALLER_VARIABLES = [
  'HOME',
  'npm_config_*',
  'NPM_CONFIG_*',
  ...['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]),
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
];

export const isRoot = () => process.getuid?.() === 0;
export const isRootOnDebian = () => isRoot() && existsSync('/etc/debian_version');

export function findProgram(name: string) {
  return SEARCH_PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Runs a package installer, which sees nothing of the machine's but how to reach its registry. */
export async function runInstaller(program: string, args: string[], cwd = '/') {
  await promisify(execFile)(program, args, {
    cwd,
    env: {
      ...pickEnvironment(process.env, INSTALLER_VARIABLES),
      PATH: SEARCH_PATH,
      DEBIAN_FRONTEND: 'noninteractive',
    },
    maxBuffer: 64 * 1024 * 1024,
  });
}

/** Set-up can take minutes on a new machine, so it says what it is doing. */
export function announce(step: string) {
  console.error(`[test set-up] ${step}`);
}
