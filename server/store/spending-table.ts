import type { TaskId } from '../../shared/ids';
import { isTaskless, type OwnerId } from '../../shared/owner';
import type { Database } from './database';

export interface Spending {
  task: OwnerId;
  /** Null for a builder or a summary. */
  turn: number | null;
  /** Its local midnight. */
  day: number;
  tokens: number;
}

export interface Spent {
  /** Null when turns have run and none has a figure. */
  used: number | null;
  /** Turns that have no figure, or none yet, and so are missing from `used`. */
  uncountedTurns: number;
}

/** The counters of `countedTokens`, from a turn's own report. */
const REPORTED = `iif(
  coalesce(usage ->> 'inputTokens', usage ->> 'outputTokens', usage ->> 'cacheWriteTokens') IS NULL,
  NULL,
  coalesce(usage ->> 'inputTokens', 0) + coalesce(usage ->> 'outputTokens', 0)
    + coalesce(usage ->> 'cacheWriteTokens', 0))`;

/** Tokens as budgets count them: what the proxy saw of a turn, or else what the turn reported. */
export class SpendingTable {
  constructor(private readonly database: Database) {}

  add({ task, turn, day, tokens }: Spending): void {
    if (isTaskless(task)) return this.addForBuilders(day, tokens);
    this.database.run(
      `INSERT INTO spending (task_id, turn, day, tokens) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens`,
      ...[task, turn, day, tokens],
    );
    this.database.changed({ area: 'usage', task });
  }

  ofTask(task: TaskId): Spent {
    return this.sum('task_id = ?', 'task_id = ?', task);
  }

  /** A turn's own report counts on the day on which it ended. */
  since(midnight: number): Spent {
    const ofTasks = this.sum('day >= ?', '(ended_at >= ? OR ended_at IS NULL)', midnight);
    const sql = 'SELECT sum(tokens) AS used FROM builder_spending WHERE day >= ?';
    const ofBuilders = this.database.get<Pick<Spent, 'used'>>(sql, midnight)?.used ?? null;
    return ofBuilders === null ? ofTasks : { ...ofTasks, used: (ofTasks.used ?? 0) + ofBuilders };
  }

  private addForBuilders(day: number, tokens: number): void {
    this.database.run(
      `INSERT INTO builder_spending (day, tokens) VALUES (?, ?)
       ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens`,
      ...[day, tokens],
    );
    this.database.changed({ area: 'usage', task: null });
  }

  private sum(seen: string, ran: string, value: string | number): Spent {
    const row = this.database.get<Spent>(
      `SELECT total(tokens) + iif(count(tokens) = 0 AND count(*) > 0, NULL, 0) AS used,
         count(*) - count(tokens) AS uncountedTurns
       FROM (
         SELECT tokens FROM spending WHERE ${seen}
         UNION ALL
         SELECT ${REPORTED} FROM turns WHERE ${ran} AND kind != 'manual' AND NOT EXISTS (
           SELECT 1 FROM spending WHERE task_id = turns.task_id AND turn = turns.number))`,
      ...[value, value],
    );
    return row ?? { used: 0, uncountedTurns: 0 };
  }
}
