import type { Variables } from '../../home/pick-environment';
import type { SpawnRequest } from '../../runner/environment';
import type { TurnLaunch } from '../harness';
import { turnVariables } from '../turn-variables';
import { MCP_SERVER } from './transcript';

/** A tool such as waiting for another task can take hours; the watchdog bounds a turn. */
const MCP_TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** What a profile's `env` may change. */
const DEFAULT_VARIABLES = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  // Enough for a blip. Longer waits are lazy's, which shows them and survives a restart.
  CLAUDE_CODE_MAX_RETRIES: '2',
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
};

export function launchRequest(turn: TurnLaunch): SpawnRequest {
  const { paths, urls } = turn.environment;
  const systemPromptFile = `${paths.scratch}/system-prompt.md`;
  const mcpFile = `${paths.scratch}/claude-mcp.json`;
  const server = {
    type: 'http',
    url: urls.mcp,
    headers: { Authorization: `Bearer ${turn.token}` },
    alwaysLoad: true,
    timeout: MCP_TIMEOUT_MS,
  };
  return {
    command: [
      ...(turn.profile.command ?? ['claude']),
      ...['--print', '--output-format', 'stream-json', '--verbose'],
      '--dangerously-skip-permissions',
      ...['--append-system-prompt-file', systemPromptFile, '--system-prompt-snapshot', 'off'],
      // The repository's settings could run hooks and redirect model traffic. Leaving them out
      // drops its instructions too, which naming it as an added folder brings back.
      ...['--setting-sources', 'user', '--add-dir', paths.worktree],
      ...['--strict-mcp-config', '--mcp-config', mcpFile],
      ...option('--model', turn.model),
      ...option('--effort', turn.effort),
      ...option('--resume', turn.session),
    ],
    env: { ...DEFAULT_VARIABLES, ...turnVariables(turn), ...accessVariables(turn) },
    stdin: turn.prompt,
    files: {
      [systemPromptFile]: turn.systemPrompt,
      [mcpFile]: JSON.stringify({ mcpServers: { [MCP_SERVER]: server } }),
    },
  };
}

/** In one word, so that a value cannot be taken for a flag. */
function option(flag: string, value: string | null): string[] {
  return value === null ? [] : [`${flag}=${value}`];
}

function accessVariables({ environment, modelAccess, token }: TurnLaunch): Variables {
  return {
    ANTHROPIC_BASE_URL: environment.urls.model,
    [modelAccess === 'oauth' ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: token,
    // Without it, Claude Code will not skip its permission prompts as root.
    ...(environment.isRoot && { IS_SANDBOX: '1' }),
  };
}
