import { READING_KINDS } from '../../../shared/turn';
import type { Variables } from '../../home/pick-environment';
import type { SpawnRequest } from '../../runner/environment';
import type { Launch, TurnLaunch } from '../harness';
import { LAZY_MCP_SERVER, type McpServer } from '../mcp-server';
import { lazyServer, profileServers } from '../turn-servers';
import { turnVariables } from '../turn-variables';
import linkRepository from './link-repository.sh?raw';
import nestedInstructions from '../nested-instructions.md?raw';

/** In place of Claude Code's own time-outs: the proxy's and the watchdog's are the ones to set. */
const DAY_MS = 24 * 60 * 60 * 1000;

/** These would take the work out of the task's worktree, or keep a finished turn alive. */
const UNUSABLE_TOOLS = 'EnterWorktree,ExitWorktree,CronCreate,ScheduleWakeup';

const READING_TOOLS = 'Read,Grep,Glob';

/** What a profile's `env` may change. */
const DEFAULT_VARIABLES = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  // Enough for a blip. Longer waits are lazy's, which shows them and survives a restart.
  CLAUDE_CODE_MAX_RETRIES: '2',
  API_TIMEOUT_MS: String(DAY_MS),
  // A busy machine must not be mistaken for a broken MCP server.
  MCP_TIMEOUT: '60000',
  MCP_CONNECT_TIMEOUT_MS: '60000',
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
};

export function launchRequest(turn: TurnLaunch): SpawnRequest {
  const flags = [
    ...['--print', '--output-format', 'stream-json', '--verbose'],
    ...(turn.kind === 'ask' ? ['--include-partial-messages'] : []),
  ];
  return {
    ...request(turn, flags, {}),
    // A leading slash would make it one of Claude Code's own commands.
    stdin: /^\s*\//.test(turn.prompt) ? `Message:\n${turn.prompt}` : turn.prompt,
  };
}

export function terminalRequest(turn: Launch): SpawnRequest {
  const isFork = READING_KINDS.includes(turn.kind) && turn.session !== null;
  return request(turn, isFork ? ['--fork-session'] : [], {
    skipDangerousModePermissionPrompt: true,
  });
}

export function memberRequest(turn: Omit<Launch, 'profile'>): SpawnRequest {
  // A profile's command may be a file of the worktree, which the agent wrote.
  const bare = { ...turn, profile: { command: null, env: {}, mcpServers: [] } };
  const { command, files } = terminalRequest(bare);
  const task = turn.taskCode === null ? null : { LAZY_TASK: turn.taskCode };
  return {
    command,
    env: { ...DEFAULT_VARIABLES, ...task, ...accessVariables(bare) },
    files: { ...files, [mcpFileOf(bare)]: JSON.stringify({ mcpServers: {} }) },
  };
}

function mcpFileOf({ environment }: Launch): string {
  return `${environment.paths.scratch}/claude-mcp.json`;
}

function request(turn: Launch, flags: string[], settings: object): SpawnRequest {
  const { paths } = turn.environment;
  const systemPromptFile = `${paths.scratch}/system-prompt.md`;
  const scriptFile = `${paths.scratch}/start-claude.sh`;
  const mcpFile = mcpFileOf(turn);
  return {
    command: [
      ...['sh', scriptFile],
      ...(turn.profile.command ?? ['claude']),
      ...flags,
      turn.permissions === 'ask' ? '--permission-mode=default' : '--dangerously-skip-permissions',
      ...['--append-system-prompt-file', systemPromptFile, '--system-prompt-snapshot', 'off'],
      // The repository's settings could run hooks and redirect model traffic. Leaving them out
      // drops its CLAUDE.md too, which naming it as an added folder brings back.
      ...['--setting-sources', 'user', '--add-dir', paths.worktree],
      // A skill can declare hooks of its own.
      ...['--settings', JSON.stringify({ disableAllHooks: true, ...settings })],
      ...['--strict-mcp-config', '--mcp-config', mcpFile],
      ...option('--disallowed-tools', UNUSABLE_TOOLS),
      ...option('--tools', READING_KINDS.includes(turn.kind) ? READING_TOOLS : null),
      ...option('--model', turn.model),
      ...option('--effort', turn.effort),
      ...option('--resume', turn.session),
    ],
    env: { ...DEFAULT_VARIABLES, ...turnVariables(turn), ...accessVariables(turn) },
    files: {
      [scriptFile]: linkRepository,
      [systemPromptFile]: `${turn.systemPrompt.trimEnd()}\n\n${nestedInstructions}`,
      [mcpFile]: JSON.stringify({ mcpServers: serverEntries(turn) }),
    },
  };
}

function serverEntries(turn: Launch): Record<string, object> {
  return {
    ...Object.fromEntries(profileServers(turn).map((server) => [server.name, entryOf(server)])),
    [LAZY_MCP_SERVER]: { ...entryOf(lazyServer(turn)), timeout: DAY_MS },
  };
}

function entryOf(server: McpServer): object {
  if (server.kind === 'http') {
    return { type: 'http', url: server.url, headers: server.headers, alwaysLoad: true };
  }
  const [command, ...args] = server.command;
  return { type: 'stdio', command, args, env: server.env, alwaysLoad: true };
}

/** In one word, so that a value cannot be taken for a flag. */
function option(flag: string, value: string | null): string[] {
  return value === null ? [] : [`${flag}=${value}`];
}

function accessVariables({ environment, modelAccess, token }: Launch): Variables {
  return {
    ANTHROPIC_BASE_URL: environment.urls.model,
    [modelAccess === 'oauth' ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: token,
    // Without it, Claude Code will not skip its permission prompts as root.
    ...(environment.isRoot && { IS_SANDBOX: '1' }),
  };
}
