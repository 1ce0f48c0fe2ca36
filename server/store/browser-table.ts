import type { MemberId } from '../../shared/ids';
import type { Database } from './database';

/** A browser holds its secret in a cookie, and a client sends it as a bearer token. */
export type SignInKind = 'browser' | 'client';

/** A browser that has signed in to the dashboard, or a member's CLI or editor. */
export interface Browser {
  id: string;
  name: string;
  kind: SignInKind;
  /** Null for the single user. */
  member: MemberId | null;
  createdAt: number;
  lastSeenAt: number;
}

const SELECT = `SELECT id, name, kind, member_id AS member, created_at AS createdAt,
  last_seen_at AS lastSeenAt FROM browsers`;

export class BrowserTable {
  constructor(private readonly database: Database) {}

  insert({ id, name, kind, member, createdAt, lastSeenAt }: Browser, secretHash: string): void {
    const sql = 'INSERT INTO browsers VALUES (?, ?, ?, ?, ?, ?, ?)';
    const values = [id, secretHash, name, createdAt, lastSeenAt, member, kind];
    this.announce(this.database.run(sql, ...values).changes);
  }

  get(id: string): Browser | null {
    return this.database.get<Browser>(`${SELECT} WHERE id = ?`, id) ?? null;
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

  removeOf(member: MemberId): void {
    this.announce(this.database.run('DELETE FROM browsers WHERE member_id = ?', member).changes);
  }

  private announce(changes: number): void {
    if (changes > 0) this.database.changed({ area: 'dashboard', task: null });
  }
}
