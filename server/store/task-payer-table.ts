import type { TaskId } from '../../shared/ids';
import type { Payer } from '../../shared/payer';
import type { Database } from './database';

/** Who last set each task going. */
export class TaskPayerTable {
  constructor(private readonly database: Database) {}

  /** Undefined if nobody has. */
  find(task: TaskId): Payer | undefined {
    const sql = 'SELECT member_id AS payer FROM task_payers WHERE task_id = ?';
    return this.database.get<{ payer: Payer }>(sql, task)?.payer;
  }

  put(task: TaskId, payer: Payer): void {
    this.database.run('INSERT OR REPLACE INTO task_payers VALUES (?, ?)', task, payer);
  }
}
