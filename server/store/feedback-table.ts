import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { type Database, type Stored, toJson, withActor } from './database';

export interface Feedback {
  id: number;
  body: string;
  actor: Actor;
}

/** What people have written to an agent. It stays queued until a turn has launched with it. */
export class FeedbackTable {
  constructor(private readonly database: Database) {}

  /** Words that are already queued are not queued twice, so a refused command can be repeated. */
  queue(task: TaskId, body: string, actor: Actor): void {
    const isRepeat = (queued: Feedback): boolean =>
      queued.body === body && queued.actor.member === actor.member;
    if (this.queued(task).some(isRepeat)) return;
    this.database.run(
      'INSERT INTO feedback (task_id, body, actor, created_at) VALUES (?, ?, ?, ?)',
      ...[task, body, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'task', task });
  }

  queued(task: TaskId): Feedback[] {
    const rows = this.database.all<Stored<Feedback>>(
      'SELECT id, body, actor FROM feedback WHERE task_id = ? AND delivered_in_turn IS NULL ORDER BY id',
      task,
    );
    return rows.map(withActor<Feedback>);
  }

  queuedCount(task: TaskId, since: number): number {
    const sql = `SELECT count(*) AS count FROM feedback
      WHERE task_id = ? AND delivered_in_turn IS NULL AND created_at > ?`;
    return this.database.get<{ count: number }>(sql, task, since)?.count ?? 0;
  }

  markDelivered(feedback: readonly Feedback[], turn: number): void {
    for (const { id } of feedback) {
      this.database.run('UPDATE feedback SET delivered_in_turn = ? WHERE id = ?', turn, id);
    }
  }
}
