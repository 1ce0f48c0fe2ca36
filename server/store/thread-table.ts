import type { LineAnchor } from '../../shared/anchor';
import type { Actor } from '../../shared/call';
import type { MemberId, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import type { AnswerSource, MessageIntent, MessageState } from '../../shared/thread';
import { type Database, fromJson, toJson } from './database';
import { changedFor, type Reader, reviewerBehind } from './private-change';

export interface Thread {
  id: number;
  task: TaskId;
  lines: LineAnchor | null;
  prose: { quote: string; section: string | null } | null;
  promotedTo: string | null;
}

export interface Message {
  id: number;
  thread: number;
  task: TaskId;
  intent: MessageIntent;
  body: string;
  /** Each edit raises it. */
  version: number;
  state: MessageState;
  /** The turn that carried these words. While `asking`, the turn that is going to. */
  turn: number | null;
  deliveredAt: number | null;
  problem: Problem | null;
  /** These two are set on an answer. */
  answers: number | null;
  source: AnswerSource | null;
  actor: Actor;
  at: number;
}

export type NewMessage = Pick<Message, 'thread' | 'task' | 'intent' | 'body' | 'actor'> &
  Partial<Pick<Message, 'state' | 'turn' | 'answers' | 'source'>>;

export interface Wording {
  body: string;
  turn: number | null;
}

type ThreadRow = Omit<Thread, 'lines' | 'prose'> & Record<'lines' | 'prose', string | null>;
type MessageRow = Omit<Message, 'problem' | 'actor'> & { problem: string | null; actor: string };

const THREADS = `SELECT id, task_id AS task, lines, prose, promoted_to AS promotedTo FROM threads`;
const MESSAGES = `SELECT id, thread_id AS thread, task_id AS task, intent, body, version, state,
  turn, delivered_at AS deliveredAt, problem, answers, source, actor, created_at AS at
  FROM thread_messages`;
/** Both of its parameters are the reader's member id, or null. */
const IS_FILED = `iif(? IS NULL, filed_at IS NOT NULL,
  EXISTS (SELECT 1 FROM thread_filings WHERE thread_id = threads.id AND member_id = ?))`;
const SETTLED = `task_id = ? AND id NOT IN (SELECT thread_id FROM thread_messages
  WHERE task_id = ? AND state IN ('pending', 'asking', 'failed'))`;
const PENDING_COMMENTS = `task_id = ? AND state = 'pending' AND intent = 'comment'`;

/** Conversations about a task's work. Nothing in them is ever deleted. */
export class ThreadTable {
  constructor(private readonly database: Database) {}

  open(task: TaskId, { lines, prose }: Pick<Thread, 'lines' | 'prose'>): number {
    const sql = 'INSERT INTO threads (task_id, lines, prose) VALUES (?, ?, ?)';
    return Number(this.database.run(sql, task, toJson(lines), toJson(prose)).lastInsertRowid);
  }

  find(id: number): Thread | null {
    const row = this.database.get<ThreadRow>(`${THREADS} WHERE id = ?`, id);
    return row === undefined ? null : toThread(row);
  }

  list(
    task: TaskId,
    filter: { after: number; filed: boolean | null; limit: number },
    { member }: Reader = {},
  ): Thread[] {
    const filed = filter.filed === null ? null : Number(filter.filed);
    const rows = this.database.all<ThreadRow>(
      `${THREADS} WHERE task_id = ? AND id > ? AND coalesce(${IS_FILED} = ?, 1)
       ORDER BY id LIMIT ?`,
      ...[task, filter.after, member ?? null, member ?? null, filed, filter.limit],
    );
    return rows.map(toThread);
  }

  isFiled(id: number, { member }: Reader): boolean {
    const sql = `SELECT 1 FROM threads WHERE id = ? AND ${IS_FILED}`;
    return this.database.get(sql, id, member ?? null, member ?? null) !== undefined;
  }

  /** Files, for one reader, each thread that holds nothing which the agent has yet to take. */
  fileSettled(task: TaskId, reader: Reader = {}): void {
    const { changes } =
      reader.member === undefined
        ? this.database.run(
            `UPDATE threads SET filed_at = ? WHERE filed_at IS NULL AND ${SETTLED}`,
            ...[Date.now(), task, task],
          )
        : this.database.run(
            `INSERT OR IGNORE INTO thread_filings SELECT ?, id FROM threads WHERE ${SETTLED}`,
            ...[reader.member, task, task],
          );
    if (changes > 0) changedFor(this.database, reviewerBehind(reader), { area: 'thread', task });
  }

  /** What the single user has filed, the team's first admin has filed. */
  passFilingsTo(member: MemberId): void {
    const sql = 'INSERT INTO thread_filings SELECT ?, id FROM threads WHERE filed_at IS NOT NULL';
    this.database.run(sql, member);
  }

  markPromoted({ id, task }: Thread, code: string): void {
    this.database.run('UPDATE threads SET promoted_to = ? WHERE id = ?', code, id);
    this.changed(task);
  }

  /** A filed thread is open again once someone writes in it. */
  add(message: NewMessage): Message {
    const { thread, task, intent, body, actor, state = 'pending' } = message;
    const { turn = null, answers = null, source = null } = message;
    const now = Date.now();
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO thread_messages (thread_id, task_id, intent, body, actor, state, turn,
         delivered_at, answers, source, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[thread, task, intent, body, toJson(actor), state, turn],
      ...[turn === null ? null : now, answers, source, now],
    );
    this.database.run('UPDATE threads SET filed_at = NULL WHERE id = ?', thread);
    this.database.run('DELETE FROM thread_filings WHERE thread_id = ?', thread);
    this.changed(task);
    return this.message(Number(lastInsertRowid));
  }

  findMessage(id: number): Message | null {
    return this.messagesWhere('id = ?', id)[0] ?? null;
  }

  message(id: number): Message {
    const message = this.findMessage(id);
    if (message === null) throw new Error(`There is no message ${id}.`);
    return message;
  }

  messagesOf(thread: number): Message[] {
    return this.messagesWhere('thread_id = ?', thread);
  }

  /** A bare "LGTM" from the forge asks for nothing, so it is not counted. */
  pendingCommentCount(task: TaskId, since = 0): number {
    const sql = `SELECT count(*) AS count FROM thread_messages
      WHERE ${PENDING_COMMENTS} AND created_at > ? AND NOT EXISTS
        (SELECT 1 FROM forge_comments WHERE message_id = thread_messages.id AND is_praise)`;
    return this.database.get<{ count: number }>(sql, task, since)?.count ?? 0;
  }

  /** The asks that wait for their turn, or are being answered. */
  pendingAskCount(task: TaskId): number {
    const sql = `SELECT count(*) AS count FROM thread_messages
      WHERE task_id = ? AND state IN ('pending', 'asking') AND intent = 'ask'`;
    return this.database.get<{ count: number }>(sql, task)?.count ?? 0;
  }

  withPendingComments(task: TaskId): Thread[] {
    const sql = `${THREADS} WHERE id IN
      (SELECT thread_id FROM thread_messages WHERE ${PENDING_COMMENTS}) ORDER BY id`;
    return this.database.all<ThreadRow>(sql, task).map(toThread);
  }

  earlierWordings(message: number): Wording[] {
    const sql = 'SELECT body, turn FROM earlier_wordings WHERE message_id = ? ORDER BY version';
    return this.database.all<Wording>(sql, message);
  }

  reword({ id, task }: Message, body: string, actor: Actor): Message {
    this.database.run(
      `INSERT INTO earlier_wordings (message_id, version, body, turn, replaced_by, replaced_at)
       SELECT id, version, body, turn, ?, ? FROM thread_messages WHERE id = ?`,
      ...[toJson(actor), Date.now(), id],
    );
    this.database.run(
      `UPDATE thread_messages SET body = ?, version = version + 1, turn = NULL, delivered_at = NULL
       WHERE id = ?`,
      ...[body, id],
    );
    this.changed(task);
    return this.message(id);
  }

  withdraw({ id, task }: Message, actor: Actor): Message {
    const sql = `UPDATE thread_messages SET state = 'withdrawn', withdrawn_by = ? WHERE id = ?`;
    this.database.run(sql, toJson(actor), id);
    this.changed(task);
    return this.message(id);
  }

  /**
   * Records that a turn launched with a comment as it was read. One that has been edited since
   * stays pending, and one that has been withdrawn stays so; either way the record says what left.
   */
  markDelivered({ id, task, version }: Message, turn: number): void {
    this.database.run(
      `UPDATE thread_messages SET state = iif(state = 'pending', 'delivered', state), turn = ?,
         delivered_at = ? WHERE id = ? AND version = ?`,
      ...[turn, Date.now(), id, version],
    );
    this.database.run(
      'UPDATE earlier_wordings SET turn = ? WHERE message_id = ? AND version = ?',
      ...[turn, id, version],
    );
    this.changed(task);
  }

  moveAsk({ id, task }: Message, to: Pick<Message, 'state' | 'turn' | 'problem'>): Message {
    const deliveredAt = to.turn === null || to.state === 'asking' ? null : Date.now();
    this.database.run(
      'UPDATE thread_messages SET state = ?, turn = ?, problem = ?, delivered_at = ? WHERE id = ?',
      ...[to.state, to.turn, toJson(to.problem), deliveredAt, id],
    );
    this.changed(task);
    return this.message(id);
  }

  private messagesWhere(condition: string, value: number): Message[] {
    const rows = this.database.all<MessageRow>(`${MESSAGES} WHERE ${condition} ORDER BY id`, value);
    return rows.map((row) => ({
      ...row,
      problem: fromJson(row.problem) as Problem | null,
      actor: fromJson(row.actor) as Actor,
    }));
  }

  private changed(task: TaskId): void {
    this.database.changed({ area: 'thread', task });
  }
}

function toThread(row: ThreadRow): Thread {
  return {
    ...row,
    lines: fromJson(row.lines) as Thread['lines'],
    prose: fromJson(row.prose) as Thread['prose'],
  };
}
