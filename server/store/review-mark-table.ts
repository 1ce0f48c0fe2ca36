import { type Actor, reviewerOf } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import { type Database, toJson } from './database';
import { changedFor } from './private-change';

export interface ReviewMark {
  head: CommitId;
  /** Where the task's own work began when it was at `head`. */
  base: CommitId;
  at: number;
}

/** Each reviewer's last review of a task. */
export class ReviewMarkTable {
  constructor(private readonly database: Database) {}

  set(task: TaskId, actor: Actor, { head, base }: Omit<ReviewMark, 'at'>): ReviewMark {
    const at = Date.now();
    this.database.run(
      `INSERT OR REPLACE INTO review_marks (task_id, reviewer, head, base, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[task, reviewerOf(actor), head, base, toJson(actor), at],
    );
    changedFor(this.database, reviewerOf(actor), { area: 'review', task });
    return { head, base, at };
  }

  find(task: TaskId, actor: Actor): ReviewMark | null {
    const mark = this.database.get<ReviewMark>(
      'SELECT head, base, created_at AS at FROM review_marks WHERE task_id = ? AND reviewer = ?',
      ...[task, reviewerOf(actor)],
    );
    return mark ?? null;
  }
}
