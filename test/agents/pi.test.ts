import { expect, test } from 'vitest';
import type { RunEnd, TurnLaunch } from '../../server/agents/harness';
import { pi } from '../../server/agents/pi/pi';
import { SessionReader } from '../../server/agents/pi/session-reader';
import { resolveProfile } from '../../server/agents/profiles';
import { parseConfig } from '../../server/config/parse-config';
import { runEnd, turnLaunch } from './turn-launch';

const ANTHROPIC = 'https://api.anthropic.com';
const OPENAI = 'https://api.openai.com';
const LOCAL = 'http://localhost:11434';
const USAGE = { input: 10, output: 2, cacheRead: 3, cacheWrite: 1 };
const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

test.each([
  ['', 'messages', ANTHROPIC, 'anthropic'],
  ['credential = "openai"', 'responses', OPENAI, 'openai'],
  ['model = "gpt-6"', 'responses', OPENAI, 'openai'],
  ['api = "chat"', 'chat', OPENAI, 'openai'],
  [`endpoint = "${OPENAI}/v1"`, 'responses', `${OPENAI}/v1`, 'openai'],
  [`endpoint = "${LOCAL}"\nmodel = "gpt-oss:20b"`, 'chat', LOCAL, null],
  [`endpoint = "${LOCAL}"\nmodel = "claude-opus-5"`, 'messages', LOCAL, null],
  [`endpoint = "${LOCAL}"\napi = "responses"\ncredential = "team"`, 'responses', LOCAL, 'team'],
  // A key never goes to the other provider.
  ['credential = "openai"\napi = "messages"', 'messages', OPENAI, 'openai'],
  ['credential = "anthropic"\nmodel = "gpt-6"', 'messages', ANTHROPIC, 'anthropic'],
])('a profile with %j speaks %s to %s with %s', (keys, api, endpoint, credential) => {
  const { config, errors, warnings } = parseConfig(`[agents.pi]\n${keys}`);
  expect([...errors, ...warnings]).toEqual([]);
  const profile = resolveProfile(config, { agent: 'pi', type: 'task' });
  expect(profile).toMatchObject({ api, endpoint, credential });
});

test('api is pointed out on a harness that has no choice of one', () => {
  expect(parseConfig('[agents.claude-code]\napi = "chat"').warnings).toMatchObject([
    expect.stringContaining('line 2: agents.claude-code.api has no effect'),
  ]);
});

const profile = (changes: Partial<TurnLaunch['profile']>) => ({
  profile: { ...turnLaunch().profile, ...changes },
});

test('Chat Completions without a model is refused before anything runs', async () => {
  await expect(pi.prepare(turnLaunch(profile({ api: 'chat' })))).rejects.toMatchObject({
    code: 'invalid_config',
  });
});

test('Pi is kept to the folders of its environment, and takes no prompt for a command', async () => {
  const { request } = await pi.prepare(turnLaunch({ prompt: '/mcp is broken' }));
  expect(Object.keys(request.files!).filter((path) => !path.startsWith('/scratch/'))).toEqual([]);
  expect(request.command.join(' ')).toContain('--agent-dir /scratch/pi --session-dir /home/agent/');
  expect(request.stdin).toBe('Message:\n/mcp is broken');
});

test("a header of the profile's MCP server is neither run nor expanded", async () => {
  const headers = { A: '!echo hi!', B: '${HOME}' };
  const mcpServers = [{ name: 'docs', kind: 'http', url: LOCAL, headers }] as const;
  const { request } = await pi.prepare(turnLaunch(profile({ mcpServers })));
  const written = JSON.parse(request.files!['/scratch/pi/mcp.json']);
  expect(written.mcpServers.docs.headers).toEqual({ A: '$!echo hi!', B: '$${HOME}' });
});

const assistant = (stopReason: string, more = {}) => ({
  role: 'assistant',
  content: [{ type: 'text', text: 'Words.' }],
  usage: USAGE,
  stopReason,
  ...more,
});
const ended = (stopReason: string, more = {}) => ({
  type: 'message_end',
  message: assistant(stopReason, more),
});
const failed = (errorMessage: string) => ended('error', { errorMessage, usage: NO_USAGE });
const lines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

async function run(events: unknown[], end: RunEnd, launch: Partial<TurnLaunch> = {}) {
  const running = await pi.prepare(turnLaunch(launch));
  // A character at a time, since a pipe cuts where it likes.
  const shown = [...lines(events)].flatMap((piece) => running.read(piece));
  return { shown, ...running.finish(end) };
}

