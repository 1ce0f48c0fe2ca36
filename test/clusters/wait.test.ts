import { beforeEach, expect, test } from 'vitest';
import { mcpClient } from '../support/mcp-client';
import { suiteProject } from '../support/suite-project';
import { AGENTS, puppet } from './puppet';

const p = suiteProject({ config: { agents: AGENTS } });
const CLUSTER = ['--type', 'cluster'];

beforeEach(() => p.resetConfig({ agents: AGENTS }));

test('with one slot, a waiting agent gives it up, and has it back before those that queue', async () => {
  p.configure({ limits: { max_concurrent_tasks: 1 } });
  const lead = await puppet(p, 'lead');
  await p.start('stranger', '--agent', 'worker');
  const later = await p.start('later', '--agent', 'worker');
  expect(later.waiting).toMatchObject({ reason: 'slot', position: 2 });

  const answer = lead.call('wait', { task_id: 'stranger' });
  await lead.until('stranger', { turnCount: 1, waiting: null });
  const waiting = await lead.get();
  expect(waiting).toMatchObject({
    status: 'working',
    waiting: { reason: 'task', until: expect.any(String), on: ['stranger'] },
  });
  // Its agent is running, so a person cannot go first as with other waits.
  expect(waiting.actions).not.toContain('unblock');
  expect((await p.lazy('stats', 'limits')).slots).toMatchObject({ running: ['stranger'] });

  await lead.finish('stranger');
  expect(await answer).toMatchObject({
    timed_out: false,
    task: { code: 'stranger', status: 'blocked', final_note: 'All done', reply: 'Reply 1' },
    next: expect.stringContaining('lazy_diff'),
  });
  expect((await lead.get()).waiting).toBeNull();
  expect((await lead.get('later')).waiting).toMatchObject({ reason: 'slot' });

  // Now the slot is taken when the awaited task ends, so the answer has to wait for it.
  await p.lazy('unblock', 'stranger', '-m', 'Again');
  const second = lead.call('wait', { task_id: ['stranger'] });
  await lead.until('later', { turnCount: 1, waiting: null });
  await p.lazy('close', 'stranger');
  expect((await lead.get()).waiting).toMatchObject({ reason: 'task' });
  await lead.finish('later');
  expect((await second).task).toMatchObject({ status: 'abandoned' });
  await p.lazy('close', 'lead');
});

test('a wait outlasts the watchdog, and a time-out is an answer', async () => {
  const slow = await p.start('slow', '--agent', 'worker');
  // It shows signs of life for as long as it is not inside the call.
  const script = `(while [ ! -e "$HOME/inside" ]; do echo . >&2; sleep 0.1; done) &
    lazy-agent call lazy_wait '{"task_id": "slow", "timeout_seconds": 8}'; touch "$HOME/inside"`;
  p.configure({
    agent: { watchdog_output_timeout_ms: 5000 },
    agents: { patient: { harness: 'command', command: ['sh', '-c', script] } },
  });
  const patient = await p.start('patient', '--agent', 'patient');
  const client = await p.connect();
  await expect
    .poll(async () => {
      const { waiting, status } = await client.call('lazy/tasks/get', { task: 'patient' });
      return waiting !== null || status !== 'working';
    })
    .toBe(true);
  p.release(patient, 'inside');

  const { turns } = await p.settled('patient');
  expect(turns[1].outcome).toBe('completed');
  expect(JSON.parse(turns[1].content)).toMatchObject({
    timed_out: true,
    still_waiting_for: ['slow'],
  });
  p.release(slow, 'go');
  await p.settled('slow');
});

test('no task waits for itself or in a circle, and a stop ends a wait', async () => {
  const [one, two] = [await puppet(p, 'one'), await puppet(p, 'two')];
  expect(await one.call('wait', { task_id: 'one' })).toContain('cannot wait for itself');
  expect(await one.call('wait', { task_id: 'nobody' })).toContain('No task has the code');
  expect(await one.call('wait')).toMatchObject({ timed_out: false, task: null });

  one.order(`lazy-agent call lazy_wait '{"task_id": "two"}'`);
  await one.until('one', { waiting: { reason: 'task' } });
  expect(await two.call('wait', { task_id: 'one' })).toContain('each would wait for the other');
  expect(await p.lazy('stop', 'one')).toMatchObject({ status: 'blocked', waiting: null });
  expect((await two.call('wait', { task_id: 'one' })).task.standing).toBe('was stopped');
  await p.lazy('stop', 'two');
});

