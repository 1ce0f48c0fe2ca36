import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SCRATCH_VARIABLE, type SupervisorSettings } from '../../shared/link';
import { messageOf } from '../../shared/refusal';

const SUPERVISOR_ONLY = ['ELECTRON_RUN_AS_NODE', SCRATCH_VARIABLE];
export const OWN_LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0';

/** Each variable, and its folder in the package cache. */
const CACHE_FOLDERS = {
  npm_config_cache: 'npm',
  pnpm_config_store_dir: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOMODCACHE: 'go-modules',
  GOCACHE: 'go-build',
  CARGO_HOME: 'cargo',
  COMPOSER_CACHE_DIR: 'composer',
  NUGET_PACKAGES: 'nuget',
};

/** What every process gets. The supervisor's own variables are the image's, or the runner's few. */
export function baseVariables(
  { paths, variables }: SupervisorSettings,
  ofNetwork: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !SUPERVISOR_ONLY.includes(name));
  const caches = Object.entries(CACHE_FOLDERS).map(
    ([name, folder]) => [name, join(paths.cache, folder)] as const,
  );
  return {
    PATH: '/usr/local/bin:/usr/bin:/bin',
    ...Object.fromEntries(inherited),
    ...Object.fromEntries(caches),
    HOME: paths.home,
    PWD: paths.worktree,
    ...variables,
    ...ofNetwork,
  };
}

/**
 * Left to itself, pnpm puts its store in a worktree that is a mount. Before version 11 its only
 * variable for that is one that makes npm warn, so the setting goes in its file.
 */
export function pointPnpmAtCache({ home, cache }: SupervisorSettings['paths']): void {
  const file = join(home, '.config', 'pnpm', 'rc');
  if (existsSync(file)) return;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `store-dir=${join(cache, CACHE_FOLDERS.pnpm_config_store_dir)}\n`);
  } catch (error) {
    // Whatever an agent did to its home must not keep the environment from starting.
    process.stderr.write(`lazy supervisor: pnpm will not use the cache: ${messageOf(error)}\n`);
  }
}

export function proxyVariables(url: string): NodeJS.ProcessEnv {
  return {
    HTTP_PROXY: url,
    http_proxy: url,
    HTTPS_PROXY: url,
    https_proxy: url,
    NO_PROXY: OWN_LOOPBACK,
    no_proxy: OWN_LOOPBACK,
    ALL_PROXY: undefined,
    all_proxy: undefined,
    NODE_USE_ENV_PROXY: '1',
    // Yarn 2 and later read only their own.
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
  };
}
