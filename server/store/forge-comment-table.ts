import type { TaskId } from '../../shared/ids';
import type { Database } from './database';
import type { PullRequest } from './pull-request-table';

/** What decides whether a comment starts a turn. */
export interface Standing {
  /** Its author may start a turn. Null for as long as the forge has not said. */
  isTrusted: boolean | null;
  /** It only approves. */
  isPraise: boolean;
  /** It was written after the task was linked, and no turn has been started for it. */
  isNew: boolean;
}

export interface NewTakenComment extends Standing {
  forgeId: string;
  forgeThread: string;
  /** One of these two is set. */
  message: number | null;
  note: number | null;
}

export interface TakenComment extends NewTakenComment {
  id: number;
  thread: number | null;
  /** It has been neither delivered nor withdrawn. */
  isQueued: boolean;
}

type Flag = keyof Standing | 'isQueued';
type Row = Omit<TakenComment, Flag> & Record<Flag, number | null>;

const IS_QUEUED = `iif(note_id IS NULL, message.state = 'pending', note.seen_in_turn IS NULL)`;
const SELECT = `SELECT taken.id, forge_id AS forgeId, forge_thread AS forgeThread,
  message_id AS message, note_id AS note, message.thread_id AS thread, is_trusted AS isTrusted,
  is_praise AS isPraise, is_new AS isNew, ${IS_QUEUED} AS isQueued
  FROM forge_comments AS taken
  LEFT JOIN thread_messages AS message ON message.id = message_id
  LEFT JOIN notes AS note ON note.id = note_id
  WHERE taken.task_id = ?`;

/** The comments that have come in from pull requests, so that none comes in twice. */
export class ForgeCommentTable {
  constructor(private readonly database: Database) {}

  /** Call it in the transaction that adds the message or the note. */
  insert(request: PullRequest, comment: NewTakenComment): void {
    const { forgeId, forgeThread, message, note } = comment;
    this.database.run(
      `INSERT INTO forge_comments (task_id, request_id, forge_id, forge_thread, message_id, note_id,
         is_trusted, is_praise, is_new) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[request.task, request.id, forgeId, forgeThread, message, note],
      ...[toFlag(comment.isTrusted), toFlag(comment.isPraise), toFlag(comment.isNew)],
    );
  }

  /** Also from an earlier row of the same request, as when it was closed and submitted again. */
  ofRequest({ task, forge, repository, number }: PullRequest): TakenComment[] {
    const sql = `${SELECT} AND request_id IN (SELECT id FROM pull_requests
      WHERE task_id = ? AND forge = ? AND repository = ? AND number = ?) ORDER BY taken.id`;
    return this.database.all<Row>(sql, task, task, forge, repository, number).map(toComment);
  }

  /** Oldest first. */
  queued(task: TaskId): TakenComment[] {
    const sql = `${SELECT} AND ${IS_QUEUED} ORDER BY taken.id`;
    return this.database.all<Row>(sql, task).map(toComment);
  }

  update(id: number, { isTrusted, isPraise, isNew }: Partial<Standing>): void {
    this.database.run(
      `UPDATE forge_comments SET is_trusted = coalesce(?, is_trusted),
         is_praise = coalesce(?, is_praise), is_new = coalesce(?, is_new) WHERE id = ?`,
      ...[toFlag(isTrusted), toFlag(isPraise), toFlag(isNew), id],
    );
  }

  delete(id: number): void {
    this.database.run('DELETE FROM forge_comments WHERE id = ?', id);
  }

  /** When lazy learnt of the request, or null once its comments have been read in full. */
  unreadSince({ id }: PullRequest): number | null {
    const sql = 'SELECT created_at AS at FROM pull_requests WHERE id = ? AND NOT has_comments_read';
    return this.database.get<{ at: number }>(sql, id)?.at ?? null;
  }

  markRead({ id }: PullRequest): void {
    const sql =
      'UPDATE pull_requests SET has_comments_read = 1 WHERE id = ? AND NOT has_comments_read';
    this.database.run(sql, id);
  }
}

function toFlag(value: boolean | null | undefined): number | null {
  return typeof value === 'boolean' ? Number(value) : null;
}

function toComment(row: Row): TakenComment {
  return {
    ...row,
    isTrusted: row.isTrusted === null ? null : row.isTrusted === 1,
    isPraise: row.isPraise === 1,
    isNew: row.isNew === 1,
    isQueued: row.isQueued === 1,
  };
}
