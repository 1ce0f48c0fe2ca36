import { describe, expect, test } from 'vitest';
import { arrivals, arrivalText } from '../../extension/activity/arrivals';
import { statusSummary } from '../../extension/activity/status-summary';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { SAMPLE_PROBLEM as problem, sampleTask } from './sample-task';

type Fields = Partial<TaskSummary>;

const RETRY = { reason: 'retry', until: null } as const;
const LATER = '2022-01-01T00:00:00.000Z';

test.each<[string, Fields | null, Fields, boolean]>([
  ['a turn that ends', { status: 'working' }, {}, true],
  [
    'a last retry that fails',
    { status: 'interrupted', waiting: RETRY },
    { status: 'interrupted' },
    true,
  ],
  ['a task that came and finished unseen', null, { createdAt: LATER }, true],
  ['an accept that fails in the queue', { status: 'merging' }, { problem }, true],
  [
    'a failure that will be retried',
    { status: 'working' },
    { status: 'interrupted', waiting: RETRY },
    false,
  ],
  ['a stop', { status: 'working' }, { stopped: { reason: '' } }, false],
  ['a decision on a protected file', { status: 'conflict' }, {}, false],
  ['a task taken out of the queue', { status: 'merging' }, {}, false],
  ['a reopen', null, {}, false],
  ['a link', null, { createdAt: LATER, turnCount: 0 }, false],
])('%s: from %j to %j is news: %s', (_name, before, now, isNews) => {
  const snapshot = { tasks: before ? [sampleTask('t', before)] : [], at: Date.parse('2021-01-01') };
  expect(arrivals(snapshot, [sampleTask('t', now)])).toHaveLength(Number(isNews));
});

test('a notification names one task with its goal, and the first few of many', () => {
  expect(arrivalText([sampleTask('t', { final: { note: '' } })])).toBe(
    't is ready for review: Do t',
  );
  expect(arrivalText([...'abcde'].map((code) => sampleTask(code)))).toBe(
    '5 tasks need you: a, b, c and 2 more.',
  );
});

describe('the status bar', () => {
  const project = (kind: string, ...tasks: TaskSummary[]) => ({
    root: '/p',
    name: 'p',
    state: { kind },
    tasks,
  });
  const working = sampleTask('w', { status: 'working' });

  test('leads to the one task that needs its person, or to the queue, or to the tasks', () => {
    const paused = sampleTask('p', { status: 'working', waiting: RETRY });
    expect(statusSummary([project('connected', working, paused, sampleTask('a'))])).toMatchObject({
      spoken: 'lazy, 1 running, 1 waiting, 1 needs you',
      command: 'lazy.reviewTask',
      argument: { project: '/p', task: 'a' },
    });
    expect(
      statusSummary([project('connected', sampleTask('a')), project('connected', sampleTask('b'))]),
    ).toMatchObject({
      spoken: 'lazy, 2 need you',
      command: 'lazy.queue.focus',
    });
    expect(statusSummary([project('connected')])).toMatchObject({
      text: 'lazy',
      command: 'lazy.tasks.focus',
    });
  });

  test("tells a team's lost connection from a login that has ended", () => {
    const member = { name: 'Reviewer', role: 'viewer' } as const;
    function inTeam(kind: string, code = '') {
      const state = { kind, problem: { ...problem, code } };
      return statusSummary([{ ...project(kind), state, origin: 'https://lazy.example', member }]);
    }
    expect(inTeam('connected').tooltip).toMatch(/Logged in to .* as Reviewer/);
    expect(inTeam('down', 'server_unreachable').spoken).toBe('lazy, not connected');
    expect(inTeam('down', 'login_revoked').spoken).toBe('lazy, signed out');
  });

  test('does not count the last known tasks of a daemon that is down', () => {
    expect(statusSummary([project('down', working, sampleTask('a'))])).toMatchObject({
      spoken: 'lazy, daemon down',
      isDown: true,
      command: 'lazy.tasks.focus',
    });
  });
});
