import { existsSync, realpathSync } from 'node:fs';
import { shellQuote } from '../../../shared/shell-quote';
import { READING_KINDS } from '../../../shared/turn';
import type { Launch } from '../harness';
import { LAZY_MCP_SERVER, type McpServer } from '../mcp-server';
import { profileServers } from '../turn-servers';

export const PROVIDER = 'lazy';

/** In place of Codex's own time-outs: the proxy's and the watchdog's are the ones to set. */
const DAY_SECONDS = 24 * 60 * 60;

const FEATURES_OFF = [
  // These reach OpenAI's own services, or install what a repository names.
  ...['apps', 'plugins', 'remote_plugin', 'tool_suggest', 'skill_mcp_dependency_install'],
  ...['image_generation', 'in_app_updates', 'daemon_updates'],
  // These would keep a turn or a process alive.
  ...['goals', 'daemon_auto_start', 'unbounded_connection_retries'],
  // The proxy has to read requests.
  'enable_request_compression',
  // A reader's request would still declare the tools that the writer had.
  'incremental_tools',
  // No hook is told what is typed into a terminal.
  'unified_exec_tty',
  // It would write the task's variables into a home that outlasts the container.
  'shell_snapshot',
];

const EVERY_SERVER = {
  // Or the model would have to search for the tools, or call them from JavaScript.
  omit_tools_from: ['deferred', 'code_mode'],
  default_tools_approval_mode: 'approve',
  // A busy machine must not be mistaken for a broken server.
  startup_timeout_sec: 60,
  tool_timeout_sec: DAY_SECONDS,
};

/** Codex gives a server that it starts little more than HOME and PATH. */
const PASSED_TO_SERVERS = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  ...['NODE_USE_ENV_PROXY', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE'],
  ...['npm_config_cache', 'PIP_CACHE_DIR', 'UV_CACHE_DIR'],
];

/** Codex's `config.toml`. It holds no token, since the agent's home outlasts the turn. */
export function settingsOf(turn: Launch, hookFile: string): object {
  const { paths, urls, isolation } = turn.environment;
  const worktree = isolation === 'none' ? realFolder(paths.worktree) : paths.worktree;
  const own = profileServers(turn);
  const hook = { type: 'command', command: hookCommand(turn, hookFile), timeout: DAY_SECONDS };
  return {
    model_provider: PROVIDER,
    model_providers: {
      [PROVIDER]: {
        name: PROVIDER,
        base_url: `${urls.model}/v1`,
        env_key: 'LAZY_MCP_TOKEN',
        wire_api: 'responses',
        // This kind of retry waits out any retry-after in silence. The other is announced.
        request_max_retries: 0,
        stream_max_retries: 2,
        stream_idle_timeout_ms: DAY_SECONDS * 1000,
      },
    },
    approval_policy: 'never',
    sandbox_mode: sandboxOf(turn),
    // The repository's settings could run hooks and servers, and redirect model traffic.
    projects: { [worktree]: { trust_level: 'untrusted' } },
    hooks: { PreToolUse: [{ hooks: [hook] }] },
    mcp_servers: {
      ...Object.fromEntries(own.map((server) => [server.name, serverSettings(server)])),
      [LAZY_MCP_SERVER]: {
        ...EVERY_SERVER,
        url: urls.mcp,
        bearer_token_env_var: 'LAZY_MCP_TOKEN',
        required: true,
      },
    },
    mcp_optional_startup_grace_ms: EVERY_SERVER.startup_timeout_sec * 1000,
    // A login shell would reset PATH, and lose lazy-agent and the image's tools.
    allow_login_shell: false,
    shell_environment_policy: { inherit: 'all', ignore_default_excludes: true },
    // It runs at the provider, where neither the policy nor the egress guard sees it.
    web_search: 'disabled',
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    feedback: { enabled: false },
    otel: { metrics_exporter: 'none' },
    tui: { show_tooltips: false, auto_recap: false },
    features: { hooks: true, ...Object.fromEntries(FEATURES_OFF.map((name) => [name, false])) },
  };
}

/** Codex looks a folder's trust up by its real path, and failing that takes its repository's. */
export function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}

/** Codex's sandbox cannot start in a container, where a reader's worktree is read-only anyway. */
export function sandboxOf({ kind, environment }: Launch): 'read-only' | 'danger-full-access' {
  const isNeeded = READING_KINDS.includes(kind) && environment.isolation === 'none';
  return isNeeded ? 'read-only' : 'danger-full-access';
}

function serverSettings(server: McpServer): object {
  if (server.kind === 'http') {
    return { ...EVERY_SERVER, url: server.url, http_headers: server.headers };
  }
  const [command, ...args] = server.command;
  return { ...EVERY_SERVER, command, args, env: server.env, env_vars: PASSED_TO_SERVERS };
}

/** Codex lets a call through when its hook fails, unless that exits with 2 and says why. */
function hookCommand({ environment }: Launch, hookFile: string): string {
  const node = environment.isolation === 'none' ? process.execPath : 'node';
  const judge = [node, hookFile, `${environment.urls.model}/.lazy/judge`].map(shellQuote).join(' ');
  const deny = 'echo "lazy could not judge this call, so it did not run." >&2; exit 2';
  // The outer shell is the user's, which may be of any kind.
  return `/bin/sh -c ${shellQuote(`NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 ${judge} || { ${deny}; }`)}`;
}
