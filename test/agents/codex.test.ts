import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { codex } from '../../server/agents/codex/codex';
import { effortFor } from '../../server/agents/codex/effort';
import type { AgentFailure, TurnLaunch } from '../../server/agents/harness';
import { programsOnHost } from '../../server/hands-on/pairing/run-program';
import { project, textOf } from '../support/project';
import { sandbox, writeFiles } from '../support/sandbox';
import { scriptedServer, type ScriptedStep, sendJson } from '../support/scripted-server';
import { runEnd, turnLaunch } from './turn-launch';

const THREAD = '01a2cbdd-c3a9-7880-ab0d-26a62214e5f4';
const OTHER = '01a2cbdd-c8ae-7ce2-8e15-6a29fa6dda56';

const OPENED = [
  { id: 'initialize', result: {} },
  { id: 'thread', result: { thread: { id: THREAD }, model: 'gpt-6-sol' } },
];
const notice = (method: string, params: object) => ({
  method,
  params: { threadId: THREAD, ...params },
});
const ended = (turn: object, threadId = THREAD) => notice('turn/completed', { threadId, turn });
const COMPLETED = ended({ status: 'completed' });

/** Plays these lines to the harness as the server's, in the form that Codex 0.177.3 gives them. */
async function play(lines: object[], launch: Partial<TurnLaunch> = {}, end = runEnd(0)) {
  const run = await codex.prepare(turnLaunch(launch));
  const events = lines.flatMap((line) => run.read(`${JSON.stringify(line)}\n`));
  const result = run.finish(end);
  const written = await (run.request.stdin as Readable).toArray();
  const sent = written
    .join('')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { ...result, events, sent, request: run.request };
}

describe('failures', () => {
  const overload: AgentFailure = { kind: 'overload', detail: 'Seen by the proxy.' };
  const http = (httpStatusCode: number) => ({ httpConnectionFailed: { httpStatusCode } });

  test.each([
    [http(401), 'no', null, 'auth'],
    [http(502), 'no', { kind: 'network', detail: 'Seen.' }, 'network'],
    ['modelNotFound', 'no', null, 'config'],
    ['usageLimitExceeded', 'Quota exceeded.', overload, 'usage_limit'],
    ['rateLimitExceeded', 'Slow down.', null, 'overload'],
    ['other', 'stream disconnected before completion: stream closed', null, 'network'],
    ['other', '{"error":{"code":"invalid_encrypted_content"}}', null, 'session_lost'],
    ['cyberPolicy', 'Flagged.', null, 'failed'],
  ] as const)('%j, "%s", with %j is %s', async (codexErrorInfo, message, upstreamFailure, kind) => {
    const lines = [...OPENED, ended({ status: 'failed', error: { message, codexErrorInfo } })];
    const { failure } = await play(lines, { session: THREAD }, runEnd(0, { upstreamFailure }));
    expect(failure?.kind).toBe(kind);
  });

  test.each([
    ['invalid session id: invalid character', 'session_lost'],
    [`invalid paginated history lineage for ${THREAD}: missing source rollout`, 'session_lost'],
    ['failed to read thread: thread-store internal error', 'session_lost'],
    ['Failed to initialize session: required MCP servers failed to initialize: lazy', 'crash'],
    ['failed to load configuration: invalid type', 'config'],
  ])('a thread that is refused with "%s" is %s, and no turn begins', async (message, kind) => {
    const lines = [OPENED[0], { id: 'thread', error: { message } }];
    const { failure, sent } = await play(lines, { session: THREAD });
    expect(failure?.kind).toBe(kind);
    expect(sent.at(-1).method).toBe('thread/resume');
  });

  test("is not done when only a helper's turn has ended", async () => {
    const { failure } = await play([...OPENED, ended({ status: 'completed' }, OTHER)]);
    expect(failure?.kind).toBe('crash');
  });

  test('ends a Codex that runs a command without the hook', async () => {
    const item = { type: 'commandExecution', command: 'ls' };
    const { failure, events } = await play([
      ...OPENED,
      notice('item/started', { item }),
      COMPLETED,
    ]);
    expect(events.at(-1)).toEqual({ kind: 'give_up' });
    expect(failure).toMatchObject({ kind: 'config', detail: expect.stringContaining('hook') });
  });
});

test('refuses a question that no one could answer, and sends no half of a character', async () => {
  const lines = [...OPENED, { id: 7, method: 'item/tool/requestUserInput' }, COMPLETED];
  const { sent } = await play(lines, { prompt: 'Cut \ud83d' });
  expect(sent.slice(-2)).toMatchObject([
    { params: { input: [{ text: 'Cut \ufffd' }] } },
    { id: 7, error: { code: -32601 } },
  ]);
});

test("counts a helper's tokens, and no report twice", async () => {
  const report = (threadId: string, turnId: string, total: number) => {
    const last = { inputTokens: 10, cachedInputTokens: 3, outputTokens: 1 };
    const tokenUsage = { total: { inputTokens: total }, last };
    return notice('thread/tokenUsage/updated', { threadId, turnId, tokenUsage });
  };
  const { usage } = await play([
    ...OPENED,
    report(THREAD, 'earlier', 500),
    notice('turn/started', { turn: { id: 'now' } }),
    ...[500, 510, 510].map((total) => report(THREAD, 'now', total)),
    notice('turn/started', { threadId: OTHER, turn: { id: 'helping' } }),
    report(OTHER, 'helping', 10),
  ]);
  expect(usage).toEqual({
    ...{ inputTokens: 14, outputTokens: 2 },
    ...{ cacheReadTokens: 6, cacheWriteTokens: null },
  });
});

