import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, onTestFinished, test } from 'vitest';
import { ModelRequest } from '../../server/proxy/wire/model-request';
import { TokenCounter } from '../../server/usage/stats/token-counter';
import { ToolRecorder } from '../../server/usage/stats/tool-recorder';
import { toolStats } from '../../server/usage/stats/tools';
import { BUNDLES } from '../support/project';
import { addTask, openStore, PERSON } from '../support/store';
import { addTurn, request, usage } from './seed';

const TOKENIZER = join(BUNDLES, 'daemon-tokenizer.mjs');
const DAY = 86_400_000;
const TEXT = 'export function add(a, b) {\n  return a + b; // 加法\n}\n';
const SIZE = countTokens(TEXT);

const call = (id: string, name = 'Read') => ({ id, name });
const result = (callId: string, text = TEXT) => ({ callId, text });
const exactly = (tokens: number) => ({ tokens, isPartial: false });

function recording({ script = TOKENIZER, store = openStore() } = {}) {
  const errors: string[] = [];
  const log = { error: (message: string) => void errors.push(message) };
  const counter = new TokenCounter(script, log);
  const toolRecorder = new ToolRecorder({ store, counter, retentionDays: () => 30, log });
  onTestFinished(() => toolRecorder.close());
  const task = store.tasks.withCode('t') ?? addTask(store, 't');
  return {
    ...{ store, task, counter, errors, toolRecorder },
    see: (more: Parameters<typeof request>[1], of = task) => toolRecorder.record(request(of, more)),
    read: (more = {}) => toolStats({ store, toolRecorder }, { task: 't', subtree: false, ...more }),
  };
}

test('a result counts once, however often it is sent and across a restart', async () => {
  const first = recording();
  expect((await first.read()).record).toBeNull();
  first.see({ toolCalls: [call('a'), call('b'), call('c', 'Bash')] });
  const results = [{ ...result('a'), outcome: 'error' as const }, result('b', TEXT + TEXT)];
  first.see({ toolResults: results, status: 529, usage: null });
  first.see({ toolResults: results });
  first.see({ toolResults: [result('x')], isSideRequest: true });
  expect(first.counter.isRunning).toBe(false);
  await first.toolRecorder.close();

  const second = recording({ store: first.store });
  second.see({ toolResults: [...results, result('never-seen')] });
  expect((await second.read()).record).toMatchObject({
    requests: 3,
    observedTokens: exactly(330),
    tools: [
      {
        name: 'Read',
        calls: 2,
        tokens: exactly(3 * SIZE),
        share: 1,
        perCall: Math.round(1.5 * SIZE),
        errors: { count: 1, isPartial: true },
      },
      {
        name: 'Bash',
        calls: 1,
        tokens: { tokens: null },
        share: null,
        perCall: null,
        errors: null,
      },
    ],
    total: { calls: 3, tokens: exactly(3 * SIZE) },
    unseenCalls: { results: 1, tokens: exactly(SIZE) },
    unmeasuredResults: 0,
  });
  expect([...first.errors, ...second.errors]).toEqual([]);
});

test('a server that gives every call the same id still has each one counted', async () => {
  const { see, read } = recording();
  see({ toolCalls: [call('call_0')] });
  see({ toolResults: [result('call_0')], toolCalls: [call('call_0')] });
  see({ toolResults: [result('call_0')] });
  expect((await read()).record.tools).toMatchObject([{ calls: 2, tokens: exactly(2 * SIZE) }]);
});

test('what could not be measured is not recorded, and makes its sums lower bounds', async () => {
  const broken = recording({ script: join(BUNDLES, 'missing.mjs') });
  broken.see({ toolCalls: [call('a')], usage: null });
  broken.see({ toolResults: [result('a')], toolCalls: [call('b'), call('c')] });
  expect((await broken.read()).record).toMatchObject({
    observedTokens: { tokens: 110, isPartial: true },
    tools: [{ tokens: { tokens: null } }],
    unmeasuredResults: 1,
  });
  expect(broken.errors).toHaveLength(1);

  const { see, read } = recording({ store: broken.store });
  see({ toolResults: [result('b', 'x'.repeat(17_000_000)), result('c')] });
  expect((await read()).record).toMatchObject({
    tools: [{ calls: 3, tokens: { tokens: SIZE, isPartial: true }, perCall: SIZE }],
    unmeasuredResults: 2,
  });
});

test('a subtree merges tools by name, and says how many turns it lacks', async () => {
  const { store, task, see, read } = recording();
  const [child, grandchild] = [addTask(store, 'child'), addTask(store, 'grandchild')];
  store.tasks.moveUnder(child.id, { parent: 't', target: task.branch });
  store.tasks.moveUnder(grandchild.id, { parent: 'child', target: child.branch });
  for (const each of [task, child, grandchild]) addTurn(store, each, usage(1));
  for (const each of [task, grandchild]) {
    see({ toolCalls: [call('a')] }, each);
    see({ toolResults: [result('a')] }, each);
  }
  expect((await read()).record).toMatchObject({
    total: { tokens: exactly(SIZE) },
    unrecordedTurns: 0,
  });
  expect((await read({ subtree: true })).record).toMatchObject({
    tools: [{ name: 'Read', calls: 2, tokens: { tokens: 2 * SIZE, isPartial: true } }],
    unrecordedTurns: 1,
  });
});

test('old calls leave the window but not the record, and an open task keeps its last ones', async () => {
  const { store, task, see, read } = recording();
  const startedAt = Date.now() - 40 * DAY;
  const ids = Array.from({ length: 700 }, (_, index) => `old-${index}`);
  see({ startedAt, toolCalls: ids.map((id) => call(id)) });
  see({ startedAt, toolResults: ids.map((id) => result(id)) });
  await read();
  see({ toolResults: [result('old-699')], toolCalls: [call('new', 'Bash')] });

  expect((await read()).record).toMatchObject({
    total: { calls: 701, tokens: exactly(700 * SIZE) },
    unseenCalls: { results: 0 },
  });
  expect(await read({ since: '1d' })).toMatchObject({
    window: { prunedUntil: null },
    record: { requests: 1, observedTokens: exactly(110), tools: [{ name: 'Bash', calls: 1 }] },
  });
  expect(await read({ since: '60d' })).toMatchObject({
    window: { prunedUntil: new Date(startedAt).toISOString() },
    record: { total: { calls: 101, tokens: { isPartial: true } } },
  });

  store.tasks.transition(task.id, 'abandoned', { actor: PERSON });
  store.toolRecords.prune({ before: 0, keep: 5, limit: 500 });
  expect((await read({ since: '60d' })).record.total.calls).toBe(5);
});

test('the counter takes control tokens and endless runs, ends when idle, and starts again', async () => {
  const counter = new TokenCounter(
    TOKENIZER,
    { error: (_, error) => expect.fail(String(error)) },
    10,
  );
  onTestFinished(() => counter.close());
  expect(await counter.measure('')).toBe(0);
  expect(await counter.measure('<|endoftext|>')).toBeGreaterThan(1);
  expect(await counter.measure('a'.repeat(1_000_000))).toBe(1000 * countTokens('a'.repeat(1000)));
  await expect.poll(() => counter.isRunning).toBe(false);
  expect(await counter.measure(TEXT)).toBe(SIZE);
});

test('only a result in the Messages format says whether it is an error', () => {
  const content = [{ type: 'tool_result', is_error: true }, { type: 'tool_result' }];
  const sent = ModelRequest.of({ messages: [{ role: 'user', content }, { role: 'tool' }] });
  const outcomes = sent.newestToolResults().map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['error', 'ok', undefined]);
});
