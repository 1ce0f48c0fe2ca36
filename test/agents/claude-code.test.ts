import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claudeCode } from '../../server/agents/claude-code/claude-code';
import type { AgentFailure, RunEnd } from '../../server/agents/harness';
import { LIMITS } from '../../shared/limits';
import { runEnd, turnLaunch } from './turn-launch';

const init = (status = 'connected') => ({
  type: 'system',
  subtype: 'init',
  session_id: 'session-1',
  mcp_servers: [{ name: 'lazy', status }],
});
const assistant = (block: object, more = {}) => ({
  type: 'assistant',
  parent_tool_use_id: null,
  message: { model: 'a-model', content: [block] },
  ...more,
});
const said = (text: string, more = {}) => assistant({ type: 'text', text }, more);
const success = (result: string, more = {}) => ({
  type: 'result',
  is_error: false,
  result,
  ...more,
});
const error = (result: string, status: number | null = null) => ({
  type: 'result',
  subtype: 'success',
  is_error: true,
  api_error_status: status,
  result,
});
const jsonLines = (events: unknown[]) =>
  events.map((event) => `${JSON.stringify(event)}\n`).join('');

async function check(stdout: unknown[] | string, end = runEnd(0), session: string | null = null) {
  const run = await claudeCode.prepare(turnLaunch({ session }));
  const events = run.read(typeof stdout === 'string' ? stdout : jsonLines(stdout));
  const output = events.map((event) => (event.kind === 'output' ? event.text : '')).join('');
  return { events, output, ...run.finish(end) };
}

describe('launching Claude Code', () => {
  it("defaults to Anthropic's endpoint and credential", () => {
    expect(claudeCode.defaults).toEqual({
      endpoint: 'https://api.anthropic.com',
      credential: 'anthropic',
    });
  });

  it("lets a profile's variables tune it, but not replace the proxy or the turn's identity", async () => {
    const env = { CLAUDE_CODE_MAX_RETRIES: '9', ANTHROPIC_BASE_URL: 'other', LAZY_TASK: 'other' };
    const { request } = await claudeCode.prepare(
      turnLaunch({ profile: { command: null, env, mcpServers: [] } }),
    );
    expect(request.env).toMatchObject({
      CLAUDE_CODE_MAX_RETRIES: '9',
      ANTHROPIC_BASE_URL: 'http://127.0.0.1:1/model',
      LAZY_TASK: 'sample',
      LAZY_MCP_TOKEN: 'placeholder',
    });
  });

  it('keeps the token and the prompt out of the arguments, and a model from becoming a flag', async () => {
    const { request } = await claudeCode.prepare(turnLaunch({ model: '--bare' }));
    expect(request.command.join(' ')).not.toMatch(/placeholder|Do the task/);
    expect(request.command).toContain('--model=--bare');
  });

  it('declares a sandbox only as root', async () => {
    const user = turnLaunch();
    const root = turnLaunch({ environment: { ...user.environment, isRoot: true } });
    expect((await claudeCode.prepare(user)).request.env?.IS_SANDBOX).toBeUndefined();
    expect((await claudeCode.prepare(root)).request.env?.IS_SANDBOX).toBe('1');
  });
});

