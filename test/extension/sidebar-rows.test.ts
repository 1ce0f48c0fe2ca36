import { describe, expect, test } from 'vitest';
import { taskContextValue } from '../../extension/sidebar/context-value';
import { blockquote, literal } from '../../extension/ui/markdown-text';
import { queueOrderFrom, queueRows } from '../../extension/sidebar/queue/queue-rows';
import { taskLook } from '../../extension/sidebar/tasks/task-look';
import { type TaskTree, taskTreeRows } from '../../extension/sidebar/tasks/task-tree-rows';
import { projectRows } from '../../extension/sidebar/tree/frame-rows';
import { readPages } from '../../extension/sidebar/tree/reading';
import type { Row } from '../../extension/sidebar/tree/row';
import { RowIndex } from '../../extension/sidebar/tree/row-index';
import type { QueueEntry } from '../../shared/protocol/merge';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { SAMPLE_PROBLEM as problem, sampleTask } from './sample-task';

const ready = <Value>(value: Value) => ({ kind: 'ready', value }) as const;

function outline(rows: Row[], indent = ''): string[] {
  return rows.flatMap(({ label, description, children = [] }) => [
    indent + [label, description].filter(Boolean).join(' | '),
    ...outline(children, `${indent}  `),
  ]);
}

function tree(parts: Partial<TaskTree>) {
  const nothing = { open: [], entries: [], steps: [], finishing: [], endedCount: 0 };
  return taskTreeRows({
    root: '/p',
    ...nothing,
    forecasts: ready([]),
    ended: { kind: 'loading' },
    ...parts,
  });
}

test("a cluster's row has its progress, and its subtasks say who they are with", () => {
  const cluster = { accepted: 1, expected: 3, closed: 1, running: ['busy'], deferred: ['later'] };
  const deferred = { reason: 'Next week', actor: 'human', actorName: null } as const;
  const waiting = { reason: 'subtasks', until: null } as const;
  const open = [
    sampleTask('whole', { type: 'cluster', status: 'working', waiting, cluster }),
    sampleTask('back', { parent: 'whole', withCluster: true }),
    sampleTask('later', { parent: 'whole', deferred }),
  ];
  expect(outline(tree({ open }))).toEqual([
    'whole | waiting for its subtasks · 1 of 3 accepted, 1 running, 1 deferred, 1 closed · Do whole',
    '  back | with its cluster · Do back',
    '  later | deferred · Do later',
  ]);
});

test("a task's contextValue lists its actions and then its status", () => {
  expect(taskContextValue({ actions: ['edit', 'start'], status: 'backlog' })).toBe(
    'task:can-edit:can-start:is-backlog:',
  );
  expect(taskContextValue({ actions: [], status: 'complete', isInteractive: true })).toBe(
    'task:is-complete:interactive:',
  );
});

test.each<[Partial<TaskSummary>, string, string]>([
  [{ status: 'backlog' }, 'circle-large-outline', 'not started'],
  [{ status: 'backlog', after: 'x', waiting: { reason: 'task', until: null } }, 'watch', 'after x'],
  [{ status: 'working' }, 'loading~spin', 'working'],
  [{ status: 'working', progress: 'Running tests' }, 'loading~spin', 'Running tests'],
  [
    { status: 'working', progress: 'Old', waiting: { reason: 'usage_limit', until: null } },
    'watch',
    'usage limit until now',
  ],
  [{}, 'comment-discussion', 'needs you'],
  [{ final: { note: '' } }, 'git-pull-request', 'ready'],
  [{ final: { note: '' }, heldBy: { member: 'm', name: 'Ann' } }, 'organization', 'held by Ann'],
  [{ status: 'conflict', final: { note: '' } }, 'shield', 'protected files'],
  [{ stopped: { reason: '' } }, 'debug-pause', 'stopped'],
  [{ status: 'interrupted', problem }, 'error', 'failed'],
  [{ status: 'complete' }, 'git-merge', 'accepted'],
])('a task with %j shows %s and "%s"', (fields, id, words) => {
  expect(taskLook(sampleTask('t', fields))).toMatchObject({ icon: { id }, words });
});

