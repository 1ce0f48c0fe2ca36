import type { CommitId, TaskId } from '../../shared/ids';
import { type Database, fromJson, toJson } from './database';

export interface NewCheck {
  task: TaskId;
  accept: number;
  command: string;
  /** The task's head, from which `squash` was built. */
  head: CommitId;
  squash: CommitId;
}

export interface CheckFailure {
  /** The setting whose command failed. */
  stage: 'setup' | 'accept_check';
  cause: 'failed' | 'timed_out' | 'out_of_memory';
  /** Such as "exited with code 1". */
  ending: string;
}

export interface CheckOutcome {
  failure: CheckFailure | null;
  output: string;
}

export interface EndedCheck extends NewCheck, CheckOutcome {
  startedAt: number;
  endedAt: number;
}

/** Runs of `automation.accept_check`. */
export class CheckTable {
  constructor(private readonly database: Database) {}

  begin({ task, accept, command, head, squash }: NewCheck): number {
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO checks (task_id, accept_id, state, command, head, squash, started_at)
       VALUES (?, ?, 'running', ?, ?, ?, ?)`,
      ...[task, accept, command, head, squash, Date.now()],
    );
    this.database.changed({ area: 'accept', task });
    return Number(lastInsertRowid);
  }

  /** The outcome takes the place of the task's earlier one. */
  end(id: number, task: TaskId, { failure, output }: CheckOutcome): void {
    this.database.transaction(() => {
      this.database.run('DELETE FROM checks WHERE task_id = ? AND id < ?', task, id);
      this.database.run(
        `UPDATE checks SET state = 'ended', failure = ?, output = ?, ended_at = ? WHERE id = ?`,
        ...[toJson(failure), output, Date.now(), id],
      );
      this.database.changed({ area: 'accept', task });
    });
  }

  /** For a check that was cut short, and so says nothing about the work. */
  forgetRunning(task: TaskId): void {
    const sql = `DELETE FROM checks WHERE task_id = ? AND state = 'running'`;
    if (this.database.run(sql, task).changes > 0) this.database.changed({ area: 'accept', task });
  }

  isRunning(task: TaskId, accept: number): boolean {
    const sql = `SELECT 1 FROM checks WHERE task_id = ? AND accept_id = ? AND state = 'running'`;
    return this.database.get(sql, task, accept) !== undefined;
  }

  lastEnded(task: TaskId): EndedCheck | null {
    const row = this.database.get<Omit<EndedCheck, 'failure'> & { failure: string | null }>(
      `SELECT task_id AS task, accept_id AS accept, command, head, squash, failure, output,
         started_at AS startedAt, ended_at AS endedAt
       FROM checks WHERE task_id = ? AND state = 'ended' ORDER BY id DESC LIMIT 1`,
      task,
    );
    if (row === undefined) return null;
    return { ...row, failure: fromJson(row.failure) as CheckFailure | null };
  }
}
