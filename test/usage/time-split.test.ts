import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  type History,
  runningAlongside,
  splitTime,
  withWaits,
} from '../../server/usage/stats/time-split';
import { TASK_STATUSES, type TaskStatus } from '../../shared/task-status';

/** From words such as `backlog@0 working@10`. */
const history = (text: string): History =>
  text.split(' ').map((word) => {
    const [to, at] = word.split('@');
    return { to: to as TaskStatus, at: Number(at) };
  });

test.each([
  // Elapsed, running, awaiting, backlog, idle, summed running, parallel.
  ['a task that never started', ['backlog@40'], [60, 0, 0, 60, 0, 0, 0]],
  ['an open task, up to now', ['backlog@0 working@10 blocked@30'], [100, 20, 70, 10, 0, 20, 0]],
  [
    'an ended task, up to its end',
    ['backlog@0 working@5 conflict@10 pairing@20 submitted@25 merging@40 complete@42'],
    [42, 12, 25, 5, 0, 12, 0],
  ],
  [
    'a task that was closed and reopened',
    ['backlog@0 working@10 interrupted@20 abandoned@30 blocked@80'],
    [100, 10, 30, 10, 50, 10, 0],
  ],
  [
    'a parent that runs as long as its children',
    ['working@0 complete@50', 'backlog@5 working@10 complete@30', 'working@20 complete@40'],
    [50, 50, 0, 0, 0, 90, 30],
  ],
  [
    'awaiting over backlog, and a gap between two tasks',
    ['backlog@0 abandoned@30', 'blocked@10 abandoned@20', 'working@60 complete@70'],
    [70, 10, 10, 20, 30, 10, 0],
  ],
  ['a clock that was set back', ['backlog@50 working@20 blocked@60'], [50, 10, 40, 0, 0, 10, 0]],
])('the time of %s', (_, histories, expected) => {
  const time = splitTime(histories.map(history), 100);
  expect([
    ...[time.elapsedMs, time.runningMs, time.awaitingMs, time.backlogMs, time.idleMs],
    ...[time.summedRunningMs, time.parallelMs],
  ]).toEqual(expected);
});

test('two subtasks that run at once overlap their parent only once', () => {
  const subtasks = ['working@10 blocked@30', 'working@20 blocked@70'].map(history);
  expect(runningAlongside(history('working@0 blocked@50'), subtasks, 100)).toBe(40);
});

test('a wait is taken out of working and interrupted, and of no other status', () => {
  const statuses = history('backlog@0 working@10 interrupted@40 blocked@70 working@80');
  const waits = [
    { from: 5, to: 20 },
    { from: 40, to: 60 },
    { from: 90, to: null },
  ];
  expect(splitTime([withWaits(statuses, waits)], 100)).toMatchObject({
    ...{ backlogMs: 10, waitingMs: 40, runningMs: 30, awaitingMs: 20, isOngoing: true },
  });
});

test('the slices divide one window, as looking at each moment does', () => {
  const NOW = 60;
  const change = fc.record({ to: fc.constantFrom(...TASK_STATUSES, 'waiting'), at: fc.nat(NOW) });
  const anyHistory = fc
    .array(change, { maxLength: 8 })
    .chain((changes) => fc.nat(NOW).map((at) => [{ to: 'backlog' as const, at }, ...changes]))
    .map((changes) => {
      const times = changes.map(({ at }) => at).sort((a, b) => a - b);
      return changes.map(({ to }, index) => ({ to, at: times[index] }));
    });
  fc.assert(
    fc.property(fc.array(anyHistory, { minLength: 1, maxLength: 6 }), (histories) => {
      const seen = {
        waitingMs: 0,
        runningMs: 0,
        awaitingMs: 0,
        backlogMs: 0,
        summedRunningMs: 0,
        parallelMs: 0,
      };
      for (let moment = 0; moment < NOW; moment++) {
        const statuses = histories.map((each) => each.findLast(({ at }) => at <= moment)?.to);
        const count = (names: string) =>
          statuses.filter((to) => names.split(' ').includes(to)).length;
        const running = count('working pairing merging zombie');
        seen.summedRunningMs += running;
        if (running > 1) seen.parallelMs++;
        if (running > 0) seen.runningMs++;
        else if (count('blocked conflict submitted interrupted') > 0) seen.awaitingMs++;
        else if (count('waiting') > 0) seen.waitingMs++;
        else if (count('backlog') > 0) seen.backlogMs++;
      }
      const time = splitTime(histories, NOW);
      expect(time).toMatchObject(seen);
      expect(time.idleMs).toBeGreaterThanOrEqual(0);
      expect(time.runningMs + time.awaitingMs + time.waitingMs + time.backlogMs + time.idleMs).toBe(
        time.elapsedMs,
      );
      if (time.isOngoing)
        expect(time.elapsedMs).toBe(NOW - Math.min(...histories.map(([{ at }]) => at)));
    }),
    { seed: 20, numRuns: 500 },
  );
});
