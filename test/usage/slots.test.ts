import { expect, test } from 'vitest';
import { ADDS_C, project, shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { untilWaiting } from './limited-project';

const WAITS = `await_file go; ${ADDS_C}`;
const slot = (position: number) => ({ reason: 'slot', until: null, position });
const oneSlot = (agent = WAITS) =>
  project({ agent, config: { limits: { max_concurrent_tasks: 1 } } });
const queueOf = async (p) => (await p.lazy('stats', 'limits')).slots.queue.map(({ task }) => task);

test('tasks queue in order of arrival, and keep their place through feedback and a restart', async () => {
  const p = oneSlot();
  await p.lazy('create', '--code', 'older', '--goal', 'Made first, started last');
  const first = await p.start('first');
  const said = await p.text('start', '--code', 'second', '--goal', 'Second');
  expect(said).toContain('second is waiting: #1 in line for a slot');
  const older = await p.lazy('start', 'older');
  expect(older).toMatchObject({ status: 'working', waiting: slot(2), problem: null, turnCount: 0 });
  expect(await p.text('list')).toMatch(/older +working \(#2 in line for a slot\)/);
  expect(await p.lazy('blocked')).toEqual([]);

  const { daily } = await p.lazy('stats', 'limits');
  expect(daily).toMatchObject({ limit: null, used: null, left: null, uncountedTurns: 1 });

  const second = await p.lazy('unblock', 'second', '-m', 'Mind the gap');
  expect(second.waiting).toEqual(slot(1));
  expect((await p.lazy('resume', 'older')).waiting).toEqual(slot(2));
  const waiter = p.background('wait', 'older');
  await expect.poll(() => waiter.output.stderr).toContain('older is waiting for a slot');
  waiter.child.kill();
  await waiter.exited;

  await p.killDaemon();
  expect((await p.lazy('stats', 'limits')).slots).toEqual({
    ...{ limit: 1, used: 1, running: ['first'] },
    queue: [
      { task: 'second', position: 1 },
      { task: 'older', position: 2 },
    ],
  });

  p.release(first, 'go');
  await untilWaiting(p, 'older', slot(1));
  await expect.poll(() => textOf(p.homeFile(second, 'prompt-1'))).toContain('Mind the gap');
  expect(p.prompt(second, 1)).toContain('Second');
  p.release(second, 'go');
  p.release(older, 'go');
  expect(await p.settled('older')).toMatchObject({ status: 'blocked', waiting: null });
});

test('stop and close leave the queue, and a raised limit lets tasks go', async () => {
  const p = oneSlot();
  for (const code of ['a', 'b', 'c', 'd', 'e']) await p.start(code);
  expect(await p.lazy('stop', 'b')).toMatchObject({ status: 'backlog', waiting: null });
  await p.lazy('close', 'c');
  await untilWaiting(p, 'd', slot(1));

  const { pid } = await p.lazy('daemon', 'status');
  writeFiles(p.root, { 'lazy.toml': '[limits\n' });
  expect(await queueOf(p)).toEqual(['d', 'e']);
  p.configure({ limits: { max_concurrent_tasks: 2 } });
  await untilWaiting(p, 'e', slot(1));
  expect(await p.text('stats', 'limits')).toMatch(/Slots +2 of 2 in use: a, d\n +Waiting: e\n/);
  await p.lazy('config', 'set', 'limits.max_concurrent_tasks', '3');
  await expect.poll(() => p.lazy('show', 'e')).toMatchObject({ waiting: null, turnCount: 1 });
  expect((await p.lazy('daemon', 'status')).pid).toBe(pid);
  expect(await p.refusal('config', 'set', 'limits.max_concurrent_tasks', '0')).toMatchObject({
    message: expect.stringContaining('a whole number above 0'),
  });
});

test('a slot is kept through follow-ups, and shared with one subtask at a time', async () => {
  const p = oneSlot();
  const script = `[ "$LAZY_TURN_KIND" = nudge ] || { await_file work; echo x > left; exit 0; }
    echo yes > "$HOME/nudged"; await_file go; commit Left`;
  p.configure({ agents: { nudged: shellAgent(script, { env: { TAKES_NUDGES: '1' } }) } });
  const parent = await p.start('parent', '--agent', 'nudged');
  await p.start('stranger');
  p.release(parent, 'work');
  await expect.poll(() => textOf(p.homeFile(parent, 'nudged'))).toBe('yes\n');
  expect(await queueOf(p)).toEqual(['stranger']);

  const one = await p.start('one', '--parent', 'parent', '--agent', 'script');
  const two = await p.start('two', '--parent', 'parent', '--agent', 'script');
  expect([one.waiting, two.waiting]).toEqual([null, slot(2)]);
  expect((await p.lazy('stats', 'limits')).slots).toMatchObject({ used: 1 });
  p.release(one, 'go');
  p.release(two, 'go');
  expect((await p.settled('two')).status).toBe('blocked');
  expect(await queueOf(p)).toEqual(['stranger']);
  p.release(parent, 'go');
  await expect.poll(() => queueOf(p)).toEqual([]);
});
