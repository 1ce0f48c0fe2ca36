import { delimiter, isAbsolute } from 'node:path';
import { pickEnvironment, type Variables } from '../home/pick-environment';

/** What git, ssh, gpg and credential helpers need. No model credential is among them. */
const INHERITED = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'TMPDIR', 'TZ', 'XDG_*', 'DEVELOPER_DIR'],
  ...['GIT_AUTHOR_NAME', 'GIT_AUTHOR_EMAIL', 'GIT_COMMITTER_NAME', 'GIT_COMMITTER_EMAIL', 'EMAIL'],
  ...['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM', 'GIT_EXEC_PATH'],
  ...['GIT_CONFIG_COUNT', 'GIT_CONFIG_KEY_*', 'GIT_CONFIG_VALUE_*', 'GIT_LFS_SKIP_SMUDGE'],
  ...['GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_SSH_VARIANT', 'SSH_AUTH_SOCK', 'KRB5CCNAME'],
  ...['GNUPGHOME', 'DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'],
  ...['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'],
  ...['GIT_SSL_*', 'GIT_PROXY_SSL_*', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'CURL_CA_BUNDLE'],
  ...['WSL_INTEROP', 'WSL_DISTRO_NAME', 'WSLENV'],
];

const FIXED: Variables = {
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  // Empty, so that git does not go on to `core.askPass`.
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: 'false',
  GIT_PAGER: 'cat',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
};

/** Git settings by key, which outrank every config file. */
export type GitConfig = Readonly<Record<string, string>>;

const ALWAYS: GitConfig = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'true',
  'color.ui': 'false',
  'diff.renameLimit': '1000',
  'diff.suppressBlankEmpty': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
  'submodule.recurse': 'false',
  // Writing a copy of a split index must not delete the part that the real one still needs.
  'splitIndex.sharedIndexExpire': 'never',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

/** Git syncs neither loose objects nor refs to disk unless it is told to. */
export const DURABLE: GitConfig = { 'core.fsync': 'committed,reference' };

/** Sends any question of ssh's, even of the user's own ssh command, to a program that declines it. */
export const NO_SSH_PROMPTS: Variables = { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' };

export function gitEnvironment(source: NodeJS.ProcessEnv): Variables {
  const inherited = pickEnvironment(source, INHERITED);
  // A relative entry would find programs in whichever worktree git is working on.
  const path = (inherited.PATH ?? '').split(delimiter).filter((entry) => isAbsolute(entry));
  const PATH = path.length > 0 ? path.join(delimiter) : '/usr/bin:/bin';
  return withConfig({ ...inherited, ...FIXED, PATH }, ALWAYS);
}

/** Settings travel as variables because `-c` cannot express a key that contains `=`. */
export function withConfig(env: Variables, config: GitConfig): Variables {
  const result = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0) || 0;
  for (const [key, value] of Object.entries(config)) {
    result[`GIT_CONFIG_KEY_${count}`] = key;
    result[`GIT_CONFIG_VALUE_${count}`] = value;
    count += 1;
  }
  return { ...result, GIT_CONFIG_COUNT: String(count) };
}
