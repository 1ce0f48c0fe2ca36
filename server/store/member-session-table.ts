import type { TaskId } from '../../shared/ids';
import type { Holder } from '../../shared/task-actions';
import type { Database } from './database';

/** Each task's last session in a member's own environment, until its agent has heard of it. */
export class MemberSessionTable {
  constructor(private readonly database: Database) {}

  open(task: TaskId, { member, name }: Holder): void {
    const sql = 'INSERT OR REPLACE INTO member_sessions VALUES (?, ?, ?, 1)';
    this.database.run(sql, task, member, name);
    this.changed(task);
  }

  close(task: TaskId): void {
    this.database.run('UPDATE member_sessions SET is_open = 0 WHERE task_id = ?', task);
    this.changed(task);
  }

  heldTasks(): TaskId[] {
    const sql = 'SELECT task_id AS task FROM member_sessions WHERE is_open';
    return this.database.all<{ task: TaskId }>(sql).map(({ task }) => task);
  }

  /** The name of whoever has worked in the task since its agent was last told. */
  untold(task: TaskId): string | null {
    const sql = 'SELECT name FROM member_sessions WHERE task_id = ? AND NOT is_open';
    return this.database.get<{ name: string }>(sql, task)?.name ?? null;
  }

  markTold(task: TaskId): void {
    this.database.run('DELETE FROM member_sessions WHERE task_id = ? AND NOT is_open', task);
  }

  private changed(task: TaskId): void {
    this.database.changed({ area: 'task', task });
    this.database.changed({ area: 'terminal', task });
  }
}