test('a cluster that ends its turn is woken by a subtask, through a kill, until its turns run out', async () => {
  p.configure({ limits: { max_concurrent_tasks: 1, max_turns_without_human: 1 } });
  const lead = await puppet(p, 'sleeper', ...CLUSTER);
  await lead.startSubtask('first');
  expect(p.prompt(lead.task, 1)).toContain('This task is a cluster');
  expect(await lead.startSubtask('second')).toMatchObject({ waiting_for: 'slot' });
  lead.endTurn();
  await lead.until('sleeper', { status: 'working', waiting: { reason: 'subtasks', until: null } });

  await p.killDaemon();
  const first = await p.lazy('show', 'first');
  expect((await p.lazy('show', 'sleeper')).waiting).toMatchObject({ reason: 'subtasks' });
  p.release(first, 'go');
  // The second was in line before the cluster's turn.
  p.release(await p.lazy('show', 'second'), 'go');
  await expect.poll(() => p.lazy('show', 'sleeper')).toMatchObject({ turnCount: 2 });
  expect(await lead.call('accept', { task_id: 'first' })).toMatchObject({ accepted: 'first' });
  expect(p.prompt(lead.task, 2)).toContain('- `first` is ready for review: Do first');

  await lead.startSubtask('third');
  lead.endTurn();
  expect(await p.settled('sleeper')).toMatchObject({
    status: 'blocked',
    problem: { code: 'agent_turns_spent' },
  });
  expect(await p.text('messages')).toContain('sleeper needs a person');
  await p.lazy('close', 'third');
});

test('a subtask that came back between two waits is not missed, and is with its cluster till that rests', async () => {
  const lead = await puppet(p, 'tender', ...CLUSTER);
  await lead.startSubtask('quick');
  await lead.startSubtask('tardy');
  await lead.finish('quick');
  await lead.until('quick', { status: 'blocked', withCluster: true });
  const queued = async () => (await p.lazy('blocked')).map(({ code }) => code);
  expect(await queued()).not.toContain('quick');
  expect(await p.text('list')).toMatch(
    /tender .*\(0 of 2 accepted, 1 running\).*\n.*quick +blocked \(with its cluster\)/,
  );

  expect(await lead.call('wait')).toMatchObject({
    task: { code: 'quick' },
    subtasks: { running: ['tardy'], awaiting_you: ['quick'] },
  });
  const next = lead.call('wait');
  await lead.until('tender', { waiting: { on: ['tardy'] } });
  await lead.finish('tardy');
  expect((await next).task.code).toBe('tardy');

  lead.endTurn();
  expect(await p.settled('tender')).toMatchObject({ status: 'blocked', turnCount: 1 });
  expect(await queued()).toEqual(expect.arrayContaining(['tender', 'quick', 'tardy']));
});

test("a cluster is not told the value of a subtask's variable", async () => {
  const value = 'a-made-up-secret-value';
  await p.lazy('create', '--code', 'outer', '--goal', 'G', '--agent', 'puppet', ...CLUSTER);
  await p.lazy('create', '--code', 'keyed', '--goal', `Use ${value}`, '--parent', 'outer');
  await p.run(['env', 'set', 'keyed', 'KEY'], { input: value });
  const outer = await p.lazy('start', 'outer');
  await expect.poll(() => p.prompt(outer, 1)).toContain('not been started: Use [masked:KEY]');
  await p.lazy('stop', 'outer');
});

test('a reason that is cut inside a value does not give its start away', async () => {
  const value = 'wombat-4c1f9e07b2d6';
  await p.start('halted', '--agent', 'worker');
  const client = await p.connect();
  await client.call('lazy/env/set', { task: 'halted', name: 'KEY', value });
  await client.call('lazy/tasks/stop', { task: 'halted', reason: '-'.repeat(3990) + value });
  const { task } = await (await mcpClient(p)).call('lazy_wait', { task_id: 'halted' });
  expect(task.stop_reason).toMatch(/^-+…$/);
});
