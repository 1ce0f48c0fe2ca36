import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../server/store/migrate';
import { openSqlite } from '../../server/store/sqlite';
import { findTask } from '../../server/tasks/find-task';
import { addTask, DRIVER, openStore, PERSON } from '../support/store';

function query(path: string, sql: string) {
  const connection = openSqlite(DRIVER, path, 0);
  try {
    return connection.prepare(sql).all();
  } finally {
    connection.close();
  }
}

describe('migrations', () => {
  const ADDS_A_COLUMN = 'ALTER TABLE tasks ADD COLUMN extra TEXT';

  test('run forward, after a backup of the old format', () => {
    const old = openStore();
    addTask(old, 'kept');
    old.close();

    const store = openStore(old.path, [...MIGRATIONS, ADDS_A_COLUMN]);
    const backup = `${old.path}.format-${MIGRATIONS.length}.bak`;
    expect(query(store.path, 'SELECT code, extra FROM tasks')).toEqual([
      { code: 'kept', extra: null },
    ]);
    expect(query(backup, 'SELECT code FROM tasks')).toEqual([{ code: 'kept' }]);
    expect(query(backup, 'PRAGMA user_version')).toEqual([{ user_version: MIGRATIONS.length }]);
  });

  test('across several formats keep one backup, which replaces that of the last upgrade', () => {
    const old = openStore(undefined, MIGRATIONS.slice(0, 3));
    old.close();
    const backups = () => readdirSync(dirname(old.path)).filter((name) => name.includes('format'));

    openStore(old.path, MIGRATIONS.slice(0, 20)).close();
    expect(backups()).toEqual(['store.db.format-3.bak']);
    openStore(old.path).close();
    expect(backups()).toEqual(['store.db.format-20.bak']);
  });

  test('bring a store of format 16 up with its waits and its tokens', () => {
    const old = openStore(undefined, MIGRATIONS.slice(0, 16));
    old.close();
    const connection = openSqlite(DRIVER, old.path, 0);
    connection.exec(`
      INSERT INTO tasks (id, code, goal, type, status, branch, target, waiting, created_at, updated_at)
        VALUES ('1', 't', 'Do it', 'task', 'working', 'lazy/t', 'main', '{"reason":"usage_limit","until":9}', 1, 1);
      INSERT INTO turns (task_id, number, kind, agent, prompt_version, commit_before, usage, outcome, started_at, ended_at)
        VALUES ('1', 1, 'work', 'a', 1, 'c', '{"inputTokens":7,"outputTokens":3}', 'interrupted', 1, 2)`);
    connection.close();

    const store = openStore(old.path);
    const task = findTask(store, 't');
    expect(task).toMatchObject({ waiting: { reason: 'usage_limit', until: 9 }, attempt: null });
    expect(store.spending.ofTask(task.id)).toEqual({ used: 10, uncountedTurns: 0 });
    expect(store.tasks.update(task.id, { waiting: null }).waiting).toBeNull();
    expect(query(store.path, 'PRAGMA foreign_key_check')).toEqual([]);
  });

  test('that fail halfway leave the old format whole', () => {
    const old = openStore();
    addTask(old, 'kept');
    old.close();

    expect(() =>
      openStore(old.path, [...MIGRATIONS, ADDS_A_COLUMN, 'DELETE FROM status_history; not sql']),
    ).toThrow(/cannot open/);
    const store = openStore(old.path);
    expect(store.tasks.history(findTask(store, 'kept').id)).toHaveLength(1);
  });

  test('are not needed for a new store, and never run backwards', () => {
    const newer = openStore(undefined, [...MIGRATIONS, ADDS_A_COLUMN]);
    newer.close();
    const before = readFileSync(newer.path);

    expect(existsSync(`${newer.path}.format-1.bak`)).toBe(false);
    expect(() => openStore(newer.path)).toThrow(expect.objectContaining({ code: 'store_too_new' }));
    expect(readFileSync(newer.path).equals(before)).toBe(true);
  });
});

describe('a status', () => {
  test('changes only along the transition table, and is kept as history', () => {
    const store = openStore();
    const { id } = addTask(store, 't');
    expect(() => store.tasks.transition(id, 'complete', { actor: PERSON })).toThrow(
      /backlog to complete/,
    );
    store.tasks.transition(id, 'working', { actor: PERSON, reason: 'Go' });

    expect(store.tasks.history(id)).toMatchObject([
      { from: null, to: 'backlog' },
      { from: 'backlog', to: 'working', reason: 'Go', actor: PERSON },
    ]);
  });
});

test('a change is announced once, after its commit, and never if it is rolled back', () => {
  const store = openStore();
  const heard = [];
  store.onChange((changes) =>
    heard.push({ changes, rows: query(store.path, 'SELECT goal FROM tasks') }),
  );

  expect(() =>
    store.transaction(() => {
      addTask(store, 'undone');
      throw new Error('Changed my mind');
    }),
  ).toThrow();
  const { id } = store.transaction(() =>
    store.tasks.update(addTask(store, 't').id, { goal: 'Final' }),
  );

  expect(heard).toEqual([{ changes: [{ area: 'task', task: id }], rows: [{ goal: 'Final' }] }]);
});

test('long turns are paged, and the recent ones fit their limits', () => {
  const store = openStore();
  const { id } = addTask(store, 't');
  for (const number of [1, 2, 3]) {
    const turn = {
      task: id,
      number,
      kind: 'work',
      agent: 'a',
      model: null,
      effort: null,
      promptVersion: 1,
      commitBefore: 'c',
    } as const;
    store.turns.begin(turn, { actor: PERSON, content: `Request ${number}` });
    store.turns.end(turn, {
      outcome: 'completed',
      cause: null,
      commitAfter: 'c',
      usage: null,
      model: null,
      reply: 'x'.repeat(700_000),
    });
  }

  const first = store.turns.page(id, 0);
  expect([first.items.length, first.more]).toEqual([3, true]);
  expect(store.turns.page(id, first.items[2].id).items[0]).toMatchObject({
    number: 2,
    role: 'agent',
  });
  expect(
    store.turns.recent(id, { total: 500, perEntry: 10 }).map(({ content }) => content),
  ).toEqual(['Request 3', 'xxxxxxxxxx\n[cut]']);
});

test('a task is found by code before id, and by a prefix only if it is unique', () => {
  const store = openStore();
  addTask(store, 'first', 'abc1'.padEnd(32, '0'));
  addTask(store, 'second', 'abc2'.padEnd(32, '0'));
  addTask(store, 'abc2');

  expect(['abc1', 'ABC20', 'abc2'].map((name) => findTask(store, name).code)).toEqual([
    'first',
    'second',
    'abc2',
  ]);
  expect(() => findTask(store, 'abc')).toThrow(/first, second/);
  for (const name of ['%', ' ', "' OR 1 --"])
    expect(() => findTask(store, name)).toThrow(/No task/);
});
