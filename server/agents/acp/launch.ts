import type { McpServer as AcpServer } from '@agentclientprotocol/sdk';
import { Refusal } from '../../../shared/refusal';
import type { Variables } from '../../home/pick-environment';
import type { SpawnRequest } from '../../runner/environment';
import type { TurnLaunch } from '../harness';
import { LAZY_MCP_SERVER, type McpServer } from '../mcp-server';
import { lazyServer, profileServers } from '../turn-servers';
import { modelVariables, turnVariables } from '../turn-variables';

const REFERENCE = /\$\{(LAZY_(?:MODEL_URL|MODEL_KEY|MODEL|EFFORT))\}/g;

export function launchRequest(turn: TurnLaunch): Omit<SpawnRequest, 'stdin'> {
  const { command, env } = turn.profile;
  if (command === null) {
    throw new Refusal('invalid_config', 'A profile on the acp harness needs a command.', {
      next: 'Add command = ["program", "argument"] to the profile in lazy.toml.',
    });
  }
  const own = modelVariables(turn);
  const profile = { ...turn.profile, env: filledIn(env, own) };
  return { command, env: { ...turnVariables({ ...turn, profile }), ...own } };
}

/** Whether the profile's `env` passes one of lazy's variables on to the agent. */
export function passesOn({ profile }: TurnLaunch, variable: string): boolean {
  return Object.values(profile.env).some((value) => value.includes(`\${${variable}}`));
}

function filledIn(env: Record<string, string>, own: Variables): Record<string, string> {
  const filled = Object.entries(env).flatMap(([name, value]) => {
    const unset = [...value.matchAll(REFERENCE)]
      .map(([, variable = '']) => variable)
      .filter((variable) => own[variable] === undefined);
    // Left without it, the agent would dial its provider itself.
    if (unset.some((variable) => variable.startsWith('LAZY_MODEL_'))) {
      throw new Refusal(
        'invalid_config',
        `The profile's ${name} names the model proxy, which serves only a profile with an endpoint.`,
        { next: 'Add endpoint, and perhaps credential, to the profile in lazy.toml.' },
      );
    }
    const text = value.replace(REFERENCE, (_, variable: string) => own[variable] ?? '');
    return unset.length > 0 ? [] : [[name, text] as const];
  });
  return Object.fromEntries(filled);
}

/** The session's MCP servers, and the names of those that the agent cannot reach. */
export function serversFor(
  turn: TurnLaunch,
  speaksHttp: boolean,
): { servers: AcpServer[]; leftOut: string[] } {
  const { urls, paths } = turn.environment;
  const own: McpServer = speaksHttp
    ? lazyServer(turn)
    : {
        name: LAZY_MCP_SERVER,
        kind: 'stdio',
        command: [`${paths.scratch}/bin/lazy-agent`, 'mcp'],
        env: { LAZY_MCP_URL: urls.mcp, LAZY_MCP_TOKEN: turn.token },
      };
  const all = [own, ...profileServers(turn)];
  const isReached = ({ kind }: McpServer): boolean => speaksHttp || kind === 'stdio';
  return {
    servers: all.filter(isReached).map(entryOf),
    leftOut: all.filter((server) => !isReached(server)).map((server) => server.name),
  };
}

function entryOf(server: McpServer): AcpServer {
  const pairs = (table: Record<string, string>): { name: string; value: string }[] =>
    Object.entries(table).map(([name, value]) => ({ name, value }));
  const { name } = server;
  if (server.kind === 'http') {
    return { type: 'http', name, url: server.url, headers: pairs(server.headers) };
  }
  const [program = '', ...args] = server.command;
  // The protocol asks for an absolute path.
  return program.startsWith('/')
    ? { name, command: program, args, env: pairs(server.env) }
    : { name, command: '/usr/bin/env', args: [program, ...args], env: pairs(server.env) };
}
