import { Refusal } from '../../../shared/refusal';
import { READING_KINDS } from '../../../shared/turn';
import type { Launch } from '../harness';
import type { McpServer } from '../mcp-server';
import type { ModelApi } from '../model-api';
import { lazyServer, profileServers } from '../turn-servers';
import { ANTHROPIC, basePath, PROVIDERS } from './providers';

/** In place of Pi's own time-outs: the proxy's and the watchdog's are the ones to set. */
const DAY_SECONDS = 24 * 60 * 60;

const API_NAMES: Record<ModelApi, string> = {
  messages: 'anthropic-messages',
  responses: 'openai-responses',
  chat: 'openai-completions',
};

/** The content of models.json, and the name by which Pi is to choose the model from it. */
export function modelsFile(turn: Launch): { content: object; choice: string } {
  const { api = ANTHROPIC.api, endpoint } = turn.profile;
  const access = {
    baseUrl: turn.environment.urls.model + basePath(api, endpoint ?? ANTHROPIC.endpoint),
    apiKey: turn.token,
  };
  const provider = PROVIDERS.find((each) => each.api === api);
  const id = turn.model ?? provider?.model;
  if (id === undefined) {
    throw new Refusal('invalid_config', 'Pi has no default model for Chat Completions.', {
      next: 'Add model = "NAME" to the profile in lazy.toml, or give the task one with --model.',
    });
  }
  if (provider?.family.test(id)) {
    return {
      content: { providers: { [provider.name]: access } },
      choice: `${provider.name}/${id}`,
    };
  }
  // A model that cannot think may refuse to be asked to, and a reading turn has an effort by default.
  const models = [{ id, reasoning: turn.effort !== null && !READING_KINDS.includes(turn.kind) }];
  const own = { ...access, api: API_NAMES[api], models };
  return { content: { providers: { lazy: own } }, choice: `lazy/${id}` };
}

export function mcpFile(turn: Launch): object {
  const entries = [lazyServer(turn), ...profileServers(turn)].map(
    (server) =>
      [server.name, { ...entryOf(server), exposure: 'direct', timeout: DAY_SECONDS }] as const,
  );
  return { mcpServers: Object.fromEntries(entries) };
}

export function settingsFile(mode: 'headless' | 'terminal'): object {
  return {
    retry: {
      // These retries would take no notice of a limit's reset, which lazy waits for.
      enabled: mode === 'terminal',
      // These do, since the proxy tells them when to leave off.
      provider: { maxRetries: 2, timeoutMs: DAY_SECONDS * 1000 },
    },
    httpIdleTimeoutMs: 0,
    transport: 'sse',
    // It spends tokens between requests, where no turn counts them.
    cacheWarming: 'off',
  };
}

function entryOf(server: McpServer): object {
  if (server.kind === 'http') return { url: server.url, headers: literally(server.headers) };
  const [command, ...args] = server.command;
  return { command, args, env: literally(server.env) };
}

/** Pi would expand `$NAME`, and run a value that begins with `!`. */
function literally(values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, value.replace(/^!|\$/g, '$$$&')]),
  );
}
