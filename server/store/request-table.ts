import type { Call } from '../../shared/call';
import { type Database, fromJson } from './database';

const KEPT_FOR_MS = 7 * 24 * 3_600_000;

/** Remembers mutations by their `requestId`, so that a repeat does nothing twice. */
export class RequestTable {
  constructor(private readonly database: Database) {}

  /** Call it in the transaction that makes the change, so that no crash can part the two. */
  claim({ request }: Pick<Call, 'request'>): void {
    if (request === null) return;
    this.database.run('DELETE FROM requests WHERE created_at < ?', Date.now() - KEPT_FOR_MS);
    this.database.run(
      'INSERT OR IGNORE INTO requests (id, method, created_at) VALUES (?, ?, ?)',
      ...[request.id, request.method, Date.now()],
    );
  }

  answer(request: NonNullable<Call['request']>, result: unknown): void {
    this.database.transaction(() => {
      this.claim({ request });
      const sql = 'UPDATE requests SET result = ? WHERE id = ?';
      this.database.run(sql, JSON.stringify(result), request.id);
    });
  }

  forget(id: string): void {
    this.database.run('DELETE FROM requests WHERE id = ?', id);
  }

  /** `result` is null for a request that took effect and was never answered. */
  find(id: string): { method: string; result: unknown } | null {
    const row = this.database.get<{ method: string; result: string | null }>(
      'SELECT method, result FROM requests WHERE id = ?',
      id,
    );
    return row === undefined ? null : { method: row.method, result: fromJson(row.result) };
  }
}