describe("reading Claude Code's output", () => {
  const stream = [
    init(),
    said('Looking — 看.'),
    assistant({ type: 'thinking', thinking: 'Private.' }),
    assistant({ type: 'tool_use', name: 'Bash', input: { command: 'make\n  test' } }),
    {
      type: 'user',
      message: { content: [{ type: 'tool_result', is_error: true, content: 'No' }] },
    },
    { type: 'user', message: { content: [{ type: 'tool_result', content: 'Long output' }] } },
    { type: 'from_a_later_version' },
    null,
    said('Done.'),
    success('Done.'),
  ];

  it("shows the agent's text and one line for each tool call", async () => {
    const run = await check(stream);
    expect(run.output).toBe('Looking — 看.\n> Bash make test\n! No\nDone.\n');
    expect(run.events[0]).toEqual({ kind: 'session', id: 'session-1' });
    expect(run).toMatchObject({ reply: 'Done.', model: 'a-model', usage: null, failure: null });
  });

  it('gives the same events however the stream is cut', async () => {
    const text = jsonLines(stream);
    const { events } = await check(text);
    const cuts = fc.array(fc.nat(text.length));
    const property = fc.asyncProperty(cuts, async (offsets) => {
      const run = await claudeCode.prepare(turnLaunch());
      const ends = [...offsets.sort((a, b) => a - b), text.length];
      const pieces = ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
      expect(pieces.flatMap((piece) => run.read(piece))).toEqual(events);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('shows a line that is not an event, skips an endless one, and reads an unclosed one', async () => {
    const endless = 'x'.repeat(9 * LIMITS.text);
    const run = await check(`A notice\n${endless}\n${JSON.stringify(success('Done.'))}`);
    expect(run).toMatchObject({ output: 'A notice\n', reply: 'Done.', failure: null });
  });

  it("keeps the agent's last words as the reply of a failed run", async () => {
    const events = [
      said('Halfway.'),
      said('A helper speaks.', { parent_tool_use_id: 'toolu_1' }),
      said('API Error: 529', { error: 'server_error' }),
      error('API Error: 529', 529),
    ];
    expect((await check(events, runEnd(1))).reply).toBe('Halfway.');
  });

  it('adds up the usage of each result, and leaves a missing figure unknown', async () => {
    const usage = { input_tokens: 10, output_tokens: 2, cache_read_input_tokens: 0 };
    expect((await check([success('a', { usage }), success('b', { usage })])).usage).toEqual({
      inputTokens: 20,
      outputTokens: 4,
      cacheReadTokens: 0,
      cacheWriteTokens: null,
    });
  });

  it.each(['failed', 'pending'])("gives up when lazy's MCP server is %s", async (status) => {
    const run = await check([init(status), success('Done.')]);
    expect(run.events).toEqual([{ kind: 'give_up' }]);
    expect(run.failure?.detail).toContain(status);
  });
});

describe("classifying Claude Code's failures", () => {
  const seen = (upstreamFailure: AgentFailure) => runEnd(1, { upstreamFailure });
  const limit = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 5 } };
  const tooLong = [error('Prompt is too long', 400)];

  it.each<[string, unknown[], RunEnd, string | null]>([
    ['a 401', [error('API Error: 401', 401)], runEnd(1), 'auth'],
    ['no credit', [said('Low', { error: 'billing_error' }), error('Low', 400)], runEnd(1), 'auth'],
    ['a 429', [error('API Error: 429', 429)], runEnd(1), 'overload'],
    ["a subscription's limit", [limit, error('Limit', 429)], runEnd(1), 'usage_limit'],
    ['a 529', [error('API Error: 529', 529)], runEnd(1), 'overload'],
    ['a lost connection', [error('Connection to the API was lost')], runEnd(1), 'network'],
    ['an unknown model', [error('Model x not found', 400)], runEnd(1), 'config'],
    ['an error with exit code 0', [error('Refused')], runEnd(0), 'failed'],
    ['a new session that is too long', tooLong, runEnd(1), 'failed'],
    ["the proxy's own 502", [error('502', 502)], seen({ kind: 'network', detail: '' }), 'network'],
    ['a redirect', [error('502', 502)], seen({ kind: 'config', detail: '' }), 'config'],
    ['a signal', [said('Working.')], runEnd('SIGKILL'), 'crash'],
    ['a signal after a first result', [success('Waiting.')], runEnd('SIGKILL'), 'crash'],
    ['silence', [], runEnd(0), 'crash'],
    ['an old CLI', [], runEnd(1, { stderrTail: "error: unknown option '--effort'" }), 'config'],
    [
      'a success despite a failed side request',
      [success('Done.')],
      runEnd(0, { upstreamFailure: { kind: 'overload', detail: '' } }),
      null,
    ],
  ])('classifies %s', async (_, events, end, kind) => {
    expect((await check(events, end)).failure?.kind ?? null).toBe(kind);
  });

  it.each<[string, unknown[], RunEnd, string]>([
    ['too long', tooLong, runEnd(1), 'session_lost'],
    ['unknown', [], runEnd(1, { stderrTail: 'No conversation found with ID' }), 'session_lost'],
    ['only overloaded', [error('tool_use overloaded', 529)], runEnd(1), 'overload'],
  ])('classifies a resumed session that is %s', async (_, events, end, kind) => {
    expect((await check(events, end, 'session-1')).failure?.kind).toBe(kind);
  });
});

describe("Claude Code's answer to an ask", () => {
  const partial = (event: object, more = {}) => ({ type: 'stream_event', event, ...more });
  const begins = partial({ type: 'content_block_start' });
  const piece = (text: string, more = {}) =>
    partial({ type: 'content_block_delta', delta: { type: 'text_delta', text } }, more);

  async function piecesOf(events: unknown[], kind: 'ask' | 'work' = 'ask') {
    const run = await claudeCode.prepare(turnLaunch({ kind }));
    return run.read(jsonLines(events)).flatMap((one) => (one.kind === 'answer' ? one.text : []));
  }

  it('comes piece by piece and once, with a paragraph for each block', async () => {
    const thought = partial({ type: 'content_block_delta', delta: { thinking: 'Hm' } });
    const pieces = await piecesOf([
      ...[begins, thought, begins, piece('Let me '), piece('look.'), said('Let me look.')],
      ...[piece("A helper's words", { parent_tool_use_id: 'toolu_1' })],
      ...[begins, piece('It is '), piece('safe.'), said('It is safe.'), success('It is safe.')],
    ]);
    expect(pieces).toEqual(['Let me ', 'look.', '\n\nIt is ', 'safe.']);
  });

  it('comes whole when the request was not streamed, without reports of failure', async () => {
    const events = [said('API Error', { error: 'unknown' }), said('It is safe.')];
    expect(await piecesOf(events)).toEqual(['It is safe.']);
    expect(await piecesOf(events, 'work')).toEqual([]);
  });
});
