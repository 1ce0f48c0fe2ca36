import type { MemberId, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import { type Database, fromJson, toJson } from './database';
import { changedFor, type Reader, reviewerBehind } from './private-change';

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

/** The messages as one reader has them. Its parameter is that reader's member id, or null. */
function inbox(condition: string): string {
  return `WITH reader (member) AS (SELECT ?), inbox AS (
    SELECT id, task_id AS task, subject, title, problem, created_at AS at,
      CASE WHEN resolved_at IS NOT NULL THEN 'resolved'
        WHEN iif(member IS NULL, read_at IS NOT NULL, EXISTS
          (SELECT 1 FROM message_reads WHERE message_id = id AND member_id = member)) THEN 'read'
        ELSE 'unread' END AS state
    FROM messages, reader WHERE ${condition})`;
}

const ALL = inbox('TRUE');
const UNREAD = inbox(`resolved_at IS NULL AND state = 'unread'`);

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

  get(id: number, { member }: Reader = {}): Message | null {
    const sql = `${ALL} SELECT * FROM inbox WHERE id = ?`;
    const row = this.database.get<Row>(sql, member ?? null, id);
    return row === undefined ? null : toMessage(row);
  }

  /** Newest first. */
  list(
    filter: 'unread' | 'all',
    before: number,
    limit: number,
    { member }: Reader = {},
  ): Message[] {
    const sql = `${filter === 'unread' ? UNREAD : ALL}
      SELECT * FROM inbox WHERE id < ? ORDER BY id DESC LIMIT ?`;
    return this.database.all<Row>(sql, member ?? null, before, limit).map(toMessage);
  }

  /** The messages that nobody has read whose subjects begin with `prefix`. */
  unreadUnder(prefix: string): Message[] {
    const sql = `${UNREAD} SELECT * FROM inbox WHERE instr(subject, ?) = 1
      AND NOT EXISTS (SELECT 1 FROM message_reads WHERE message_id = id)`;
    return this.database.all<Row>(sql, null, prefix).map(toMessage);
  }

  unreadCount({ member }: Reader = {}): number {
    const sql = `${UNREAD} SELECT count(*) AS count FROM inbox`;
    return this.database.get<{ count: number }>(sql, member ?? null)?.count ?? 0;
  }

  /** Null stands for every message. Returns how many had been unread. */
  markRead(id: number | null, reader: Reader = {}): number {
    const named = 'resolved_at IS NULL AND id = coalesce(?, id)';
    const { changes } =
      reader.member === undefined
        ? this.database.run(
            `UPDATE messages SET read_at = ? WHERE read_at IS NULL AND ${named}`,
            ...[Date.now(), id],
          )
        : this.database.run(
            `INSERT OR IGNORE INTO message_reads SELECT ?, id FROM messages WHERE ${named}`,
            ...[reader.member, id],
          );
    if (changes > 0) {
      changedFor(this.database, reviewerBehind(reader), { area: 'message', task: null });
    }
    return changes;
  }

  /** What the single user has read, the team's first admin has read. */
  passReadsTo(member: MemberId): void {
    const sql = 'INSERT INTO message_reads SELECT ?, id FROM messages WHERE read_at IS NOT NULL';
    this.database.run(sql, member);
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
