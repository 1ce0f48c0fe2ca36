import { expect, test } from 'vitest';
import type { MemberId, TaskId } from '../../shared/ids';
import { MIGRATIONS } from '../../server/store/migrate';
import { openSqlite } from '../../server/store/sqlite';
import { payerOfTask } from '../../server/tasks/payer';
import { DRIVER, openStore } from '../support/store';

const BEFORE_TEAMS = 31;

test('the project goes on paying for what was set going before teams, whoever edits it', () => {
  const old = openStore(undefined, MIGRATIONS.slice(0, BEFORE_TEAMS));
  old.close();
  const connection = openSqlite(DRIVER, old.path, 0);
  const insert = connection.prepare(
    `INSERT INTO tasks (id, code, goal, type, status, branch, target, turn_count, waiting,
       created_at, updated_at) VALUES (?, ?, 'Goal', 'task', ?, ?, 'main', ?, ?, 1, 1)`,
  );
  const tasks = [
    ['ran', 'blocked', 1, null],
    ['starting', 'working', 0, null],
    ['waits', 'backlog', 0, '{"reason":"task","until":null}'],
    ['unstarted', 'backlog', 0, null],
  ] as const;
  for (const [id, status, turns, waiting] of tasks) insert.run(id, id, status, id, turns, waiting);
  connection.exec(`INSERT INTO accounts VALUES ('place', 'anthropic', 'one', '[]', NULL)`);
  connection.close();

  const store = openStore(old.path);
  const editor = { kind: 'member', name: 'Bo', member: 'bo' as MemberId } as const;
  const ids = tasks.map(([id]) => id as TaskId);
  for (const id of ids) store.prompts.add(id, { goal: 'Goal', prompt: 'Edited' }, editor);
  expect(ids.map((id) => payerOfTask(store, id))).toEqual([null, null, null, 'bo']);
  expect(store.accounts.all()).toEqual([
    { payer: null, place: 'place', credential: 'anthropic', fingerprint: 'one' },
  ]);
});
