import type { ServerResponse } from 'node:http';
import { scriptedServer, type ScriptedStep, sendJson, STEP_USAGE } from './scripted-server';

export interface ChatBody {
  model: string;
  messages: { role: string; [field: string]: unknown }[];
  tools?: { function: { name: string } }[];
  [field: string]: unknown;
}

export type Step = ScriptedStep<ChatBody>;

const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = STEP_USAGE;
const USAGE = {
  // This API's input includes what was read from and written to the cache.
  prompt_tokens: inputTokens + cacheReadTokens + cacheWriteTokens,
  prompt_tokens_details: { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens },
  completion_tokens: outputTokens,
};

let lastId = 0;

/** Ends the agent's turn with this text. Some local servers count no tokens. */
export function say(content: string, { usage = USAGE as object | null } = {}): Step {
  return (response, { body }) => stream(response, body, [{ content }], 'stop', usage);
}

export function callTool(name: string, input: object = {}): Step {
  return (response, { body }) => {
    const id = `call_${++lastId}`;
    const deltas = [
      { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: '' } }] },
      { tool_calls: [{ index: 0, function: { arguments: JSON.stringify(input) } }] },
    ];
    stream(response, body, deltas, 'tool_calls', USAGE);
  };
}

/** Ends the answer in good order, but before it says that it is finished. */
export function endEarly(): Step {
  return (response, { body }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(chunk(body, { choices: [{ index: 0, delta: { content: 'Half of an ans' } }] }));
  };
}

export function fail(status: number, message = `Scripted failure ${status}`): Step {
  return (response) => sendJson(response, status, { error: { message } });
}

/** A streaming Chat Completions server on loopback, for the current test. It serves under `base`. */
export function scriptedChat(script: Step[] = [], base = '/v1') {
  return scriptedServer(script, {
    onTheSide: (route) => (route === `${base}/chat/completions` ? null : fail(404)),
    exhausted: fail(400, 'The script has no step left.'),
  });
}

function stream(
  response: ServerResponse,
  body: ChatBody,
  deltas: object[],
  finish_reason: string,
  usage: object | null,
) {
  const parts = [
    ...[{ role: 'assistant' }, ...deltas].map((delta) => ({
      choices: [{ index: 0, delta, finish_reason: null }],
    })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(usage === null ? [] : [{ choices: [], usage }]),
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`${parts.map((part) => chunk(body, part)).join('')}data: [DONE]\n\n`);
}

function chunk({ model }: ChatBody, part: object) {
  const whole = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 0, model, ...part };
  return `data: ${JSON.stringify(whole)}\n\n`;
}
