import type { ServerResponse } from 'node:http';
import {
  scriptedServer,
  type ScriptedStep,
  sendJson,
  serverSentEvent,
  STEP_USAGE,
} from './scripted-server';

export { always, STEP_USAGE } from './scripted-server';

export interface DeclaredTool {
  type: string;
  name?: string;
  /** Those of a namespace. */
  tools?: DeclaredTool[];
}

export interface ResponsesBody {
  model: string;
  stream?: boolean;
  instructions?: string;
  input: string | { type?: string; tools?: DeclaredTool[]; [field: string]: unknown }[];
  tools?: DeclaredTool[];
  text?: { format?: { type: string } };
  [field: string]: unknown;
}

export type Step = ScriptedStep<ResponsesBody>;

type Call = { id: string; call_id: string; name: string; namespace?: string };
type Item =
  | { type: 'message'; id: string; role: 'assistant'; content: [ReturnType<typeof textPart>] }
  | ({ type: 'function_call'; arguments: string } & Call)
  | ({ type: 'custom_tool_call'; input: string } & Call);

let lastId = 0;

/** Ends the agent's turn with this text. */
export function say(words: string): Step {
  return (response, { body }) => answer(response, body, message(words));
}

/** Sends `first`, and `rest` only when `go` has resolved. */
export function sayInTwo(first: string, go: Promise<unknown>, rest: string): Step {
  return (response, { body }) => {
    const all = events(body, message(first + rest), [first, rest]);
    const pause = all.findIndex((event) => event.includes('output_text.delta')) + 1;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(all.slice(0, pause).join(''));
    void go.then(() => response.end(all.slice(pause).join('')));
  };
}

/** Codex knows an MCP tool by its bare name and a namespace: `lazy_commit` in `mcp__lazy`. */
export function callTool(name: string, input: object = {}, namespace?: string): Step {
  return (response, { body }) =>
    answer(response, body, {
      type: 'function_call',
      ...call('fc', name, namespace),
      arguments: JSON.stringify(input),
    });
}

/** For a tool that takes free text, such as the JavaScript of Codex's `exec`. */
export function callCustomTool(name: string, input: string, namespace?: string): Step {
  return (response, { body }) =>
    answer(response, body, { type: 'custom_tool_call', ...call('ctc', name, namespace), input });
}

const ERROR_CODES: Record<number, string> = {
  401: 'invalid_api_key',
  404: 'model_not_found',
  429: 'rate_limit_exceeded',
};

export function fail(
  status: number,
  {
    headers = {} as Record<string, string>,
    message = `Scripted failure ${status}`,
    code = ERROR_CODES[status] ?? null,
  } = {},
): Step {
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return (response) =>
    sendJson(response, status, { error: { message, type, param: null, code } }, headers);
}

/** Begins an answer and drops the connection. */
export function cut(): Step {
  return (response, { body }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const begun = events(body, message('Half of an ans')).slice(0, 4);
    response.write(begun.join(''), () => response.destroy());
  };
}

/**
 * The names that a request declares, as `NAMESPACE.NAME` where there is a namespace. For its newer
 * models Codex declares them in an item of `input`, and sends no `tools`.
 */
export function declaredTools({ input, tools = [] }: ResponsesBody): string[] {
  const added = Array.isArray(input) ? input.filter(({ type }) => type === 'additional_tools') : [];
  const names = ({ type, name = type, tools: inside }: DeclaredTool): string[] =>
    inside === undefined ? [name] : inside.flatMap(names).map((each) => `${name}.${each}`);
  return [...tools, ...added.flatMap((item) => item.tools ?? [])].flatMap(names);
}

/**
 * An OpenAI Responses server on loopback, for the current test. Each request that declares tools
 * takes the next step and is added to `requests`; any other goes to `sideRequests`.
 */
export function scriptedResponses(script: Step[] = []) {
  return scriptedServer(script, {
    onTheSide(route, body) {
      if (!route.endsWith('/v1/responses')) return fail(404);
      // Codex's terminal has a title made for its session, with its usual tools declared.
      if (body.text?.format?.type === 'json_schema') return say('{"title": "On the side"}');
      return declaredTools(body).length > 0 ? null : say('An answer on the side.');
    },
    exhausted: fail(400, { message: 'The script has no step left.' }),
  });
}

function textPart(text: string) {
  return { type: 'output_text', text, annotations: [] };
}

function message(text: string): Item {
  return { type: 'message', id: `msg_${++lastId}`, role: 'assistant', content: [textPart(text)] };
}

function call(prefix: string, name: string, namespace: string | undefined): Call {
  const id = ++lastId;
  return { id: `${prefix}_${id}`, call_id: `call_${id}`, name, ...(namespace && { namespace }) };
}

function answer(response: ServerResponse, body: ResponsesBody, item: Item) {
  if (!body.stream) return sendJson(response, 200, wholeResponse(body, item));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events(body, item).join(''));
}

function wholeResponse(body: ResponsesBody, item: Item) {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = STEP_USAGE;
  // Unlike Anthropic's, this API's input includes what was read from and written to the cache.
  const input = inputTokens + cacheReadTokens + cacheWriteTokens;
  return {
    id: `resp_${++lastId}`,
    object: 'response',
    status: 'completed',
    model: body.model,
    output: [{ ...item, status: 'completed' }],
    usage: {
      input_tokens: input,
      input_tokens_details: {
        cached_tokens: cacheReadTokens,
        cache_write_tokens: cacheWriteTokens,
      },
      output_tokens: outputTokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + outputTokens,
    },
  };
}

function events(body: ResponsesBody, item: Item, pieces?: string[]) {
  const whole = wholeResponse(body, item);
  const [empty, inside] = itemEvents(item, pieces);
  const added = { ...item, ...empty, status: 'in_progress' };
  return [
    {
      type: 'response.created',
      response: { ...whole, status: 'in_progress', output: [], usage: null },
    },
    { type: 'response.output_item.added', output_index: 0, item: added },
    ...inside.map((event) => ({ ...event, item_id: item.id, output_index: 0 })),
    { type: 'response.output_item.done', output_index: 0, item: whole.output[0] },
    { type: 'response.completed', response: whole },
  ]
    .map((event, index) => ({ ...event, sequence_number: index }))
    .map(serverSentEvent);
}

/** The item's content as it is announced, and the events that fill it in. */
function itemEvents(
  item: Item,
  pieces?: string[],
): [object, { type: string; [field: string]: unknown }[]] {
  if (item.type === 'message') {
    const [part] = item.content;
    const inside = [
      { type: 'response.content_part.added', part: textPart('') },
      ...(pieces ?? [part.text]).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_text.done', text: part.text },
      { type: 'response.content_part.done', part },
    ];
    return [{ content: [] }, inside.map((event) => ({ ...event, content_index: 0 }))];
  }
  const [field, text] =
    item.type === 'function_call' ? ['arguments', item.arguments] : ['input', item.input];
  const type = `response.${item.type}_${field}`;
  return [
    { [field]: '' },
    [
      { type: `${type}.delta`, delta: text },
      { type: `${type}.done`, [field]: text },
    ],
  ];
}
