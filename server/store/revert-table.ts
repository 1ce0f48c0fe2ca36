import type { CommitId, TaskId } from '../../shared/ids';
import type { Database } from './database';

/** A task whose change takes an accept back. */
export interface Revert {
  task: TaskId;
  accept: number;
  /** The head that lazy gave the task, before any agent or person worked on it. */
  seed: CommitId;
}

const SELECT = 'SELECT task_id AS task, accept_id AS accept, seed FROM reverts';

export class RevertTable {
  constructor(private readonly database: Database) {}

  save({ task, accept, seed }: Revert): void {
    const sql = 'INSERT OR REPLACE INTO reverts (task_id, accept_id, seed) VALUES (?, ?, ?)';
    this.database.run(sql, task, accept, seed);
    this.database.changed({ area: 'task', task });
  }

  /** The latest attempt to take an accept back, whether or not it has landed. */
  latestOf(accept: number): Revert | null {
    const sql = `${SELECT} WHERE accept_id = ? ORDER BY rowid DESC LIMIT 1`;
    return this.database.get<Revert>(sql, accept) ?? null;
  }

  /** The ids of a task's accepts that landed after the accept `after`, oldest first. */
  landingsOf(task: TaskId, after = 0): number[] {
    const sql = `SELECT id FROM accepts WHERE task_id = ? AND state = 'landed' AND id > ? ORDER BY id`;
    return this.database.all<{ id: number }>(sql, task, after).map(({ id }) => id);
  }
}
