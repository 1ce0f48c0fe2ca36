import type { MemberId } from '../../shared/ids';
import type { Role } from '../../shared/team';
import type { Database, Value } from './database';

export interface Member {
  id: MemberId;
  /** In lower case. */
  email: string;
  name: string;
  role: Role;
  createdAt: number;
  /** Null until their first sign-in. */
  joinedAt: number | null;
  removedAt: number | null;
}

const SELECT = `SELECT id, email, name, role, created_at AS createdAt, joined_at AS joinedAt,
  removed_at AS removedAt FROM members`;

/** The tables whose rows are private to their `reviewer`. */
const PRIVATE_TABLES = ['drafts', 'side_messages', 'ticks', 'review_marks'];

export class MemberTable {
  constructor(private readonly database: Database) {}

  isTeam(): boolean {
    return this.database.get('SELECT 1 FROM members LIMIT 1') !== undefined;
  }

  /** The first admin, who was the single user until the time of their `createdAt`. */
  founder(): Member | null {
    return this.database.get<Member>(`${SELECT} ORDER BY rowid LIMIT 1`) ?? null;
  }

  /** Also one who has been removed. */
  get(id: MemberId): Member | null {
    return this.database.get<Member>(`${SELECT} WHERE id = ?`, id) ?? null;
  }

  /** Null once they have been removed. */
  active(id: MemberId): Member | null {
    return this.database.get<Member>(`${SELECT} WHERE id = ? AND removed_at IS NULL`, id) ?? null;
  }

  withEmail(email: string): Member | null {
    const sql = `${SELECT} WHERE email = ? AND removed_at IS NULL`;
    return this.database.get<Member>(sql, email.toLowerCase()) ?? null;
  }

  /** The latest to have had this address or id, even if they have been removed. */
  lastWith(name: string): Member | null {
    const sql = `${SELECT} WHERE ? IN (email, id) ORDER BY rowid DESC`;
    return this.database.get<Member>(sql, name.toLowerCase()) ?? null;
  }

  /** Those who have not been removed, the earliest first. */
  list(): Member[] {
    return this.database.all<Member>(`${SELECT} WHERE removed_at IS NULL ORDER BY rowid`);
  }

  insert({ id, email, name, role, createdAt, joinedAt }: Omit<Member, 'removedAt'>): void {
    const sql = 'INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, NULL)';
    this.write(sql, id, email.toLowerCase(), name, role, createdAt, joinedAt);
  }

  join(id: MemberId, name: string, at: number): void {
    const sql = 'UPDATE members SET name = ?, joined_at = coalesce(joined_at, ?) WHERE id = ?';
    this.write(sql, name, at, id);
  }

  rename(id: MemberId, name: string): void {
    this.write('UPDATE members SET name = ? WHERE id = ?', name, id);
  }

  /** Gives all that is private to one reviewer to another, who has nothing yet. */
  handOver(from: string, to: string): void {
    for (const table of PRIVATE_TABLES)
      this.database.run(`UPDATE ${table} SET reviewer = ? WHERE reviewer = ?`, to, from);
    this.database.changed({ area: 'draft', task: null });
  }

  setRole(id: MemberId, role: Role): void {
    this.write('UPDATE members SET role = ? WHERE id = ?', role, id);
  }

  remove(id: MemberId, at: number): void {
    this.write('UPDATE members SET removed_at = ? WHERE id = ?', at, id);
  }

  private write(sql: string, ...values: Value[]): void {
    this.database.run(sql, ...values);
    this.database.changed({ area: 'team', task: null });
  }
}
