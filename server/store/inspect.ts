import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import type { SqliteDriver } from '../home/sqlite-driver';
import type { StoreReport } from '../home/store-upkeep';
import { type Connection, openSqlite } from './sqlite';

const FAULTS_SHOWN = 10;
const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/;
const NEEDS_TO_WRITE = /^SQLITE_(CANTOPEN|READONLY|IOERR_SHM|FULL)/;

/** Reads every page, index and reference of a store, and changes nothing. */
export function inspectStore(driver: SqliteDriver, path: string): StoreReport {
  const unread = { path, ok: false, format: null, tasks: null, repository: null };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return { ...unread, faults: ['there is no such file'] };
  try {
    return reading(driver, path, (connection) => {
      const format = connection.pragma('user_version', { simple: true }) as number;
      const tables = column(connection, "SELECT name FROM sqlite_schema WHERE type = 'table'");
      if (format === 0 || !['tasks', 'turns', 'facts'].every((name) => tables.includes(name))) {
        return { ...unread, faults: [stats.size === 0 ? 'it is empty' : "it is not lazy's store"] };
      }
      const faults = faultsOf(connection);
      if (faults.length > 0) return { ...unread, format, faults };
      const [tasks] = column<number>(connection, 'SELECT count(*) FROM tasks');
      const [repository] = column(connection, "SELECT value FROM facts WHERE name = 'common_dir'");
      return { path, ok: true, faults, format, tasks: tasks ?? 0, repository: repository ?? null };
    });
  } catch (error) {
    if (!DAMAGED.test(errorCode(error) ?? '')) throw error;
    return { ...unread, faults: [messageOf(error)] };
  }
}

/** Opens a store for reading only, even on a disk that is full or read-only. */
export function reading<T>(
  driver: SqliteDriver,
  path: string,
  work: (connection: Connection) => T,
): T {
  let connection: Connection | undefined;
  let aside: string | undefined;
  try {
    try {
      connection = openSqlite(driver, path, 5000, 'read');
      connection.pragma('user_version');
    } catch (error) {
      if (!NEEDS_TO_WRITE.test(errorCode(error) ?? '')) throw error;
      // Even a reader needs an index beside the file. Where none can be made, no daemon has it open.
      connection?.close();
      aside = mkdtempSync(join(tmpdir(), 'lazy-store-'));
      copyWithLog(path, join(aside, 'store.db'));
      connection = openSqlite(driver, join(aside, 'store.db'), 0, 'read');
    }
    return work(connection);
  } finally {
    connection?.close();
    if (aside !== undefined) rmSync(aside, { recursive: true, force: true });
  }
}

/** Copies a store that nobody is writing to, byte for byte. Its log may hold the latest commits. */
export function copyWithLog(from: string, to: string): string[] {
  const hasLog = existsSync(`${from}-wal`) && statSync(`${from}-wal`).size > 0;
  return (hasLog ? ['-wal', ''] : ['']).map((suffix) => {
    copyFileSync(from + suffix, to + suffix);
    return to + suffix;
  });
}

function faultsOf(connection: Connection): string[] {
  const damage = column(connection, `PRAGMA integrity_check(${FAULTS_SHOWN})`)
    .flatMap((text) => text.split('\n'))
    .filter((line) => line !== 'ok' && !line.startsWith('***'));
  if (damage.length > 0) return damage;
  return column(
    connection,
    `SELECT 'rows of ' || "table" || ' refer to ' || parent || ' that are gone: ' || count(*)
     FROM pragma_foreign_key_check GROUP BY "table", parent LIMIT ${FAULTS_SHOWN}`,
  );
}

function column<Value = string>(connection: Connection, sql: string): Value[] {
  return connection.prepare(sql).pluck().all() as Value[];
}
