import { createRequire } from 'node:module';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import type { SqliteDriver } from '../home/sqlite-driver';

export type Connection = Sqlite.Database;

export function openSqlite(
  driver: SqliteDriver,
  path: string,
  busyTimeoutMs: number,
  access: 'read' | 'write' = 'write',
): Connection {
  const entry = join(driver.lib, 'index.js');
  const Database = createRequire(entry)(entry) as typeof Sqlite;
  return new Database(path, {
    nativeBinding: driver.binding,
    timeout: busyTimeoutMs,
    readonly: access === 'read',
  });
}
