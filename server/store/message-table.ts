import type { TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import { type Database, fromJson, toJson } from './database';

export interface NewMessage {
  task: TaskId | null;
  /** Names the trouble, such as `push:main`, so that it is filed once for as long as it lasts. */
  subject: string;
  title: string;
  problem: Problem;
}

export interface Message extends NewMessage {
  id: number;
  at: number;
  /** `resolved` is for trouble that has ended, whether or not anyone had read of it. */
  state: 'unread' | 'read' | 'resolved';
}

type Row = Omit<Message, 'problem'> & { problem: string };

const UNREAD = 'read_at IS NULL AND resolved_at IS NULL';
const SELECT = `SELECT id, task_id AS task, subject, title, problem, created_at AS at,
  iif(resolved_at IS NOT NULL, 'resolved', iif(read_at IS NULL, 'unread', 'read')) AS state
  FROM messages`;

export class MessageTable {
  constructor(private readonly database: Database) {}

  /** Null when the subject has a message that is not resolved. */
  insert({ task, subject, title, problem }: NewMessage): number | null {
    const { changes, lastInsertRowid } = this.database.run(
      `INSERT INTO messages (task_id, subject, title, problem, created_at) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO NOTHING`,
      ...[task, subject, title, toJson(problem), Date.now()],
    );
    this.announce(changes);
    return changes === 0 ? null : Number(lastInsertRowid);
  }

  get(id: number): Message | null {
    const row = this.database.get<Row>(`${SELECT} WHERE id = ?`, id);
    return row === undefined ? null : toMessage(row);
  }

  /** Newest first. */
  list(filter: 'unread' | 'all', before: number, limit: number): Message[] {
    const unread = filter === 'unread' ? `${UNREAD} AND` : '';
    const sql = `${SELECT} WHERE ${unread} id < ? ORDER BY id DESC LIMIT ?`;
    return this.database.all<Row>(sql, before, limit).map(toMessage);
  }

  /** The unread messages whose subjects begin with `prefix`. */
  unreadUnder(prefix: string): Message[] {
    const sql = `${SELECT} WHERE ${UNREAD} AND instr(subject, ?) = 1`;
    return this.database.all<Row>(sql, prefix).map(toMessage);
  }

  unreadCount(): number {
    const sql = `SELECT count(*) AS count FROM messages WHERE ${UNREAD}`;
    return this.database.get<{ count: number }>(sql)?.count ?? 0;
  }

  /** Null stands for every message. Returns how many had been unread. */
  markRead(id: number | null): number {
    const sql = `UPDATE messages SET read_at = ? WHERE ${UNREAD} AND id = coalesce(?, id)`;
    const { changes } = this.database.run(sql, Date.now(), id);
    this.announce(changes);
    return changes;
  }

  /** Call it when the trouble has ended. It does nothing if none was filed. */
  resolve(subject: string): void {
    const sql = 'UPDATE messages SET resolved_at = ? WHERE subject = ? AND resolved_at IS NULL';
    this.announce(this.database.run(sql, Date.now(), subject).changes);
  }

  private announce(changes: number): void {
    if (changes > 0) this.database.changed({ area: 'message', task: null });
  }
}

function toMessage(row: Row): Message {
  return { ...row, problem: fromJson(row.problem) as Problem };
}
