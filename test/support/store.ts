import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { MIGRATIONS } from '../../server/store/migrate';
import { openSqlite } from '../../server/store/sqlite';
import { Store } from '../../server/store/store';
import type { TaskId } from '../../shared/ids';
import { temporaryFolder } from './sandbox';

export const DRIVER = installedSqliteDriver(import.meta.dirname);
export const PERSON = { kind: 'human', name: 'Test User' } as const;

/** A real store, which is closed when the test ends. */
export function openStore(path = join(temporaryFolder(), 'store.db'), migrations?: string[]) {
  const store = Store.open(DRIVER, path, migrations);
  onTestFinished(() => store.close());
  return store;
}

/**
 * The path of a store of an older format with the same rows, as far as that format has a place for
 * them. Today's tables cannot write one, since their queries join what came later.
 */
export function inFormat(store: Store, format: number) {
  const old = openStore(undefined, MIGRATIONS.slice(0, format));
  old.close();
  const connection = openSqlite(DRIVER, old.path, 0);
  const names = (sql: string) => connection.prepare(sql).pluck().all() as string[];
  connection.pragma('foreign_keys = OFF');
  connection.prepare('ATTACH ? AS today').run(store.path);
  const tables =
    names(`SELECT made.name FROM main.sqlite_schema AS made JOIN pragma_table_list AS list
    ON list.name = made.name AND list.schema = 'main' AND list.type = 'table'
    WHERE made.name NOT LIKE 'sqlite%' ORDER BY made.rowid`);
  for (const table of tables) {
    const columns = names(`SELECT '"' || name || '"' FROM pragma_table_info('${table}', 'main')
      WHERE name IN (SELECT name FROM pragma_table_info('${table}', 'today'))`).join();
    if (columns === '') continue;
    connection.exec(
      `INSERT OR IGNORE INTO main.${table} (${columns}) SELECT ${columns} FROM today.${table}`,
    );
  }
  connection.close();
  return old.path;
}

export function addTask(store: Store, code: string, id = randomBytes(16).toString('hex')) {
  const task = {
    id: id as TaskId,
    code,
    goal: `Do ${code}`,
    type: 'task',
    branch: `lazy/${code}`,
    target: 'main',
  } as const;
  return store.tasks.insert({ ...task, agent: null, model: null, effort: null }, PERSON);
}
