import { READING_KINDS } from '../../../shared/turn';
import type { SpawnRequest } from '../../runner/environment';
import nestedInstructions from '../nested-instructions.md?raw';
import type { Launch, TurnLaunch } from '../harness';
import { LAZY_MCP_SERVER } from '../mcp-server';
import { turnVariables } from '../turn-variables';
import { mcpFile, modelsFile, settingsFile } from './config-files';
import extension from './extension.mjs?raw';

/** Under the home. lazy always names it, since Pi lets even an untrusted repository do so. */
export const SESSION_FOLDER = '.pi/agent/sessions/lazy';

/** lazy's server offers a reading turn only its reading tools, so the pattern names just those. */
const READING_TOOLS = `read,grep,find,ls,mcp__${LAZY_MCP_SERVER}__*`;
/** Unless these are named too, a session goes on with the tools of its last turn, even an ask. */
const WRITING_TOOLS = 'read,bash,edit,write,mcp__*,*_mcp_resource*';

/** What a profile's `env` may change. */
const DEFAULT_VARIABLES = {
  PI_OFFLINE: '1',
  PI_TELEMETRY: '0',
  // A busy machine must not be mistaken for a broken MCP server.
  MCP_TIMEOUT: '60000',
};

export function launchRequest(turn: TurnLaunch): SpawnRequest {
  const flags = ['--print', '--mode', 'json', ...option('--session', turn.session)];
  return {
    ...request(turn, flags, settingsFile('headless')),
    // A leading slash would make it one of Pi's own commands.
    stdin: /^\s*\//.test(turn.prompt) ? `Message:\n${turn.prompt}` : turn.prompt,
  };
}

export function terminalRequest(turn: Launch): SpawnRequest {
  const flag = READING_KINDS.includes(turn.kind) ? '--fork' : '--session';
  return request(turn, option(flag, turn.session), settingsFile('terminal'));
}

function request(turn: Launch, flags: string[], settings: object): SpawnRequest {
  const { paths } = turn.environment;
  // Not in the home, which a reader shares, so that no turn can leave settings there for it.
  const folder = `${paths.scratch}/pi`;
  const systemPromptFile = `${paths.scratch}/system-prompt.md`;
  const extensionFile = `${folder}/lazy.mjs`;
  const models = modelsFile(turn);
  return {
    command: [
      ...(turn.profile.command ?? ['pi']),
      ...flags,
      ...['--agent-dir', folder, '--session-dir', `${paths.home}/${SESSION_FOLDER}`],
      // The repository's settings and extensions could run programs and redirect model traffic.
      // Pi's own code mode goes too: the proxy could not judge the calls inside its scripts.
      ...['--no-approve', '--no-extensions', '-e', 'builtin:mcp', '-e', extensionFile],
      ...['--append-system-prompt', systemPromptFile],
      ...['--model', models.choice],
      ...option('--thinking', turn.effort),
      ...['--tools', READING_KINDS.includes(turn.kind) ? READING_TOOLS : WRITING_TOOLS],
    ],
    env: { ...DEFAULT_VARIABLES, ...turnVariables(turn) },
    files: {
      [systemPromptFile]: `${turn.systemPrompt.trimEnd()}\n\n${nestedInstructions}`,
      [extensionFile]: extension,
      [`${folder}/models.json`]: JSON.stringify(models.content),
      [`${folder}/mcp.json`]: JSON.stringify(mcpFile(turn)),
      [`${folder}/settings.json`]: JSON.stringify(settings),
    },
  };
}

function option(flag: string, value: string | null): string[] {
  return value === null ? [] : [flag, value];
}