describe('the tree of tasks', () => {
  test('puts subtasks under their parent, and one whose parent has ended at the top', () => {
    const rows = tree({
      open: [
        sampleTask('early', { parent: 'top', behind: 3 }),
        sampleTask('top', { status: 'merging' }),
        sampleTask('orphan', { parent: 'gone', status: 'backlog', behind: null }),
      ],
      entries: [{ task: 'top', place: 2, stage: 'waiting' } as QueueEntry],
    });
    expect(outline(rows)).toEqual([
      'top | #2 in the merge queue · Do top',
      '  early | needs you · 3 behind · Do early',
      'orphan | not started · Do orphan',
    ]);
    expect(rows.map(({ onClick }) => onClick?.command)).toEqual([
      'lazy.reviewTask',
      'lazy.showTask',
    ]);
  });

  test('says with whom a task conflicts, and in which files', () => {
    const forecast = {
      ...{ task: 't', target: 'main', head: '', problem: null },
      withTarget: { files: ['src/a.ts'], count: 3 },
      withTasks: [{ task: 'u', files: ['b'], count: 1 }],
    };
    expect(outline(tree({ open: [sampleTask('t')], forecasts: ready([forecast]) }))).toEqual([
      't | needs you · conflicts with main · Do t',
      '  Conflicts with main | 3 files',
      '    a.ts | src',
      '    and 2 more files',
      '  Would conflict with u | 1 file',
      '    b',
    ]);
  });

  test('does not pass off a failed forecast as a clean one', () => {
    const rows = tree({ open: [sampleTask('t')], forecasts: { kind: 'failed', problem } });
    expect(rows.map(({ label }) => label)).toEqual(['t', 'No conflict forecast']);
  });

  test('keeps an accepted task in sight until its follow-through is done', () => {
    const task = sampleTask('t', { status: 'complete', worktree: null, problem });
    const step = { task: 't', failures: 0, problem: null, retryAt: null, waitsFor: [] };
    const rows = tree({
      finishing: [task],
      steps: [
        { ...step, step: 'reparent', title: 'Moving', failures: 2, problem },
        { ...step, step: 'cleanup', title: 'Removing', waitsFor: ['reparent'] },
      ],
      endedCount: 20_000,
      ended: ready({ items: [task], next: '1-1' }),
    });
    expect(outline(rows)).toEqual([
      't | accepted · 1 step failing · Do t',
      '  Moving | 2 failures',
      '  Removing | after moving its subtasks',
      'Finished | 20,000',
      expect.stringMatching(/^ {2}t \| accepted · \d+d ago · Do t$/),
      '  Show More',
    ]);
    expect(rows[1].children![0].id).not.toBe(rows[0].id);
  });

  test("shows an agent's Markdown in a tooltip as text", () => {
    const note = '[run](command:x) ![](http://host/pixel)';
    const [{ tooltip }] = tree({ open: [sampleTask('t', { goal: note, final: { note } })] });
    expect(tooltip).not.toMatch(/\]\(|!\[/);
    expect(literal('*a* <b>\n`c`')).toBe('\\*a\\* \\<b\\> \\`c\\`');
  });
});

describe('the review queue', () => {
  const facts = {
    lastActive: '2020-01-01',
    answersFrom: null,
    pendingAsks: 0,
    descendants: 0,
    queuedComments: 0,
    blockingItems: 0,
  };
  const tasks = [
    { ...sampleTask('t10', { problem }), ...facts, since: '2020-01-02' },
    { ...sampleTask('t9'), ...facts, since: '2020-01-01', descendants: 4 },
    { ...sampleTask('u', { final: { note: '' } }), ...facts, since: '2020-01-04' },
    { ...sampleTask('a'), ...facts, since: '2020-01-03', blockingItems: 1 },
  ];

  test.each([
    ['newest', 'u a t10 t9'],
    ['oldest', 't9 t10 a u'],
    ['urgency', 't10 a u t9'],
    ['subtasks', 't9 u a t10'],
    ['name', 'a t9 t10 u'],
    ['toString', 'u a t10 t9'],
  ])('sorted by %s is %s', (order, expected) => {
    const rows = queueRows('/p', tasks, queueOrderFrom(order));
    expect(rows.map(({ label }) => label).join(' ')).toBe(expected);
  });
});

test('several projects get a row each, and one that is down says so', () => {
  const projects = [
    { root: '/a', name: 'a', rows: ready([{ id: '1', label: 'one' }]) },
    { root: '/b', name: 'b', rows: ready([]) },
    { root: '/c', name: 'c', rows: { kind: 'down', problem } as const },
  ];
  expect(outline(projectRows(projects.slice(0, 1)))).toEqual(['one']);
  expect(outline(projectRows(projects))).toEqual([
    'a',
    '  one',
    'c',
    '  The daemon is down | click to reconnect',
  ]);
  expect(outline(projectRows(projects, 'no tasks'))).toContain('b | no tasks');
});

test('only the rows that differ are drawn again, unless one has come, gone or moved', () => {
  const row = (id: string, children?: Row[], label = id): Row => ({ id, label, children });
  const before = new RowIndex([row('a', [row('b')]), row('c')]);
  const changes = (...rows: Row[]) => new RowIndex(rows).changesSince(before);

  expect(changes(row('a', [row('b')]), row('c'))).toEqual([]);
  expect(changes(row('a', [row('b', [], 'new')]), row('c'))).toEqual(['b']);
  expect(changes(row('a', [row('b'), row('c')]))).toBe('all');
  expect(changes(row('c'), row('a', [row('b')]))).toBe('all');
  expect(changes(row('a', [row('b')]))).toBe('all');
});

test('no more pages are read than were asked for, or than there are', async () => {
  const read = async (cursor = '0') => ({
    items: [cursor],
    next: cursor === '2' ? null : String(Number(cursor) + 1),
  });
  expect(await readPages(2, read)).toEqual({ items: ['0', '1'], next: '2' });
  expect(await readPages(9, read)).toEqual({ items: ['0', '1', '2'], next: null });
});

test("an agent's Markdown on a page has no HTML and no image, and cannot leave its quote", () => {
  const page = blockquote('**a** `Map<b>` <img src=x> ![](x) [go](vscode://x)\n\n```\nopen');
  expect(page.match(/<\w+/g)).toEqual([
    '<blockquote',
    '<div',
    '<p',
    '<strong',
    '<code',
    '<pre',
    '<code',
  ]);
  expect(page).toContain('<code>Map&lt;b&gt;</code>');
  expect(page).toMatch(/^[^\n]*<\/blockquote>$/);
});
