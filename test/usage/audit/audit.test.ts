import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { asksModel, asksPolicy } from '../../support/model-client';
import { project, shellAgent } from '../../support/project';
import { fail, say, scriptedModel } from '../../support/scripted-model';

const [KEY, SPARE_KEY, VARIABLE] = ['made-up-own-key-1', 'made-up-spare-key-2', 'made-up-value-3'];

test('a fallback, its latency and a denial are on record, without a secret, after a restart', async () => {
  const own = await scriptedModel([say('One'), fail(529, { message: `Too much: ${KEY} words` })]);
  const spare = await scriptedModel([say('Two')]);
  const denied = asksPolicy('Read', { file_path: `/workspace/${VARIABLE}/.env` });
  const script = [asksModel(), asksModel(), denied, denied].join('\n');
  const p = project({
    config: {
      agents: {
        script: shellAgent(script, { endpoint: own.url, credential: 'own' }),
        other: shellAgent(asksModel(), { endpoint: own.url }),
      },
      proxy: { fallback: [{ endpoint: spare.url, credential: 'spare', model: 'smaller' }] },
    },
  });
  expect(await p.text('stats', 'latency')).toContain('No model request is recorded.');
  await p.run(['auth', 'set', 'own'], { input: KEY });
  await p.run(['env', 'set', '--project', 'TOKEN'], { input: VARIABLE });
  await p.lazy('create', '--code', 't', '--goal', 'Ask');
  expect(await p.refusal('start', 't')).toMatchObject({
    code: 'missing_credential',
    message: expect.stringContaining('[[proxy.fallback]] of the agent profile "script" needs'),
    remedy: { command: 'lazy auth set spare' },
  });
  await p.run(['auth', 'set', 'spare'], { input: SPARE_KEY });
  await p.lazy('start', 't');
  expect((await p.settled('t')).turns.at(-1).content).toBe('200\n200');
  expect(spare.requests).toMatchObject([
    { headers: { 'x-api-key': SPARE_KEY }, body: { model: 'smaller' } },
  ]);
  await p.lazy('daemon', 'restart');

  const { items } = await p.lazy('stats', 'audit');
  expect(items.toReversed()).toMatchObject([
    { kind: 'request', task: 't', turn: 1, target: own.url, outcome: 'allowed' },
    { target: own.url, outcome: 'failed', reason: 'overload', request: { status: 529 } },
    { target: spare.url, outcome: 'allowed', request: { isFallback: true, agent: 'script' } },
    { kind: 'denial', outcome: 'denied' },
    { kind: 'denial', outcome: 'denied' },
  ]);
  const first = await p.lazy('stats', 'audit', '--kind', 'request', '--limit', '2');
  const rest = await p.lazy('stats', 'audit', '--kind', 'request', '--cursor', first.next);
  expect([...first.items, ...rest.items]).toEqual(items.slice(2));
  expect(await p.text('stats', 'audit', '--outcome', 'failed')).toMatch(/failed .*overload, 529/);
  expect((await p.lazy('stats', 'latency')).endpoints).toMatchObject([
    { endpoint: own.url, requests: 2, failed: 1, totalMs: { p50: items[4].request.totalMs } },
    { endpoint: spare.url, requests: 1, asFallback: 1 },
  ]);
  const task = await p.lazy('show', 't');
  const setting = 'proxy.policy.deny_secret_path_reads';
  expect(task.denials).toMatchObject([{ kind: 'tool', count: 2, turn: 1, setting }]);
  expect(await p.text('status', 't')).toMatch(/Denied\n.*2 times.*\n.*deny_secret_path_reads/);

  const logs = dirname(p.layout().audit);
  const files = readdirSync(logs).filter((name) => name.startsWith('audit'));
  const stored = files.map((name) => readFileSync(join(logs, name), 'latin1')).join();
  expect(stored).toContain(own.url);
  for (const secret of [KEY, SPARE_KEY, VARIABLE, 'Too much']) {
    expect(stored + JSON.stringify(task.denials)).not.toContain(secret);
  }

  // The fallback is the default profile's alone.
  own.push(fail(529));
  expect((await p.work('u', '--agent', 'other')).turns.at(-1).content).toBe('529');
  expect((await p.lazy('stats', 'latency', '--task', 'u')).endpoints).toMatchObject([
    { endpoint: own.url, failed: 1, firstByteMs: null },
  ]);
});
