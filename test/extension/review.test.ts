import { describe, expect, test } from 'vitest';
import { arrange, type Entry, inTreeOrder, ROWS_AT_ONCE } from '../../extension/review/file-tree';
import { type GateFacts, gateRows } from '../../extension/review/gate-rows';
import { Reloads } from '../../extension/review/reloads';
import { seenHeadOf, withSeen } from '../../extension/review/seen-heads';
import type { Gates } from '../../extension/review/snapshot';
import { staleParts } from '../../extension/review/stale-parts';
import { standingOf } from '../../shared/task-standing';
import { sampleChange } from './sample-change';
import { SAMPLE_PROBLEM, sampleTask } from './sample-task';

describe('the tree of files', () => {
  const files = ['z', 'src/b10', 'src/b9', 'docs/api/v1/a', 'src/deep/c'].map((path) =>
    sampleChange(path),
  );
  const namesOf = (entries: Entry[]): unknown[] =>
    entries.map((entry) =>
      entry.kind === 'file'
        ? entry.change.path
        : { [entry.kind === 'folder' ? entry.name : entry.start]: namesOf(entry.entries) },
    );
  const widest = (entries: Entry[]): number =>
    Math.max(entries.length, ...entries.map((it) => ('entries' in it ? widest(it.entries) : 0)));

  test('has folders first, numbers in their order, and one row for a chain of folders', () => {
    expect(namesOf(arrange(files, 'tree'))).toEqual([
      { 'docs/api/v1': ['docs/api/v1/a'] },
      { src: [{ deep: ['src/deep/c'] }, 'src/b9', 'src/b10'] },
      'z',
    ]);
  });

  test('has the same order as a list', () => {
    expect(namesOf(arrange(files, 'list'))).toEqual(inTreeOrder(files).map(({ path }) => path));
  });

  test('keeps a deleted file apart from the folder that took its name', () => {
    const entries = arrange([sampleChange('a'), sampleChange('a/b')], 'tree');
    expect(namesOf(entries)).toEqual([{ a: ['a/b'] }, 'a']);
  });

  test.for([
    ['in one folder', (n: number) => `all/${n}`, 'tree'],
    ['each in a folder', (n: number) => `${n}/file`, 'tree'],
    ['as a list', (n: number) => `${n % 50}/${n}`, 'list'],
  ] as const)('never hands VS Code 5,000 rows at once: %s', ([, pathOf, layout]) => {
    const many = Array.from({ length: 5000 }, (_, n) => sampleChange(pathOf(n)));
    expect(widest(arrange(many, layout))).toBe(ROWS_AT_ONCE);
    expect(new Set(inTreeOrder(many)).size).toBe(5000);
  });
});

describe('the rows before an accept', () => {
  const rowsOf = (codes: string[], facts: Partial<GateFacts> = {}, found: Partial<Gates> = {}) =>
    gateRows(
      {
        ...{ gates: codes.map((code) => ({ ...SAMPLE_PROBLEM, code })) },
        ...{ warnings: [], check: null, ahead: [], ...found },
      } as Gates,
      {
        ...{ task: sampleTask('t'), protectedFiles: [], threads: [] },
        ...{ blockingItems: [], findings: [], ...facts },
      },
    );

  test.for(['a_gate_of_a_newer_daemon', 'protected_undecided', 'blocking_item', 'review_issues'])(
    "fall back on the daemon's message and remedy where nothing more is known: %s",
    (code) => {
      expect(rowsOf([code])).toMatchObject([
        { weight: 'gate', title: 'It broke.', fix: { kind: 'remedy', problem: { code } } },
      ]);
    },
  );

  test('give each blocking item a row of its own', () => {
    const blockingItems = ['First?', 'Second?'].map((content) => ({ id: content, content }));
    expect(rowsOf(['blocking_item', 'blocking_item'], { blockingItems })).toMatchObject([
      { key: 'blocking_item 0', fix: { kind: 'raised', item: 'First?' } },
      { key: 'blocking_item 1', fix: { kind: 'raised', item: 'Second?' } },
    ]);
  });

  test('count all of a long list, and show its start', () => {
    const findings = Array(150).fill({ severity: 'low', file: 'a', line: null, body: 'Hm.' });
    const [row] = rowsOf(['review_issues'], { findings });
    expect([row.title, row.details?.length]).toEqual(['Settle 150 review findings', 100]);
  });

  test('do not count as a gate what accept sees to itself', () => {
    const check = { command: 'npm test', lastFailure: null, hasChanged: false };
    const rows = rowsOf(['passphrase_required'], { task: sampleTask('t', { behind: 2 }) }, {
      check,
      ahead: ['other'],
    } as Partial<Gates>);
    expect(rows.map(({ weight, title }) => `${weight}: ${title}`)).toEqual([
      'note: Accept asks for the passphrase',
      'note: Accept runs the check: npm test',
      'note: 2 commits behind main',
      'note: Would be queued behind other',
    ]);
  });
});

describe('what is read again', () => {
  test("is what a change is about, and nothing for another task's", () => {
    expect(staleParts([{ area: 'draft', task: 'mine' }], 'mine')).toEqual(['ticks']);
    expect(staleParts([{ area: 'thread', task: 'other' }], 'mine')).toEqual([]);
    expect(staleParts([{ area: 'accept', task: 'other' }], 'mine')).toEqual(['gates']);
  });

  test("is everything for a new head or a subtask's status, but not for a line of progress", () => {
    const standing = (own: object, child: object = {}) =>
      standingOf([sampleTask('t', own), sampleTask('sub', { parent: 't', ...child })], 't');
    expect(standing({ progress: 'Reading' })).toBe(standing({}));
    expect(standing({ head: 'b' })).not.toBe(standing({}));
    expect(standing({}, { status: 'working' })).not.toBe(standing({}));
  });

  test('is gathered into one reading while another is under way', async () => {
    const readings: string[][] = [];
    const reloads: Reloads<string> = new Reloads(async (parts) => {
      if (readings.push(parts) === 1) for (const part of 'bcb') void reloads.request([part]);
    });
    await reloads.request(['a']);
    await reloads.request([]);
    expect(readings).toEqual([['a'], ['b', 'c']]);
  });
});

test('the head on screen is that of the last diff, whatever list has been glanced at since', () => {
  const ref = { project: '/p', task: 't' };
  const headAfter = (...places: ('diff' | 'list')[]) =>
    seenHeadOf(
      places.reduce<Parameters<typeof withSeen>[0]>(
        (seen, place, index) => withSeen(seen, { ...ref, head: `head ${index}`, in: place }),
        [],
      ),
      ref,
    )?.head;
  expect(headAfter('list', 'list')).toBe('head 1');
  expect(headAfter('diff', 'list')).toBe('head 0');
  expect(headAfter('diff', 'list', 'diff')).toBe('head 2');
});
