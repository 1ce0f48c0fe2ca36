import type { StepName } from '../../shared/follow-through';
import type { BranchName, TaskId } from '../../shared/ids';
import type { Problem } from '../../shared/refusal';
import { type Database, fromJson, toJson } from './database';

export interface NewStep {
  accept: number;
  name: StepName;
  task: TaskId;
  /** Where the work landed, wherever the task has been moved since. */
  target: BranchName;
  parent: string | null;
}

export interface Step extends NewStep {
  /** Null while it waits for another step. */
  job: number | null;
  failures: number;
  problem: Problem | null;
  retryAt: number | null;
}

type Row = Omit<Step, 'problem'> & { problem: string | null };

const SELECT = `SELECT accept_id AS accept, name, task_id AS task, target, parent, job_id AS job,
  failures, problem, retry_at AS retryAt FROM follow_through_steps`;
const ONE = 'accept_id = ? AND name = ?';

/** Follow-through. Holds unfinished steps only, so it stays small. */
export class StepTable {
  constructor(private readonly database: Database) {}

  insert({ accept, name, task, target, parent }: NewStep): void {
    this.database.run(
      `INSERT INTO follow_through_steps (accept_id, name, task_id, target, parent)
       VALUES (?, ?, ?, ?, ?)`,
      ...[accept, name, task, target, parent],
    );
    this.database.changed({ area: 'accept', task });
  }

  /** Of one task, or of all. */
  list(task: TaskId | null): Step[] {
    const sql = `${SELECT} WHERE task_id = coalesce(?, task_id) ORDER BY rowid`;
    return this.database.all<Row>(sql, task).map(toStep);
  }

  ofAccept(accept: number): Step[] {
    const sql = `${SELECT} WHERE accept_id = ? ORDER BY rowid`;
    return this.database.all<Row>(sql, accept).map(toStep);
  }

  setJob({ accept, name }: NewStep, job: number): void {
    this.database.run(`UPDATE follow_through_steps SET job_id = ? WHERE ${ONE}`, job, accept, name);
  }

  fail({ accept, name, task }: NewStep, problem: Problem, retryAt: number): void {
    this.database.run(
      `UPDATE follow_through_steps SET failures = failures + 1, problem = ?, retry_at = ?
       WHERE ${ONE}`,
      ...[toJson(problem), retryAt, accept, name],
    );
    this.database.changed({ area: 'accept', task });
  }

  finish({ accept, name, task }: NewStep): void {
    this.database.run(`DELETE FROM follow_through_steps WHERE ${ONE}`, accept, name);
    this.database.changed({ area: 'accept', task });
  }
}

function toStep(row: Row): Step {
  return { ...row, problem: fromJson(row.problem) as Problem | null };
}
