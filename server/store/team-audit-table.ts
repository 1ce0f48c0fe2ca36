import type { Actor } from '../../shared/call';
import type { MemberId } from '../../shared/ids';
import { type Database, fromJson, toJson } from './database';

export type AuditDetails = Record<string, string | number | boolean>;

export interface AuditEntry {
  id: number;
  at: number;
  /** Null for someone who is not signed in. */
  actor: Actor | null;
  /** A method's name, that of a builder's tool, or `sign_in`. */
  action: string;
  task: string | null;
  /** `ok`, or the code of the refusal. */
  outcome: string;
  details: AuditDetails;
}

type Row = Omit<AuditEntry, 'actor' | 'details'> & { actor: string | null; details: string };

const SELECT = 'SELECT id, at, actor, action, task, outcome, details FROM team_audit';

export class TeamAuditTable {
  constructor(private readonly database: Database) {}

  insert({ at, actor, action, task, outcome, details }: Omit<AuditEntry, 'id'>): void {
    const sql = 'INSERT INTO team_audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)';
    const member = actor?.member ?? null;
    this.database.run(sql, at, toJson(actor), member, action, task, outcome, toJson(details));
    this.database.changed({ area: 'team_audit', task: null });
  }

  /** Forgets all but the newest entries of those who were not signed in. */
  trimStrangers(kept: number): void {
    const sql = `DELETE FROM team_audit INDEXED BY team_audit_of_strangers WHERE actor IS NULL AND id <= (
      SELECT id FROM team_audit INDEXED BY team_audit_of_strangers WHERE actor IS NULL
      ORDER BY id DESC LIMIT 1 OFFSET ?)`;
    this.database.run(sql, kept);
  }

  /** The newest first. */
  before(id: number, limit: number, member: MemberId | null): AuditEntry[] {
    const rest = 'id < ? ORDER BY id DESC LIMIT ?';
    const rows =
      member === null
        ? this.database.all<Row>(`${SELECT} WHERE ${rest}`, id, limit)
        : this.database.all<Row>(`${SELECT} WHERE member_id = ? AND ${rest}`, member, id, limit);
    return rows.map((row) => ({
      ...row,
      actor: fromJson(row.actor) as Actor | null,
      details: fromJson(row.details) as AuditDetails,
    }));
  }
}
