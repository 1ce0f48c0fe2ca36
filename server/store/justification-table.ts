import type { Actor } from '../../shared/call';
import type { CommitId, TaskId } from '../../shared/ids';
import { type Database, toJson } from './database';

export type RuleTopic = 'maintain' | 'react';

export interface MaintainReason {
  reason: string;
  turn: number;
  at: number;
}

/** The branch's range at a nudge. */
export interface RuleNudge {
  base: CommitId;
  head: CommitId;
  turn: number;
}

/** The nudges that an agent has had about maintain and react rules, and what it answered. */
export class JustificationTable {
  constructor(private readonly database: Database) {}

  add(task: TaskId, title: string, given: Omit<MaintainReason, 'at'>, actor: Actor): void {
    this.database.run(
      `INSERT INTO maintain_reasons (task_id, title, reason, turn, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[task, title, given.reason, given.turn, toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'protected', task });
  }

  /** Newest first. */
  reasons(task: TaskId, title: string, limit: number): MaintainReason[] {
    return this.database.all<MaintainReason>(
      `SELECT reason, turn, created_at AS at FROM maintain_reasons
       WHERE task_id = ? AND title = ? ORDER BY id DESC LIMIT ?`,
      ...[task, title, limit],
    );
  }

  lastNudge(task: TaskId, topic: RuleTopic, title: string): RuleNudge | null {
    const sql =
      'SELECT base, head, turn FROM rule_nudges WHERE task_id = ? AND topic = ? AND title = ?';
    return this.database.get<RuleNudge>(sql, task, topic, title) ?? null;
  }

  markNudged(task: TaskId, topic: RuleTopic, title: string, nudge: RuleNudge): void {
    this.database.run(
      `INSERT OR REPLACE INTO rule_nudges (task_id, topic, title, base, head, turn)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[task, topic, title, nudge.base, nudge.head, nudge.turn],
    );
    this.database.changed({ area: 'protected', task });
  }
}
