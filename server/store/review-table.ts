import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { Finding, ReviewSource, Verdict } from '../../shared/review';
import { type Database, fromJson, toJson } from './database';

export interface Submission {
  verdict: Verdict;
  findings: Finding[];
  security: string;
  dataIntegrity: string;
}

export interface ReviewEnd {
  task: TaskId;
  /** Null if the reviewer never launched. */
  turn: number | null;
  source: ReviewSource;
  head: CommitId;
  /** Why it is of no use, or null. */
  failure: string | null;
  actor: Actor;
}

export interface Review extends ReviewEnd {
  id: number;
  /** Null exactly when it failed. */
  submission: Submission | null;
  /** The turn that was given its findings. */
  deliveredInTurn: number | null;
  at: number;
}

type Row = Omit<Review, 'submission' | 'actor'> & { submission: string | null; actor: string };

export class ReviewTable {
  constructor(private readonly database: Database) {}

  /** A later submission in the same turn replaces an earlier one. */
  submit(task: TaskId, turn: number, submission: Submission): void {
    this.database.run(
      `INSERT INTO reviews (task_id, turn, submission, created_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET submission = excluded.submission`,
      ...[task, turn, toJson(submission), Date.now()],
    );
  }

  hasSubmission(task: TaskId, turn: number): boolean {
    const sql = 'SELECT 1 FROM reviews WHERE task_id = ? AND turn = ?';
    return this.database.get(sql, task, turn) !== undefined;
  }

  end({ task, turn, source, head, failure, actor }: ReviewEnd): Review {
    this.database.run(
      `INSERT INTO reviews (task_id, turn, source, head, failure, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET source = excluded.source,
         head = excluded.head, failure = excluded.failure, actor = excluded.actor`,
      ...[task, turn, source, head, failure, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'review', task });
    const review = this.ofTask(task).at(-1);
    if (review === undefined) throw new Error(`A review of task ${task} was not stored.`);
    return review;
  }

  /** Those that have ended, oldest first. */
  ofTask(task: TaskId): Review[] {
    const rows = this.database.all<Row>(
      `SELECT id, task_id AS task, turn, iif(failure IS NULL, submission, NULL) AS submission, source,
         head, failure, delivered_in_turn AS deliveredInTurn, actor, created_at AS at
       FROM reviews WHERE task_id = ? AND source IS NOT NULL ORDER BY id`,
      task,
    );
    return rows.map((row) => ({
      ...row,
      submission: fromJson(row.submission) as Submission | null,
      actor: fromJson(row.actor) as Actor,
    }));
  }

  markDelivered({ id, task }: Review, turn: number): void {
    this.database.run('UPDATE reviews SET delivered_in_turn = ? WHERE id = ?', turn, id);
    this.database.changed({ area: 'review', task });
  }
}
