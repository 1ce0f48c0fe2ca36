/* oxlint-disable typescript/no-explicit-any -- these read JSON of three formats, as clients do */
import { defaultConfig } from '../../server/config/schema';
import { denialOf } from '../../server/proxy/policy/rules';
import { AnswerFilter } from '../../server/proxy/wire/answer-filter';
import { ModelRequest } from '../../server/proxy/wire/model-request';

export type Part = { text: string } | { id: string; name: string; json: string };

/** What a client makes of an answer. */
export interface Received {
  parts: Part[];
  asksForResults: boolean;
}

export interface WireFormat {
  name: string;
  path: string;
  /** Declares `lazy_denied`, and has the result "done" of the call `earlier`. */
  request: { model: string; [field: string]: unknown };
  events(parts: Part[]): (object | string)[];
  whole(parts: Part[]): object;
  readEvents(events: any[]): Received;
  readWhole(answer: any): Received;
}

export const DENIED_TOOL = 'mcp__lazy__lazy_denied';
export const USAGE = { inputTokens: 70, outputTokens: 5, cacheReadTokens: 30 };

export const bash = (id: string, command: string): Part => ({
  id,
  name: 'Bash',
  json: JSON.stringify({ command }),
});
const hasCall = (parts: Part[]) => parts.some((part) => 'id' in part);

function halves(text: string) {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')];
}

export const messages: WireFormat = {
  name: 'Messages',
  path: '/v1/messages',
  request: {
    model: 'asked',
    tools: [{ name: 'Bash' }, { name: DENIED_TOOL }],
    messages: [
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'old', content: 'old' }] },
      { role: 'assistant', content: [] },
      {
        role: 'user',
        content: [
          {
            type: 'tool_result',
            tool_use_id: 'earlier',
            content: [{ type: 'text', text: 'done' }],
          },
        ],
      },
    ],
  },
  whole: (parts) => ({
    type: 'message',
    model: 'answered',
    content: parts.map((part) =>
      'text' in part
        ? { type: 'text', ...part }
        : { type: 'tool_use', id: part.id, name: part.name, input: JSON.parse(part.json) },
    ),
    stop_reason: hasCall(parts) ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 70, cache_read_input_tokens: 30, output_tokens: 5 },
  }),
  events: (parts) => [
    { type: 'message_start', message: { ...messages.whole([]), stop_reason: null } },
    ...parts.flatMap((part, index) => [
      {
        type: 'content_block_start',
        index,
        content_block:
          'text' in part
            ? { type: 'text', text: '' }
            : { type: 'tool_use', id: part.id, name: part.name, input: {} },
      },
      ...('text' in part
        ? halves(part.text).map((text) => ({ type: 'text_delta', text }))
        : halves(part.json).map((partial_json) => ({ type: 'input_json_delta', partial_json }))
      ).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: hasCall(parts) ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 5 },
    },
    { type: 'message_stop' },
  ],
  readEvents(events) {
    const parts: any[] = [];
    for (const { type, index, content_block: block, delta } of events) {
      if (type === 'content_block_start') {
        parts[index] =
          block.type === 'text' ? { text: '' } : { id: block.id, name: block.name, json: '' };
      } else if (delta?.type === 'text_delta') parts[index].text += delta.text;
      else if (delta?.type === 'input_json_delta') parts[index].json += delta.partial_json;
    }
    return { parts, asksForResults: events.some(({ delta }) => delta?.stop_reason === 'tool_use') };
  },
  readWhole: ({ content, stop_reason }) => ({
    parts: content.map(({ type, text, id, name, input }: any) =>
      type === 'text' ? { text } : { id, name, json: JSON.stringify(input) },
    ),
    asksForResults: stop_reason === 'tool_use',
  }),
};

const itemOf = (part: Part, index: number) =>
  'text' in part
    ? { type: 'message', id: `msg_${index}`, content: [{ type: 'output_text', ...part }] }
    : {
        type: 'function_call',
        id: `fc_${index}`,
        call_id: part.id,
        name: part.name,
        arguments: part.json,
      };

export const responses: WireFormat = {
  name: 'Responses',
  path: '/v1/responses',
  request: {
    model: 'asked',
    input: [
      {
        type: 'additional_tools',
        tools: [
          {
            type: 'namespace',
            name: 'mcp__lazy',
            tools: [{ type: 'function', name: 'lazy_denied' }],
          },
        ],
      },
      { type: 'function_call_output', call_id: 'old', output: 'old' },
      { type: 'custom_tool_call', call_id: 'earlier' },
      { type: 'custom_tool_call_output', call_id: 'earlier', output: 'done' },
    ],
  },
  whole: (parts) => ({
    object: 'response',
    model: 'answered',
    output: parts.map(itemOf),
    usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 30 }, output_tokens: 5 },
  }),
  events: (parts) => [
    { type: 'response.created', response: { ...responses.whole([]), usage: null } },
    ...parts.flatMap((part, output_index) => {
      const item = itemOf(part, output_index);
      const [kind, text, empty] =
        'text' in part
          ? ['output_text', part.text, { content: [] }]
          : ['function_call_arguments', part.json, { arguments: '' }];
      const place = { output_index, item_id: item.id };
      return [
        { type: 'response.output_item.added', output_index, item: { ...item, ...empty } },
        ...halves(text).map((delta) => ({ type: `response.${kind}.delta`, ...place, delta })),
        { type: `response.${kind}.done`, ...place, ['text' in part ? 'text' : 'arguments']: text },
        { type: 'response.output_item.done', output_index, item },
      ];
    }),
    { type: 'response.completed', response: responses.whole(parts) },
  ],
  readEvents(events) {
    const output: any[] = [];
    for (const { type, output_index: index, item, delta } of events) {
      if (type === 'response.output_item.added')
        output[index] = { ...item, content: [{ text: '' }] };
      else if (type === 'response.output_text.delta') output[index].content[0].text += delta;
      else if (delta !== undefined) output[index].arguments += delta;
    }
    return responses.readWhole({ output });
  },
  readWhole({ output }) {
    const parts = output.map(
      ({ type, content, call_id: id, namespace, name, arguments: json }: any) =>
        type === 'message'
          ? { text: content[0].text }
          : { id, name: namespace ? `${namespace}__${name}` : name, json },
    );
    return { parts, asksForResults: hasCall(parts) };
  },
};

