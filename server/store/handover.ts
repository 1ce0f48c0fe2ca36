import type { TaskId } from '../../shared/ids';
import { ENDED } from '../../shared/task-status';
import type { SqliteDriver } from '../home/sqlite-driver';
import type { RestoredMember } from '../home/store-upkeep';
import { type Connection, openSqlite } from './sqlite';

/** Whoever holds the secret of one of their rows is let in, and it may have been revoked since. */
const ADMITTING_TABLES = ['browsers', 'invitations'];

/** Readies the copy of a backup, which may be of any format, to become the store. */
export function readyDraft(
  driver: SqliteDriver,
  path: string,
): { members: RestoredMember[]; endedTasks: TaskId[] } {
  return writing(driver, path, (connection) => {
    for (const table of ADMITTING_TABLES) {
      if (hasTable(connection, table)) connection.exec(`DELETE FROM ${table}`);
    }
    const active = 'SELECT email, role FROM members WHERE removed_at IS NULL ORDER BY rowid';
    const members = hasTable(connection, 'members') ? connection.prepare(active).all() : [];
    const ended = 'SELECT id FROM tasks WHERE status IN (SELECT value FROM json_each(?))';
    const endedTasks = connection.prepare(ended).pluck().all(JSON.stringify(ENDED));
    return { members: members as RestoredMember[], endedTasks: endedTasks as TaskId[] };
  });
}

/** Moves a store's log into its file, so that the file is whole without it. Null if it is damaged. */
export function settleStore(
  driver: SqliteDriver,
  path: string,
): { lastConversation: number | null } | null {
  try {
    return writing(driver, path, (connection) => {
      connection.pragma('wal_checkpoint(TRUNCATE)');
      if (!hasTable(connection, 'conversations')) return { lastConversation: null };
      const last = connection.prepare('SELECT max(id) FROM conversations').pluck().get();
      return { lastConversation: last as number | null };
    });
  } catch {
    // Whatever is wrong with it is the likely reason for the restore, which has to go on.
    return null;
  }
}

function writing<T>(driver: SqliteDriver, path: string, work: (connection: Connection) => T): T {
  const connection = openSqlite(driver, path, 5000);
  try {
    connection.pragma('synchronous = FULL');
    return work(connection);
  } finally {
    connection.close();
  }
}

function hasTable(connection: Connection, name: string): boolean {
  return connection.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(name) !== undefined;
}
