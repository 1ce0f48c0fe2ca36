import type { Database } from './database';

/** A browser that has signed in to the dashboard. */
export interface Browser {
  id: string;
  name: string;
  createdAt: number;
  lastSeenAt: number;
}

const SELECT = 'SELECT id, name, created_at AS createdAt, last_seen_at AS lastSeenAt FROM browsers';

export class BrowserTable {
  constructor(private readonly database: Database) {}

  insert({ id, name, createdAt, lastSeenAt }: Browser, secretHash: string): void {
    const sql = 'INSERT INTO browsers VALUES (?, ?, ?, ?, ?)';
    this.announce(this.database.run(sql, id, secretHash, name, createdAt, lastSeenAt).changes);
  }

  withSecret(secretHash: string): Browser | null {
    return this.database.get<Browser>(`${SELECT} WHERE secret_hash = ?`, secretHash) ?? null;
  }

  /** The last seen first. */
  list(): Browser[] {
    return this.database.all<Browser>(`${SELECT} ORDER BY last_seen_at DESC, rowid DESC`);
  }

  see(id: string, at: number): void {
    const sql = 'UPDATE browsers SET last_seen_at = ? WHERE id = ?';
    this.announce(this.database.run(sql, at, id).changes);
  }

  remove(id: string): void {
    this.announce(this.database.run('DELETE FROM browsers WHERE id = ?', id).changes);
  }

  private announce(changes: number): void {
    if (changes > 0) this.database.changed({ area: 'dashboard', task: null });
  }
}
