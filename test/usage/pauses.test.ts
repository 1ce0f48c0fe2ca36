import { expect, test } from 'vitest';
import { always, fail, say } from '../support/scripted-model';
import { modelProject, outcomes, untilWaiting, withHeaders } from './limited-project';

const limited = (seconds: number) => fail(429, { headers: { 'retry-after': String(seconds) } });
const PAUSED = { reason: 'usage_limit' };

test("a provider's limit pauses its account and no other, until a new credential is stored", async () => {
  const { p, model } = await modelProject('ask', { limits: { max_concurrent_tasks: 1 } });
  model.push(limited(7200), always(say('Fine')));
  await p.start('met');
  const { waiting } = await untilWaiting(p, 'met', PAUSED);

  await p.killDaemon();
  expect(await p.start('same', '--agent', 'twin')).toMatchObject({
    ...{ status: 'working', waiting, turnCount: 0 },
    problem: { code: 'usage_limit', remedy: { command: 'lazy resume same' } },
  });
  // It gets the only slot, too.
  expect((await p.work('apart', '--agent', 'other')).status).toBe('blocked');
  expect(model.requests).toHaveLength(2);
  expect((await p.lazy('stats', 'limits')).accounts).toMatchObject([
    {
      ...{ endpoint: model.url, credential: 'anthropic', profiles: ['script', 'twin'] },
      pause: { cause: 'provider', until: waiting.until },
      waiting: ['met', 'same'],
    },
    { credential: 'openai', pause: null, windows: [] },
  ]);

  await p.run(['auth', 'set', 'anthropic'], { input: 'a-new-key\n' });
  expect(outcomes(await p.settled('met'))).toEqual(['interrupted', 'completed']);
  expect(outcomes(await p.settled('same'))).toEqual(['completed']);
  expect(model.requests.slice(2).map(({ headers }) => headers['x-api-key'])).toEqual([
    'a-new-key',
    'a-new-key',
  ]);
});

test('a resume tries now, and tells the other tasks what it learns', async () => {
  const { p, model } = await modelProject('ask');
  model.push(limited(7200), limited(3600), limited(1), always(say('Fine')));
  await p.start('a');
  const first = await untilWaiting(p, 'a', PAUSED);
  await p.start('b');

  await p.lazy('resume', 'b');
  const again = await untilWaiting(p, 'b', PAUSED);
  expect(Date.parse(again.waiting.until)).toBeLessThan(Date.parse(first.waiting.until));
  await untilWaiting(p, 'a', again.waiting);

  // This time the reset is near, and both go on at it.
  await p.lazy('resume', 'b');
  expect(outcomes(await p.settled('a'))).toEqual(['interrupted', 'completed']);
  expect(outcomes(await p.settled('b'))).toEqual(['interrupted', 'interrupted', 'completed']);
  expect(model.requests).toHaveLength(5);

  model.push(limited(7200), always(say('Fine')));
  await p.lazy('unblock', 'a', '-m', 'More');
  await untilWaiting(p, 'a', PAUSED);
  expect((await p.lazy('unblock', 'b', '-m', 'Kept words')).waiting).toMatchObject(PAUSED);
  await p.lazy('resume', 'a');
  const b = await p.settled('b');
  expect(
    b.turns.findLast(({ role, kind }) => role === 'human' && kind === 'work').content,
  ).toContain('Kept words');
});

test('a window that is past the threshold holds new turns, and an agent can read it', async () => {
  const script = `ask; lazy-agent call lazy_usage_limits '{}'`;
  const { p, model } = await modelProject(script);
  const reset = Math.ceil(Date.now() / 1000) + 3600;
  const until = new Date(reset * 1000).toISOString();
  const headers = {
    'anthropic-ratelimit-unified-5h-utilization': '0.91',
    'anthropic-ratelimit-unified-5h-reset': String(reset),
    'anthropic-ratelimit-tokens-remaining': '0',
  };
  model.push(always(withHeaders(headers)));
  const { turns } = await p.work('a');
  expect(JSON.parse(turns[1].content)).toMatchObject({
    accounts: [{ windows: [{ name: '5h', usedPercent: 91, resetsAt: until }], pause: null }, {}],
    tasks: { items: [{ task: 'a' }] },
  });

  p.configure({ usage_pause: { threshold_percent: 90 } });
  expect(await p.start('b')).toMatchObject({
    waiting: { reason: 'usage_limit', until },
    problem: { code: 'usage_threshold', message: expect.stringContaining('91% of its 5h window') },
  });
  await p.start('c');
  await p.lazy('resume', 'c');
  expect((await p.settled('c')).status).toBe('blocked');
  expect(await p.text('stats', 'limits')).toMatch(/paused until .*\n.*\n +Waiting: b\n/);

  p.configure({ usage_pause: { threshold_percent: 95 } });
  expect(await p.settled('b')).toMatchObject({ status: 'blocked', problem: null });
});

test("lazy's own review waits for a limit that it meets, and is not recorded as failed", async () => {
  const verdict = `{"verdict": "clean", "security": "None.", "data_integrity": "None."}`;
  const script = `if [ "$LAZY_TURN_KIND" = review ]
    then ask; lazy-agent call lazy_submit_review '${verdict}'
    else echo c > c; commit Add; lazy-agent call lazy_final '{}'; fi`;
  const { p, model } = await modelProject(script, { review: { mode: 'separate' } });
  model.push(limited(7200), limited(7200), always(say('Fine')));
  await p.start('t');
  await untilWaiting(p, 't', PAUSED);
  await p.lazy('resume', 't');
  await untilWaiting(p, 't', PAUSED);
  expect(model.requests).toHaveLength(2);

  await p.lazy('resume', 't');
  const { turns } = await p.settled('t');
  expect(turns.filter(({ kind, role }) => kind === 'work' && role === 'agent')).toHaveLength(1);
  const reviews = await (await p.connect()).call('lazy/reviews/list', { task: 't' });
  expect(reviews.items).toMatchObject([{ verdict: 'clean' }]);
  expect((await p.lazy('stats', 'limits')).accounts[0].pause).toBeNull();
});
