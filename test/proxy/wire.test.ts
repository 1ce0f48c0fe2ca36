import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failureOfStream } from '../../server/proxy/upstream-failure';
import { AnswerFilter } from '../../server/proxy/wire/answer-filter';
import { ModelRequest } from '../../server/proxy/wire/model-request';
import { LIMITS } from '../../shared/limits';
import {
  bash,
  chat,
  chatChunk,
  DENIED_TOOL,
  eventsIn,
  filtered,
  FORMATS,
  messages,
  type Part,
  responses,
  streamOf,
} from './wire-samples';

const SEEDED = { seed: 8, numRuns: 300 };
const SECRET_READ = 'cat FORBIDDEN/.env';
const refusal = (id: string): Part => ({ id, name: DENIED_TOOL, json: '{"reason":"Denied."}' });
const callsIn = (parts: Part[]) => parts.filter((part) => 'id' in part);
const textIn = (parts: Part[]) => parts.map((part) => ('text' in part ? part.text : '')).join('');

const prose = fc.string({
  unit: fc.constantFrom('a', ' ', 'é', '語', '🙂', '\n', '\r', '"', '\u2028', 'data: '),
  minLength: 1,
});
const partsOf = (...kinds: ('text' | 'allowed' | 'denied')[]) =>
  fc.array(fc.tuple(fc.constantFrom(...kinds), prose), { maxLength: 5 }).map((drawn) =>
    drawn.map(([kind, text], index): Part => {
      if (kind === 'text') return { text };
      return bash(`${kind}_${index}`, `${kind === 'denied' ? SECRET_READ : 'true'}; echo ${text}`);
    }),
  );
const framing = fc.record({
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  comment: fc.constantFrom('', ': still here\n', 'id: 1\n'),
});
const chunkSizes = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 600 })),
  { minLength: 1 },
);

