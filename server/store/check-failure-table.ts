import type { CommitId, TaskId } from '../../shared/ids';
import type { Database } from './database';

export interface CheckFailure {
  head: CommitId;
  /** Markdown for the agent. */
  report: string;
  /** No turn has been started for it. */
  isNew: boolean;
}

const UNDELIVERED = 'task_id = ? AND delivered_in_turn IS NULL';

/** The heads whose checks failed on the forge, so that the agent is told of each once. */
export class CheckFailureTable {
  constructor(private readonly database: Database) {}

  insert(task: TaskId, head: CommitId, report: string): void {
    const sql = 'INSERT INTO check_failures (task_id, head, report) VALUES (?, ?, ?)';
    this.database.run(sql, task, head, report);
  }

  has(task: TaskId, head: CommitId): boolean {
    const sql = 'SELECT 1 FROM check_failures WHERE task_id = ? AND head = ?';
    return this.database.get(sql, task, head) !== undefined;
  }

  /** The failure of the task's present head, unless the agent has had it. */
  queued({ id, head }: { id: TaskId; head: CommitId | null }): CheckFailure | null {
    const row = this.database.get<Omit<CheckFailure, 'isNew'> & { isNew: number }>(
      `SELECT head, report, is_new AS isNew FROM check_failures WHERE ${UNDELIVERED} AND head = ?`,
      ...[id, head],
    );
    return row === undefined ? null : { ...row, isNew: row.isNew === 1 };
  }

  dropUndelivered(task: TaskId): void {
    this.database.run(`DELETE FROM check_failures WHERE ${UNDELIVERED}`, task);
  }

  markStarted(task: TaskId, head: CommitId): void {
    const sql = 'UPDATE check_failures SET is_new = 0 WHERE task_id = ? AND head = ?';
    this.database.run(sql, task, head);
  }

  /** The report is in the turn's prompt from then on. */
  markDelivered(task: TaskId, head: CommitId, turn: number): void {
    this.database.run(
      `INSERT OR REPLACE INTO check_failures (task_id, head, report, is_new, delivered_in_turn)
       VALUES (?, ?, '', 0, ?)`,
      ...[task, head, turn],
    );
  }
}
