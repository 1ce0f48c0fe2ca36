import type { CommitId, TaskId } from '../../shared/ids';
import type { Database } from './database';

export interface PostTurnRun {
  head: CommitId;
  /** Null if it passed. */
  failure: string | null;
}

/** Each task's last run of `automation.post_turn`. */
export class PostTurnTable {
  constructor(private readonly database: Database) {}

  put(task: TaskId, { head, failure }: PostTurnRun): void {
    this.database.run(
      'INSERT OR REPLACE INTO post_turn_runs (task_id, head, failure) VALUES (?, ?, ?)',
      ...[task, head, failure],
    );
    this.database.changed({ area: 'task', task });
  }

  last(task: TaskId): PostTurnRun | null {
    const sql = 'SELECT head, failure FROM post_turn_runs WHERE task_id = ?';
    return this.database.get<PostTurnRun>(sql, task) ?? null;
  }
}