function cutUp(text: string, sizes: number[]) {
  const [bytes, chunks] = [Buffer.from(text), [] as Buffer[]];
  for (let at = 0; at < bytes.length; at += chunks.at(-1)!.length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

describe.each(FORMATS)('$name', (format) => {
  const answers = (...kinds: Parameters<typeof partsOf>) =>
    fc
      .tuple(partsOf(...kinds), fc.option(framing), fc.nat(2), chunkSizes)
      .map(([parts, lines, indent, sizes]) => {
        const sent = lines
          ? streamOf(format.events(parts), lines)
          : JSON.stringify(format.whole(parts), null, indent);
        const read = (text: string) =>
          lines ? format.readEvents(eventsIn(text)) : format.readWhole(JSON.parse(text));
        return { parts, sent, read, chunks: cutUp(sent, sizes) };
      });

  it('passes an allowed answer on unchanged, however it is cut', () => {
    const property = fc.property(answers('text', 'allowed'), ({ sent, chunks }) => {
      expect(filtered(format.request, chunks).text).toBe(sent);
    });
    fc.assert(property, SEEDED);
  });

  it('puts lazy_denied in the place of each denied call, however it is cut', () => {
    const property = fc.property(
      answers('text', 'allowed', 'denied'),
      ({ parts, read, chunks }) => {
        const { text, denied } = filtered(format.request, chunks);
        const calls = callsIn(parts);
        expect(text).not.toMatch(/FORBIDDEN|\.env/);
        expect(callsIn(read(text).parts)).toEqual(
          calls.map((call) => (call.id.startsWith('denied') ? refusal(call.id) : call)),
        );
        expect(textIn(read(text).parts)).toBe(textIn(parts));
        expect(denied).toHaveLength(calls.filter(({ id }) => id.startsWith('denied')).length);
      },
    );
    fc.assert(property, SEEDED);
  });

  it('says the reason as text when the request has no lazy_denied', () => {
    const property = fc.property(
      answers('text', 'allowed', 'denied'),
      ({ parts, read, chunks }) => {
        const { text } = filtered({}, chunks);
        const allowed = callsIn(parts).filter(({ id }) => id.startsWith('allowed'));
        expect(text).not.toMatch(/FORBIDDEN|\.env/);
        expect(callsIn(read(text).parts)).toEqual(allowed);
        expect(textIn(read(text).parts).split('Denied.')).toHaveLength(
          callsIn(parts).length - allowed.length + 1,
        );
        expect(read(text).asksForResults).toBe(allowed.length > 0);
      },
    );
    fc.assert(property, SEEDED);
  });

  it('releases nothing of a call that the stream ends in, at any byte', () => {
    const events = format.events([{ text: 'Looking.' }, bash('held', 'ls')]);
    const closing = events.findLastIndex((event) =>
      /block_stop|item\.done|"finish_reason":"/.test(JSON.stringify(event)),
    );
    const begun = streamOf(events.slice(0, closing + 1)).slice(0, -'}\n\n'.length);
    for (let length = begun.indexOf('held'); length <= begun.length; length++) {
      const { text, filter } = filtered(format.request, [begun.slice(0, length)]);
      expect(text).not.toMatch(/held|Bash|command/);
      expect(text).toContain('ing.');
      expect(filter.reading.observation().toolCalls).toEqual([]);
      expect(failureOfStream(filter.reading.course)?.kind).toBe('network');
    }
  });

  it.each(['{"command": "ls', '["ls"]', '"ls"'])('denies a call with the arguments %s', (json) => {
    const { text } = filtered(format.request, [
      streamOf(format.events([{ id: 'a', name: 'Bash', json }])),
    ]);
    expect(format.readEvents(eventsIn(text)).parts).toEqual([refusal('a')]);
  });

  it('denies a call of which an event is broken', () => {
    const events = format.events([bash('a', 'ls')]);
    events.splice(3, 0, '{"partial_json": "\t", "arguments": "FORBIDDEN"}');
    const { text } = filtered(format.request, [streamOf(events)]);
    expect(text).not.toContain('FORBIDDEN');
    expect(format.readEvents(eventsIn(text)).parts).toEqual([refusal('a')]);
  });

  it('judges interleaved calls each by itself', () => {
    const interleaved = (parts: Part[]) => {
      const [first, ...rest] = format.events(parts);
      const each = { Messages: 4, Responses: 5 }[format.name] ?? 3;
      const mixed = rest.slice(0, each).flatMap((event, index) => [event, rest[each + index]]);
      return streamOf([first, ...mixed, ...rest.slice(2 * each)]);
    };
    const allowed = interleaved([bash('a', 'ls'), bash('b', 'pwd')]);
    expect(filtered(format.request, [allowed]).text).toBe(allowed);
    const { text } = filtered(format.request, [
      interleaved([bash('a', SECRET_READ), bash('b', 'ls')]),
    ]);
    expect(format.readEvents(eventsIn(text)).parts).toEqual([refusal('a'), bash('b', 'ls')]);
  });

  it.each(['\ufeff', '\n\n', '{}\n\n'])('judges a stream that starts with %j', (start) => {
    const stream = start + streamOf(format.events([bash('a', SECRET_READ)])).trimEnd();
    expect(filtered(format.request, [stream]).text).not.toContain('FORBIDDEN');
  });

  it('breaks off a whole answer that has a call in broken JSON', () => {
    const broken = JSON.stringify(format.whole([bash('a', 'ls')])).slice(0, -1);
    expect(() => filtered(format.request, [broken])).toThrow('broken JSON');
  });
});

describe('Messages alone', () => {
  const start = (index: number, content_block: object) => ({
    type: 'content_block_start',
    index,
    content_block,
  });
  const stop = (index: number) => ({ type: 'content_block_stop', index });
  const more = (index: number, partial_json: string) => ({
    type: 'content_block_delta',
    index,
    delta: { type: 'input_json_delta', partial_json },
  });
  const call = { type: 'tool_use', id: 'a', name: 'Bash', input: { command: SECRET_READ } };

  it.each([
    ['in the start of its block', [start(0, call), stop(0)]],
    ['in the start, with other input after it', [start(0, call), more(0, '{}'), stop(0)]],
    ['in message_start', [{ type: 'message_start', message: { content: [call] } }]],
    ['in a block that is never ended', [start(0, call), { type: 'message_stop' }]],
    [
      'after its block',
      [start(0, { ...call, input: {} }), stop(0), more(0, JSON.stringify(call.input))],
    ],
  ])('lets no denied input through %s', (_, events) => {
    const { text } = filtered(messages.request, [streamOf(events)]);
    expect(text).toContain('"id":"a"');
    expect(text).not.toContain('FORBIDDEN');
  });

  it("leaves thinking and the provider's own tools as they are", () => {
    const before = streamOf([
      start(0, { type: 'thinking', thinking: 'cat .env', signature: 'a' }),
      stop(0),
      start(1, { type: 'server_tool_use', id: 's', name: 'web_search', input: {} }),
      more(1, '{"query": ".env"}'),
      stop(1),
    ]);
    const { text } = filtered(messages.request, [before + streamOf([start(2, call), stop(2)])]);
    expect(text.slice(0, before.length)).toBe(before);
  });
});

describe('Responses alone', () => {
  const patch = '*** Begin Patch\n*** Add File: FORBIDDEN/.env\n+a\n*** End Patch';

  it.each([
    { type: 'custom_tool_call', id: 'ctc_1', name: 'apply_patch', input: patch },
    {
      type: 'local_shell_call',
      id: 'lsh_1',
      action: { type: 'exec', command: SECRET_READ.split(' ') },
    },
    { type: 'shell_call', id: 'sh_1', action: { commands: ['ls', SECRET_READ] } },
    { type: 'apply_patch_call', id: 'apc_1', operation: { path: 'FORBIDDEN/.env' } },
    {
      type: 'function_call',
      id: 'fc_1',
      namespace: 'mcp__claude_ai_FORBIDDEN',
      name: 'a',
      arguments: '{}',
    },
  ])('replaces a denied $type everywhere, and reports it once', (written) => {
    const item = { ...written, call_id: 'a' };
    const added = { type: 'response.output_item.added', output_index: 0, item };
    const done = { ...added, type: 'response.output_item.done' };
    const completed = { type: 'response.completed', response: { output: [item] } };
    const replacement = {
      type: 'function_call',
      id: 'fc_1',
      call_id: 'a',
      namespace: 'mcp__lazy',
      name: 'lazy_denied',
    };

    for (const events of [
      [added, done, completed],
      [done, completed],
      [added, completed],
      [completed],
    ]) {
      const { text, denied } = filtered(responses.request, [streamOf(events)]);
      expect(text).not.toContain('FORBIDDEN');
      expect(eventsIn(text).at(-1).response.output).toMatchObject([replacement]);
      expect(denied).toHaveLength(1);
    }
  });

  it('judges a repeat that differs from what was streamed', () => {
    const events = responses.events([bash('a', 'ls')]);
    events[events.length - 1] = responses.events([bash('a', SECRET_READ)]).at(-1)!;
    expect(filtered(responses.request, [streamOf(events)]).text).not.toContain('FORBIDDEN');
  });
});

describe('Chat Completions alone', () => {
  const called = (command: string) => ({ name: 'Bash', arguments: JSON.stringify({ command }) });

  it.each([
    [
      'with no index',
      {
        tool_calls: [
          { id: 'a', function: called('ls') },
          { id: 'b', function: called(SECRET_READ) },
        ],
      },
    ],
    ['in the older form', { function_call: called(SECRET_READ) }],
    [
      'of free text',
      { tool_calls: [{ index: 0, id: 'a', custom: { name: 'bash', input: SECRET_READ } }] },
    ],
  ])('replaces a denied call %s', (_, delta) => {
    const { text, denied } = filtered(chat.request, [streamOf([chatChunk(delta), '[DONE]'])]);
    expect(text).not.toContain('FORBIDDEN');
    expect(text).toContain(DENIED_TOOL);
    expect(denied).toEqual([expect.stringContaining('.env')]);
  });

  it('takes fragments without a name for one call, though each has an id of its own', () => {
    const answer = (command: string) =>
      streamOf([
        ...[{ name: 'Bash' }, { arguments: '{"command":' }, { arguments: `"${command}"}` }].map(
          (part, at) => chatChunk({ tool_calls: [{ index: 0, id: `id_${at}`, function: part }] }),
        ),
        chatChunk({}, 'tool_calls'),
      ]);
    expect(filtered(chat.request, [answer('ls')]).text).toBe(answer('ls'));
    const { text, denied } = filtered(chat.request, [answer(SECRET_READ)]);
    expect(text).not.toContain('FORBIDDEN');
    expect(denied).toEqual([`Bash FORBIDDEN/.env`]);
  });
});

describe('any answer', () => {
  it.each([
    [
      { type: 'response.failed', response: { error: { code: 'server_error', message: 'No.' } } },
      'overload',
    ],
    [
      {
        type: 'response.failed',
        response: { error: { code: 'context_length_exceeded', message: 'No.' } },
      },
      'failed',
    ],
    [{ type: 'error', code: 'insufficient_quota', message: 'No.' }, 'auth'],
    [{ error: { message: 'No.' } }, 'overload'],
  ])('takes the event %j for %s', (event, kind) => {
    const { course } = filtered({}, [streamOf([event])]).filter.reading;
    expect(failureOfStream(course)).toEqual({ kind, detail: 'The model endpoint broke off: No.' });
  });

  it('streams a document on each line', () => {
    const filter = new AnswerFilter(new ModelRequest(null), () => null);
    expect(filter.push(Buffer.from('{"a":1}\n{"a"')).toString()).toBe('{"a":1}\n');
  });

  it.each(['{"a": "', 'data: ', streamOf(messages.events([bash('a', 'ls')]).slice(0, 2))])(
    'holds only so much after %j, and passes all when it only reads',
    (start) => {
      const mebibyte = Buffer.alloc(1 << 20, 'a');
      const chunks = [
        Buffer.from(start),
        ...Array<Buffer>(1 + (LIMITS.modelRequest >> 20)).fill(mebibyte),
      ];
      expect(() => filtered({}, chunks)).toThrow('64 MiB');
      const reader = new AnswerFilter(new ModelRequest(null), null);
      expect(chunks.every((chunk) => reader.push(chunk) === chunk)).toBe(true);
    },
  );
});
