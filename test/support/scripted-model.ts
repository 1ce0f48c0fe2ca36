import type { ServerResponse } from 'node:http';
import {
  type ScriptedRequest,
  scriptedServer,
  type ScriptedStep,
  sendJson,
  serverSentEvent,
  STEP_USAGE,
} from './scripted-server';

export { always, hang, STEP_USAGE } from './scripted-server';

export interface MessagesBody {
  model: string;
  stream?: boolean;
  system?: unknown;
  messages: { role: string; content: unknown }[];
  tools?: { name: string }[];
  [field: string]: unknown;
}

export type ModelRequest = ScriptedRequest<MessagesBody>;
export type Step = ScriptedStep<MessagesBody>;

type Block =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: object };

let lastId = 0;

/** Ends the agent's turn with this text. */
export function say(words: string): Step {
  return (response, { body }) => answer(response, body, { type: 'text', text: words });
}

/** Sends `first`, and `rest` only when `go` has resolved. */
export function sayInTwo(first: string, go: Promise<unknown>, rest: string): Step {
  return (response, { body }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(events(body, { type: 'text', text: first }).slice(0, 3).join(''));
    void go.then(() => response.end(events(body, { type: 'text', text: rest }).slice(2).join('')));
  };
}

/** `name` is as the model sees it: `Bash`, or `mcp__lazy__lazy_commit`. */
export function callTool(name: string, input: object = {}): Step {
  return (response, { body }) =>
    answer(response, body, { type: 'tool_use', id: `toolu_${++lastId}`, name, input });
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export function fail(
  status: number,
  { headers = {} as Record<string, string>, message = `Scripted failure ${status}` } = {},
): Step {
  const error = { type: ERROR_TYPES[status] ?? 'api_error', message };
  return (response) => sendJson(response, status, { type: 'error', error }, headers);
}

/** Begins an answer and drops the connection. */
export function cut(): Step {
  return (response, { body }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const begun = events(body, { type: 'text', text: 'Half of an ans' }).slice(0, 3);
    response.write(begun.join(''), () => response.destroy());
  };
}

/**
 * An Anthropic Messages server on loopback, for the current test. Each request that declares tools
 * takes the next step and is added to `requests`; any other goes to `sideRequests`.
 */
export function scriptedModel(script: Step[] = []) {
  return scriptedServer(script, {
    onTheSide(route, body) {
      if (route.endsWith('/count_tokens')) {
        return (response) => sendJson(response, 200, { input_tokens: 1 });
      }
      if (!route.endsWith('/v1/messages')) return fail(404);
      return body.tools?.length ? null : say('An answer on the side.');
    },
    exhausted: fail(400, { message: 'The script has no step left.' }),
  });
}

function answer(response: ServerResponse, body: MessagesBody, block: Block) {
  if (!body.stream) return sendJson(response, 200, message(body, block));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events(body, block).join(''));
}

function message(body: MessagesBody, block: Block) {
  return {
    id: `msg_${++lastId}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [block],
    stop_reason: block.type === 'tool_use' ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: STEP_USAGE.inputTokens,
      output_tokens: STEP_USAGE.outputTokens,
      cache_read_input_tokens: STEP_USAGE.cacheReadTokens,
      cache_creation_input_tokens: STEP_USAGE.cacheWriteTokens,
    },
  };
}

function events(body: MessagesBody, block: Block) {
  const whole = message(body, block);
  const { stop_reason, usage } = whole;
  const [empty, delta] =
    block.type === 'text'
      ? [
          { ...block, text: '' },
          { type: 'text_delta', text: block.text },
        ]
      : [
          { ...block, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
        ];
  const begun = { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  return [
    { type: 'message_start', message: begun },
    { type: 'content_block_start', index: 0, content_block: empty },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ].map(serverSentEvent);
}