const rejected = (detail: string) => runEnd(0, { upstreamFailure: { kind: 'failed', detail } });
const complains = (code: number, stderrTail: string) => runEnd(code, { stderrTail });

test.each<[string, unknown[], RunEnd, string | null, string | undefined]>([
  ['an answer after a failed request', [failed('x'), ended('stop')], runEnd(0), null, undefined],
  ['no answer at all', [], runEnd(0), null, 'crash'],
  ['an exit between two requests', [ended('toolUse')], runEnd(0), null, 'crash'],
  ['a signal', [ended('stop')], runEnd('SIGKILL'), null, 'crash'],
  ['an answer that ran out of tokens', [ended('length')], runEnd(0), null, 'failed'],
  ['an overload inside an answer', [failed('server_error: Sorry')], runEnd(0), null, 'overload'],
  ['a stream that ends early', [failed('Stream ended without')], runEnd(0), null, 'network'],
  ['a model without tools', [failed('x')], rejected('m does not support tools'), null, 'config'],
  ['a rejected history', [failed('x')], rejected('prompt is too long'), 's', 'session_lost'],
  ['a rejected first prompt', [failed('x')], rejected('prompt is too long'), null, 'failed'],
  ['a Pi that lacks a flag', [], complains(1, 'Unknown option: --agent-dir'), null, 'config'],
  [
    'a session from another folder',
    [],
    complains(0, 'Session found in different project: /workspace'),
    's',
    'session_lost',
  ],
])('the failure of %s', async (_name, events, end, session, kind) => {
  expect((await run(events, end, { session })).failure?.kind).toBe(kind);
});

test('a summary counts towards the tokens, and a failed run keeps what was said whole', async () => {
  const half = ended('error', { content: [{ type: 'text', text: 'Hal' }], usage: NO_USAGE });
  const summary = { type: 'compaction_end', result: { usage: USAGE } };
  const said = ended('toolUse', { model: 'asked', responseModel: 'answered' });
  expect(await run([said, summary, half], runEnd(0))).toMatchObject({
    reply: 'Words.',
    model: 'answered',
    usage: { inputTokens: 20, outputTokens: 4, cacheReadTokens: 6, cacheWriteTokens: 2 },
  });
});

test('an answer has a paragraph for each block, and none of the thinking', async () => {
  const events = [
    ...[{ type: 'thinking_delta', delta: 'Hm' }, { type: 'text_start' }],
    ...['O', 'ne.'].map((delta) => ({ type: 'text_delta', delta })),
    ...[{ type: 'text_start' }, { type: 'text_delta', delta: 'Two.' }],
  ].map((assistantMessageEvent) => ({ type: 'message_update', assistantMessageEvent }));
  const { shown } = await run(events, runEnd(0), { kind: 'ask' });
  expect(shown).toEqual(['O', 'ne.', '\n\nTwo.'].map((text) => ({ kind: 'answer', text })));
});

test('a session id that could pass for a flag or a path is not taken', async () => {
  const events = ['--approve', '../x', 'fine'].map((id) => ({ type: 'session', id }));
  expect((await run(events, runEnd(0))).shown).toEqual([{ kind: 'session', id: 'fine' }]);
});

test('a conversation is heard once, as it was typed, from its start on', () => {
  const entry = (second: number, message: object) => ({
    ...{ type: 'message', id: `id${second}`, message },
    timestamp: new Date(second * 1000).toISOString(),
  });
  const original = [
    entry(1, assistant('stop')),
    entry(5, { role: 'user', content: '<skill name="tidy" location="x">\nAll\n</skill>\n\nnow' }),
    entry(6, { role: 'bashExecution', command: 'cat mine', excludeFromContext: true }),
    entry(7, assistant('stop')),
  ];
  const reader = new SessionReader(2000);
  reader.read(lines([{ type: 'session', id: 'first' }, ...original]));
  reader.read(lines([{ type: 'session', id: 'fork' }, ...original]));
  reader.read(`${lines([entry(8, { role: 'bashExecution', command: 'ls' })])}{"type":"mess`);

  expect(reader.end()).toMatchObject({
    messages: [
      { role: 'human', text: '/skill:tidy now' },
      { role: 'agent', text: 'Words.' },
      { role: 'human', text: '! ls' },
    ],
    usage: { inputTokens: 10 },
    session: 'fork',
  });
});
