import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import type { TaskStatus } from '../../shared/task-status';
import { type Database, type Stored, withActor } from './database';

/** In milliseconds since the epoch, with both ends. */
export interface Period {
  since: number;
  until: number;
}

export interface Milestone {
  task: TaskId;
  status: TaskStatus;
  reason: string | null;
  at: number;
}

export interface Decision extends Milestone {
  actor: Actor;
}

export interface OpenItem {
  id: string;
  task: string;
  blocking: number;
  excerpt: string;
  at: number;
}

/** Questions about a period that span several tables. Each list has the latest first. */
export class PeriodReads {
  constructor(private readonly database: Database) {}

  /** Each task's last change to `status` in the period. */
  reached(status: TaskStatus, { since, until }: Period, limit: number): Decision[] {
    const rows = this.database.all<Stored<Decision>>(
      `SELECT task_id AS task, to_status AS status, reason, actor, created_at AS at
       FROM status_history WHERE id IN (SELECT max(id) FROM status_history
         WHERE to_status = ? AND created_at BETWEEN ? AND ? GROUP BY task_id)
       ORDER BY id DESC LIMIT ?`,
      ...[status, since, until, limit],
    );
    return rows.map(withActor<Decision>);
  }

  /** The tasks that had begun and not ended at a time, with the status that each had. */
  underWayAt(time: number, limit: number): Milestone[] {
    return this.database.all(
      `SELECT task_id AS task, to_status AS status, reason, created_at AS at FROM status_history
       WHERE id IN (
           SELECT (SELECT max(id) FROM status_history WHERE task_id = tasks.id AND created_at <= ?)
           FROM tasks WHERE status NOT IN ('complete', 'abandoned') OR updated_at > ?)
         AND to_status NOT IN ('backlog', 'complete', 'abandoned')
       ORDER BY id DESC LIMIT ?`,
      ...[time, time, limit],
    );
  }

  openItemsAt(time: number, limit: number): OpenItem[] {
    return this.database.all(
      `SELECT r.id, t.code AS task, blocking, excerpt, r.created_at AS at
       FROM raised_items r JOIN tasks t ON t.id = r.task_id
       WHERE r.created_at <= ? AND (decision_kind IS NULL OR decision ->> 'at' > ?)
       ORDER BY r.seq DESC LIMIT ?`,
      ...[time, time, limit],
    );
  }

  /** The accept by which a task became complete at a time. */
  landing(task: TaskId, at: number): { commit: CommitId | null; reason: string | null } | null {
    const sql = `SELECT squash AS "commit", reason FROM accepts
      WHERE task_id = ? AND state = 'landed' AND created_at <= ? ORDER BY id DESC LIMIT 1`;
    return this.database.get(sql, task, at) ?? null;
  }

  /** The branches, other than a task's, for which tasks had been made by a time. */
  targetsAt(time: number, limit: number): string[] {
    const sql = `SELECT target FROM tasks WHERE parent IS NULL AND created_at <= ?
      GROUP BY target ORDER BY max(seq) DESC LIMIT ?`;
    return this.database.all<{ target: string }>(sql, time, limit).map(({ target }) => target);
  }

  hasTask(id: string): boolean {
    return this.database.get('SELECT 1 FROM tasks WHERE id = ?', id) !== undefined;
  }
}
