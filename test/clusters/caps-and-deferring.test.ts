import { beforeEach, expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { shellAgent } from '../support/project';
import { suiteProject } from '../support/suite-project';
import { AGENTS, puppet } from './puppet';

const p = suiteProject({ config: { agents: AGENTS } });

const FINDING = { severity: 'high', file: 'solo', body: 'It is wrong.' };

beforeEach(() => p.resetConfig({ agents: AGENTS }));

test.each([
  { type: 'cluster', limits: { max_fix_rounds: 1 }, key: 'max_fix_rounds' },
  {
    type: 'task',
    limits: { max_turns_without_human: 2, max_fix_rounds: 0 },
    key: 'max_turns_without_human',
  },
])('the agent of a $type is held to $key until a person acts', async ({ type, limits, key }) => {
  p.configure({ limits });
  const lead = await puppet(p, `capped-${type}`, '--type', type);
  const code = `part-of-${type}`;
  const sendBack = (feedback: string) => lead.call('unblock', { task_id: code, feedback });
  const comeBack = async () => {
    await lead.finish(code);
    await lead.call('wait');
  };
  await lead.startSubtask(code);
  await comeBack();
  expect(await sendBack('Once')).toMatchObject({ status: 'working' });
  await comeBack();

  expect(await sendBack('Twice')).toMatch(new RegExp(`limits.${key} allows[^]*lazy_defer`));
  expect(await lead.call('resume', { task_id: code })).toContain(key);
  expect(await lead.get(code)).toMatchObject({ turnCount: 2, queuedFeedback: [] });
  expect(await p.text('messages')).toContain(`${code} needs a person`);

  await p.lazy('comment', code, '-m', 'One more go.');
  expect(await p.text('messages')).not.toContain(`${code} needs a person`);
  expect(await sendBack('Thrice')).toMatchObject({ status: 'working' });
  await p.lazy('stop', lead.task.code);
  await p.lazy('stop', code);
});

test('the builder waits, and is held to the cap even by way of a review that would fix', async () => {
  const finding = {
    verdict: 'needs_work',
    security: 'Fine.',
    data_integrity: 'Fine.',
    findings: [FINDING],
  };
  const script = `[ $LAZY_TURN_KIND != review ] || exec lazy-agent call lazy_submit_review '${JSON.stringify(finding)}'
    echo $turn > solo; commit Work`;
  p.configure({
    agents: { faulted: shellAgent(script) },
    limits: { max_turns_without_human: 1 },
    review: { auto_fix: true },
  });
  const builder = await mcpClient(p);
  const named = { task_id: 'solo' };
  await p.lazy('create', '--goal', 'Alone', '--code', 'solo', '--agent', 'faulted');
  await builder.call('lazy_start', named);
  expect((await builder.call('lazy_wait', named)).task).toMatchObject({ status: 'blocked' });

  expect(await builder.refusal('lazy_resume', named)).toContain('lazy unblock solo');
  expect(await builder.call('lazy_review', named)).toMatchObject({ verdict: 'needs_work' });
  expect(await p.settled('solo')).toMatchObject({ turnCount: 2 });

  await p.lazy('resume', 'solo');
  await p.settled('solo');
  await builder.call('lazy_resume', named);
  expect(await p.settled('solo')).toMatchObject({ turnCount: 4 });
});

test('a cluster finishes without a deferred subtask, which moves up with its work', async () => {
  const lead = await puppet(p, 'whole', '--type', 'cluster');
  for (const code of ['kept', 'hard']) await lead.startSubtask(code);
  await lead.call('create', { goal: 'Not needed', code: 'spare' });
  await lead.call('close', { task_id: 'spare' });
  const defer = () => lead.call('defer', { task_id: 'hard', reason: 'Needs a decision' });
  expect(await defer()).toContain('Stop it first');
  for (const code of ['kept', 'hard']) {
    await lead.finish(code);
    await lead.call('wait', { task_id: code });
  }
  await lead.call('accept', { task_id: 'kept' });
  expect(await lead.call('final')).toMatch(/1 open subtask: hard[^]*lazy_defer/);

  expect(await defer()).toEqual({ deferred: 'hard' });
  expect((await p.lazy('blocked')).map(({ code }) => code)).toContain('hard');
  expect(await lead.call('final')).toMatchObject({ final: true });
  lead.endTurn();
  const progress = { accepted: 1, expected: 1, closed: 1, running: [], deferred: ['hard'] };
  expect((await p.settled('whole')).cluster).toEqual(progress);
  expect(await p.text('show', 'whole')).toContain('1 of 1 accepted · deferred hard · 1 closed');
  expect(await p.text('show', 'hard')).toMatch(/Deferred +by agent of whole: Needs a decision/);
  expect((await p.lazy('status', 'whole')).warnings).toEqual([
    expect.stringMatching(/1 deferred subtask.*main.*hard/),
  ]);

  await p.lazy('accept', 'whole');
  expect(p.git('show', '--format=', '--name-only')).toBe('kept');
  await lead.until('hard', {
    parent: null,
    moving: false,
    deferred: { reason: 'Needs a decision' },
  });
  expect(await p.lazy('accept', 'hard')).toMatchObject({ status: 'complete', deferred: null });
  expect(p.git('show', '--format=', '--name-only')).toBe('hard');
});

test('a person defers a subtask and takes that back, as does its next turn', async () => {
  await p.work('base', '--type', 'cluster');
  await p.lazy('create', '--goal', 'Later', '--code', 'later', '--parent', 'base');
  expect((await p.refusal('defer', 'base')).code).toBe('not_a_subtask');
  expect((await p.refusal('undefer', 'later')).code).toBe('not_deferred');
  expect((await p.refusal('defer', 'later', '--reason', 'x'.repeat(2001))).message).toContain(
    '2,000',
  );

  expect((await p.lazy('defer', 'later', '--reason', 'Next week')).deferred).toMatchObject({
    reason: 'Next week',
    actor: 'human',
  });
  expect((await p.lazy('show', 'base')).cluster).toMatchObject({ expected: 0 });
  expect((await p.lazy('undefer', 'later')).deferred).toBeNull();
  expect((await p.lazy('show', 'base')).cluster).toMatchObject({ expected: 1, deferred: [] });

  await p.lazy('defer', 'later');
  expect((await p.lazy('start', 'later')).deferred).toBeNull();
  await p.settled('later');
});
