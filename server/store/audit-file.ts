import { existsSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { OwnerId } from '../../shared/owner';
import type { AuditEntry } from '../../shared/protocol/audit';
import { errorCode } from '../home/error-code';
import { makePrivateFolder } from '../home/layout';
import type { SqliteDriver } from '../home/sqlite-driver';
import { Database, fromJson, toJson, type Value } from './database';
import { openSqlite } from './sqlite';

export interface AuditRow extends Omit<AuditEntry, 'at' | 'task'> {
  at: number;
  task: OwnerId;
}

export interface AuditFilter {
  task?: OwnerId | undefined;
  kind?: AuditRow['kind'] | undefined;
  outcome?: AuditRow['outcome'] | undefined;
  since?: number | undefined;
  before?: number | undefined;
}

export interface AuditBounds {
  keepFrom: number;
  maxBytes: number;
}

const SET_UP = `
  PRAGMA auto_vacuum = FULL;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_size_limit = 1048576;
  PRAGMA wal_autocheckpoint = 250;
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    task TEXT NOT NULL,
    turn INTEGER,
    target TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT,
    request TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS entries_by_time ON entries (at);
  CREATE INDEX IF NOT EXISTS entries_by_task ON entries (task);
  CREATE INDEX IF NOT EXISTS entries_by_kind ON entries (kind);`;

const CONDITIONS: Record<keyof AuditFilter, string> = {
  task: 'task = ?',
  kind: 'kind = ?',
  outcome: 'outcome = ?',
  since: 'at >= ?',
  before: 'id < ?',
};
const DROPPED_AT_ONCE = 500;

/** The audit trail. It is apart from the store, so that it waits for no disk and swells no backup. */
export class AuditFile {
  private opened: Database | null = null;

  constructor(
    private readonly driver: SqliteDriver,
    private readonly path: string,
  ) {}

  append(rows: readonly Omit<AuditRow, 'id'>[]): void {
    this.use((database) =>
      database.transaction(() => {
        for (const { at, kind, task, turn, target, outcome, reason, request } of rows) {
          database.run(
            `INSERT INTO entries (at, kind, task, turn, target, outcome, reason, request)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
            ...[at, kind, task, turn, target, outcome, reason, toJson(request)],
          );
        }
      }),
    );
  }

  /** Newest first. */
  list(filter: AuditFilter, limit: number): AuditRow[] {
    if (!this.exists()) return [];
    const names = (Object.keys(CONDITIONS) as (keyof AuditFilter)[]).filter(
      (name) => filter[name] !== undefined,
    );
    const where = ['1', ...names.map((name) => CONDITIONS[name])].join(' AND ');
    const values = names.map((name) => filter[name] as Value);
    const sql = `SELECT * FROM entries WHERE ${where} ORDER BY id DESC LIMIT ?`;
    type Stored = Omit<AuditRow, 'request'> & { request: string | null };
    return this.use((database) => database.all<Stored>(sql, ...values, limit)).map((row) => ({
      ...row,
      request: fromJson(row.request) as AuditRow['request'],
    }));
  }

  prune({ keepFrom, maxBytes }: AuditBounds): void {
    if (!this.exists()) return;
    this.use((database) => {
      const size = (): number =>
        database.get<{ bytes: number }>(
          `SELECT (page_count - freelist_count) * page_size AS bytes
           FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
        )?.bytes ?? 0;
      const oldest = 'DELETE FROM entries WHERE id IN (SELECT id FROM entries ORDER BY id LIMIT ?)';
      database.transaction(() => {
        database.run('DELETE FROM entries WHERE at < ?', keepFrom);
        while (size() > maxBytes && database.run(oldest, DROPPED_AT_ONCE).changes > 0);
      });
    });
  }

  close(): void {
    this.opened?.close();
    this.opened = null;
  }

  private exists(): boolean {
    return this.opened !== null || existsSync(this.path);
  }

  /** A damaged trail is set aside, since one that records nothing more would be worse. */
  private use<T>(work: (database: Database) => T): T {
    try {
      return work(this.open());
    } catch (error) {
      if (!/^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '')) throw error;
      this.close();
      renameSync(this.path, `${this.path}.damaged`);
      for (const suffix of ['-wal', '-shm']) rmSync(this.path + suffix, { force: true });
      return work(this.open());
    }
  }

  private open(): Database {
    if (this.opened !== null) return this.opened;
    makePrivateFolder(dirname(this.path));
    const connection = openSqlite(this.driver, this.path, 100);
    try {
      connection.exec(SET_UP);
    } catch (error) {
      connection.close();
      throw error;
    }
    return (this.opened = new Database(connection));
  }
}
