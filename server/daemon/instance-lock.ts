import { truncateSync } from 'node:fs';
import { errorCode } from '../home/error-code';
import type { SqliteDriver } from '../home/sqlite-driver';
import { openSqlite } from '../store/sqlite';

/**
 * Takes the project's one-daemon lock, or returns null if another process has it. The system
 * frees it when its holder dies, so it is never stale.
 */
export function takeInstanceLock(driver: SqliteDriver, path: string): { release(): void } | null {
  // A short wait, because two daemons that ask at the same instant can otherwise both be turned away.
  const connection = openSqlite(driver, path, 50);
  try {
    connection.pragma('journal_mode = MEMORY');
    connection.exec('BEGIN EXCLUSIVE');
    return { release: () => connection.close() };
  } catch (error) {
    connection.close();
    if (errorCode(error) === 'SQLITE_BUSY') return null;
    if (errorCode(error) !== 'SQLITE_NOTADB') throw error;
    // Something wrote into the file. Emptying it keeps its inode, and so any lock on it.
    truncateSync(path);
    return takeInstanceLock(driver, path);
  }
}
