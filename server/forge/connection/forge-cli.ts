import { execFile } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import type { ForgeKind } from '../../../shared/forge';
import { isHeaderSafe } from '../../home/credential-file';
import { pickEnvironment } from '../../home/pick-environment';

interface ForgeCli {
  program: string;
  /** With a host after them, they print its token without dialling it. */
  args: string[];
}

export const FORGE_CLIS: Record<ForgeKind, ForgeCli | null> = {
  github: { program: 'gh', args: ['auth', 'token', '--hostname'] },
  gitlab: { program: 'glab', args: ['config', 'get', 'token', '--host'] },
  gitea: null,
};

/** What finds their settings and a keyring. Given a token's variable, they would print it for any host. */
const INHERITED = [
  ...['HOME', 'USER', 'LOGNAME', 'XDG_*', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['GH_CONFIG_DIR', 'GLAB_CONFIG_DIR'],
];
const OFFLINE = {
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_TELEMETRY: 'false',
  GLAB_CHECK_UPDATE: 'false',
  GLAB_SEND_TELEMETRY: 'false',
  DO_NOT_TRACK: '1',
};
const TIMEOUT_MS = 20_000;

/** Null when the program is not installed, or not signed in to that host. */
export function tokenOfCli(
  { program, args }: ForgeCli,
  host: string,
  source: NodeJS.ProcessEnv,
): Promise<string | null> {
  const folders = (source.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const env = { ...pickEnvironment(source, INHERITED), ...OFFLINE, PATH: folders.join(delimiter) };
  return new Promise((resolve) => {
    execFile(program, [...args, host], { cwd: '/', env, timeout: TIMEOUT_MS }, (error, stdout) => {
      const token = stdout.trim();
      resolve(error === null && token !== '' && isHeaderSafe(token) ? token : null);
    });
  });
}
