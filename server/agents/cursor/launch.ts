import { shellQuote } from '../../../shared/shell-quote';
import { READING_KINDS } from '../../../shared/turn';
import type { SpawnRequest } from '../../runner/environment';
import type { Launch, TurnLaunch } from '../harness';
import { LAZY_MCP_SERVER, type McpServer } from '../mcp-server';
import { lazyServer, profileServers } from '../turn-servers';
import { turnVariables } from '../turn-variables';
import hookProgram from './hook.cjs?raw';

/** In the agent's home. The hook writes it, since Cursor's own transcripts have no times. */
export const CONVERSATION_FILE = '.cursor/lazy-conversation.jsonl';

/** The first is meant to cover every tool, but the other two have been in the CLI for longer. */
const JUDGING_HOOKS = ['preToolUse', 'beforeShellExecution', 'beforeReadFile'];
const TERMINAL_HOOKS = ['sessionStart', 'beforeSubmitPrompt', 'afterAgentResponse'];

const CLI_CONFIG = {
  version: 1,
  editor: { vimMode: false },
  // Without --force, as in a reading turn, only what is listed runs.
  permissions: { allow: [`Mcp(${LAZY_MCP_SERVER}:*)`], deny: [] },
  // The proxy takes whole requests, and over HTTP/2 the agent's is an endless stream.
  network: { useHttp1ForAgent: true },
};

export function launchRequest(turn: TurnLaunch): SpawnRequest {
  return {
    ...request(turn, ['--print', '--output-format', 'stream-json'], []),
    // Cursor has no system prompt, and reading and writing turns have different ones.
    stdin: `${turn.systemPrompt.trimEnd()}\n\n---\n\n${turn.prompt}`,
  };
}

export function terminalRequest(turn: Launch): SpawnRequest {
  return request(turn, [], TERMINAL_HOOKS);
}

function request(turn: Launch, flags: string[], moreHooks: string[]): SpawnRequest {
  const { paths, urls, isolation } = turn.environment;
  const isReading = READING_KINDS.includes(turn.kind);
  const hookFile = `${paths.scratch}/cursor-hook.cjs`;
  const settingsFile = `${paths.scratch}/cursor-hook.json`;
  const node = isolation === 'none' ? process.execPath : 'node';
  const hook = ['env', 'NODE_OPTIONS=', 'ELECTRON_RUN_AS_NODE=1', node, hookFile, settingsFile];
  const command = hook.map(shellQuote).join(' ');
  const hooks = Object.fromEntries<object>([
    ...JUDGING_HOOKS.map((name) => [name, [{ command, failClosed: true }]] as const),
    ...moreHooks.map((name) => [name, [{ command }]] as const),
  ]);
  const servers = [...profileServers(turn), lazyServer(turn)];
  const folder = `${paths.home}/.cursor`;
  return {
    command: [
      ...(turn.profile.command ?? ['agent']),
      ...flags,
      ...['--trust', '--approve-mcps', ...(isReading ? ['--mode', 'ask'] : [])],
      ...(isReading || turn.permissions === 'ask' ? [] : ['--force']),
      // Without the second, the agent's own stream goes to a host that Cursor's server names.
      ...['--endpoint', urls.model, '--agent-endpoint', urls.model],
      // In one word, so that a value cannot be taken for a flag.
      ...(turn.model === null ? [] : [`--model=${turn.model}`]),
      ...(turn.session === null ? [] : [`--resume=${turn.session}`]),
    ],
    env: {
      ...turnVariables(turn),
      CURSOR_API_ENDPOINT: urls.model,
      CURSOR_API_KEY: turn.token,
      CURSOR_CONFIG_DIR: folder,
      // On the host runner it would otherwise find, and replace, the user's login in the keychain.
      AGENT_CLI_CREDENTIAL_STORE: 'memory',
    },
    files: {
      [hookFile]: hookProgram,
      [settingsFile]: JSON.stringify({
        ...{ judge: `${urls.model}/.lazy/judge`, token: turn.token },
        ...{ briefing: turn.systemPrompt, conversation: `${paths.home}/${CONVERSATION_FILE}` },
      }),
      [`${folder}/cli-config.json`]: JSON.stringify({
        ...CLI_CONFIG,
        ...(turn.permissions === 'ask' && { permissions: { allow: [], deny: [] } }),
      }),
      [`${folder}/hooks.json`]: JSON.stringify({ version: 1, hooks }),
      [`${folder}/mcp.json`]: JSON.stringify({
        mcpServers: Object.fromEntries(servers.map((server) => [server.name, entryOf(server)])),
      }),
    },
  };
}

function entryOf(server: McpServer): object {
  if (server.kind === 'http') return { url: server.url, headers: server.headers };
  const [command, ...args] = server.command;
  return { type: 'stdio', command, args, env: server.env };
}