const CHAT_USAGE = {
  prompt_tokens: 100,
  prompt_tokens_details: { cached_tokens: 30 },
  completion_tokens: 5,
};
export const chatChunk = (delta: object, finish_reason: string | null = null) => ({
  model: 'answered',
  choices: [{ index: 0, delta, finish_reason }],
});

export const chat: WireFormat = {
  name: 'Chat Completions',
  path: '/v1/chat/completions',
  request: {
    model: 'asked',
    tools: [{ type: 'function', function: { name: DENIED_TOOL } }],
    messages: [
      { role: 'tool', tool_call_id: 'old', content: 'old' },
      { role: 'assistant' },
      { role: 'tool', tool_call_id: 'earlier', content: 'done' },
    ],
  },
  whole: (parts) => ({
    model: 'answered',
    choices: [
      {
        index: 0,
        message: {
          content: parts.map((part) => ('text' in part ? part.text : '')).join(''),
          tool_calls: parts
            .filter((part) => 'id' in part)
            .map(({ id, name, json }) => ({
              id,
              type: 'function',
              function: { name, arguments: json },
            })),
        },
        finish_reason: hasCall(parts) ? 'tool_calls' : 'stop',
      },
    ],
    usage: CHAT_USAGE,
  }),
  events: (parts) => [
    chatChunk({ role: 'assistant' }),
    ...parts.flatMap((part) => {
      if ('text' in part) return halves(part.text).map((content) => chatChunk({ content }));
      const index = parts.filter((each) => 'id' in each).indexOf(part);
      return [
        { id: part.id, type: 'function', function: { name: part.name, arguments: '' } },
        ...halves(part.json).map((half) => ({ function: { arguments: half } })),
      ].map((entry) => chatChunk({ tool_calls: [{ index, ...entry }] }));
    }),
    chatChunk({}, hasCall(parts) ? 'tool_calls' : 'stop'),
    { choices: [], usage: CHAT_USAGE },
    '[DONE]',
  ],
  readEvents(events) {
    const choice = { message: { content: '', tool_calls: [] as unknown[] }, finish_reason: null };
    for (const { delta, finish_reason } of events.flatMap((event) => event.choices ?? [])) {
      choice.message.content += delta.content ?? '';
      choice.finish_reason ??= finish_reason;
      for (const { index, id, function: piece } of delta.tool_calls ?? []) {
        choice.message.tool_calls[index] ??= { id, function: { name: piece.name, arguments: '' } };
        choice.message.tool_calls[index].function.arguments += piece.arguments;
      }
    }
    return chat.readWhole({ choices: [choice] });
  },
  readWhole: ({ choices: [{ message, finish_reason }] }) => ({
    parts: [
      ...(message.content ? [{ text: message.content }] : []),
      ...Array.from(message.tool_calls ?? [], ({ id, function: call }: any) => ({
        id,
        name: call.name,
        json: call.arguments,
      })),
    ],
    asksForResults: finish_reason === 'tool_calls',
  }),
};

export const FORMATS = [messages, responses, chat];

export function streamOf(events: (object | string)[], { newline = '\n', comment = '' } = {}) {
  return events
    .map((event) => {
      const name = typeof event === 'object' && 'type' in event ? `event: ${event.type}\n` : '';
      const data = typeof event === 'string' ? event : JSON.stringify(event);
      return `${comment}${name}${comment}data: ${data}\n\n`.replaceAll('\n', newline);
    })
    .join('');
}

export function eventsIn(stream: string): any[] {
  return stream
    .split(/\r\n?|\n/)
    .filter((line) => line.startsWith('data: {'))
    .map((line) => JSON.parse(line.slice('data: '.length)));
}

/** Passes chunks through a filter with the default rules. A denial's reason is "Denied.". */
export function filtered(request: object, chunks: (Buffer | string)[]) {
  const denied: string[] = [];
  const settings = defaultConfig().proxy.policy;
  const filter = new AnswerFilter(
    new ModelRequest(Buffer.from(JSON.stringify(request))),
    (call) => {
      const denial = denialOf(call, settings);
      if (denial !== null) denied.push(denial.subject);
      return denial && 'Denied.';
    },
  );
  const released = [...chunks.map((chunk) => filter.push(Buffer.from(chunk))), filter.end()];
  return { text: Buffer.concat(released).toString(), denied, filter };
}