test.each([
  [null, 'max', 'max'],
  ['gpt-6.1-sol', 'max', 'max'],
  ['openai/gpt-5.5', 'max', 'xhigh'],
  ['gpt-5-codex', 'xhigh', 'high'],
  ['gpt-oss:20b', 'max', 'high'],
  ['qwen3-coder', 'low', 'low'],
] as const)('asks %s for %s effort as %s', (model, effort, sent) => {
  expect(effortFor(model, effort)).toBe(sent);
});

test.each([
  [200, { allowed: true }, null],
  [200, { allowed: false, reason: 'Not that.' }, 'Not that.'],
  [200, {}, 'denies'],
  [401, { allowed: true }, 'could not judge'],
  [null, {}, 'could not judge'],
])('the hook takes a %s with %j as the denial %j', async (status, body, reason) => {
  const step: ScriptedStep<unknown> = (response) =>
    status === null ? response.destroy() : sendJson(response, status, body);
  const judge = await scriptedServer([step], { onTheSide: () => null, exhausted: step });
  const scratch = join(sandbox().folder, "it's here");
  const { environment } = turnLaunch();
  const { request } = await play([], {
    environment: {
      ...{ ...environment, isolation: 'none', paths: { ...environment.paths, scratch } },
      urls: { ...environment.urls, model: judge.url },
    },
  });
  const { '/home/agent/.codex/config.toml': settings, ...files } = request.files!;
  writeFiles('/', files);
  const { command } = parse(settings).hooks['PreToolUse'][0].hooks[0];

  const printed = await new Promise<string>((done, fail) => {
    const hook = execFile('/bin/sh', ['-c', command], { env: request.env }, (error, stdout) =>
      error ? fail(error) : done(stdout),
    );
    hook.stdin!.end(JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' } }));
  });

  expect(judge.requests).toMatchObject([
    {
      path: '/.lazy/judge',
      headers: { authorization: 'Bearer placeholder' },
      body: { name: 'Bash', input: { command: 'ls' } },
    },
  ]);
  const denial = {
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining(reason ?? ''),
  };
  if (reason === null) expect(printed).toBe('');
  else expect(JSON.parse(printed).hookSpecificOutput).toMatchObject(denial);
});

test('lazy gives up on a server that goes on asking and reads nothing', async () => {
  const flood = Array.from({ length: 100 }, () => OPENED[1]);
  const { failure, events, sent } = await play([OPENED[0], ...flood], {
    prompt: 'a'.repeat(2 ** 20),
  });
  expect(events).toContainEqual({ kind: 'give_up' });
  expect(failure?.detail).toContain('without reading');
  expect(sent.length).toBeLessThan(50);
});

describe('on the host', () => {
  test("a reader is in Codex's own sandbox", async () => {
    const environment = { ...turnLaunch().environment, isolation: 'none' as const };
    const { sent } = await play(OPENED, { kind: 'review', environment });
    expect(sent[2].params).toMatchObject({ sandbox: 'read-only', ephemeral: true });
  });

  test("a turn keeps out of the person's own files, and says when Codex is missing", async () => {
    const p = project();
    const own = join(p.env.HOME, '.codex');
    writeFiles(own, { 'config.toml': 'mine' });
    const command = ['sh', '-c', 'echo "$CODEX_HOME" > ~/seen; exec no-such-codex'];
    const profile = { command, endpoint: 'http://127.0.0.1:1', env: { CODEX_HOME: own } };
    p.configure({ agents: { codex: profile } });
    const task = await p.work('t', '--agent', 'codex');

    expect(task.problem).toMatchObject({
      code: 'agent_misconfigured',
      message: expect.stringContaining('Install it where the agent runs'),
    });
    expect(textOf(p.homeFile(task, 'seen')).trim()).toBe(p.homeFile(task, '.codex'));
    expect([readdirSync(own), textOf(join(own, 'config.toml'))]).toEqual([['config.toml'], 'mine']);
  });

  test("a pairing is found among the person's sessions by its mark", async () => {
    const home = sandbox().folder;
    const session = 'd0b9c0de-0000-4000-8000-000000000000';
    const command = codex.interactive!.onHost({ session, briefing: '/b.md', folder: '/w' });
    expect(command).toContain('projects={"/w"={trust_level="untrusted"}}');
    const rollout = (meta: object, text: string, timestamp = '2030-01-01T00:00:00Z') =>
      [
        { type: 'session_meta', payload: { id: THREAD, source: 'cli', cwd: '/w', ...meta } },
        {
          ...{ timestamp, type: 'event_msg' },
          payload: { type: 'item_completed', item: { type: 'UserMessage', content: [{ text }] } },
        },
      ]
        .map((row) => JSON.stringify(row))
        .join('\n');
    writeFiles(join(home, 'sessions/2030/01/01'), {
      'marked.jsonl': rollout({ command }, 'Marked'),
      'cleared.jsonl': rollout({ id: OTHER }, 'Cleared', '2030-01-01T00:01:00Z'),
      'earlier.jsonl': rollout({}, 'Earlier', '2001-01-01T00:00:00Z'),
      'helper.jsonl': rollout({ source: { subagent: {} } }, 'Helper'),
      'elsewhere.jsonl': rollout({ cwd: '/private' }, 'Elsewhere'),
    });
    const heard = async (sessions: { only: string } | { beside: string }) => {
      const part = { since: Date.parse('2020-01-01'), sessions };
      const { messages } = await codex.interactive!.read(
        programsOnHost({ CODEX_HOME: home }),
        part,
      );
      return messages.map(({ text }) => text);
    };

    expect(await heard({ only: session })).toEqual(['Marked']);
    expect(await heard({ beside: session })).toEqual(['Marked', 'Cleared']);
    expect(await heard({ beside: 'never-begun' })).toEqual([]);
  });
});
