import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { Report, VerificationStep } from '../../shared/protocol/reports';
import { type Database, fromJson, PAGE_CHARACTERS, toJson } from './database';

export type NewReport = Omit<Report, 'at' | 'earlier'>;
export type StoredReport = NewReport & { at: number };

/** A turn has at most one report: a second replaces the first. */
export class ReportTable {
  constructor(private readonly database: Database) {}

  put(task: TaskId, { turn, steps, ...body }: NewReport, actor: Actor): void {
    this.database.run(
      `INSERT OR REPLACE INTO reports (task_id, turn, steps, body, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[task, turn, toJson(steps), toJson(body), toJson(actor), Date.now()],
    );
    this.database.changed({ area: 'report', task });
  }

  latest(task: TaskId): StoredReport | null {
    const row = this.database.get<{ turn: number; steps: string; body: string; at: number }>(
      `SELECT turn, steps, body, created_at AS at FROM reports
       WHERE task_id = ? ORDER BY turn DESC LIMIT 1`,
      task,
    );
    if (row === undefined) return null;
    const body = fromJson(row.body) as Omit<NewReport, 'turn' | 'steps'>;
    return {
      turn: row.turn,
      at: row.at,
      ...body,
      steps: fromJson(row.steps) as VerificationStep[],
    };
  }

  /** Newest first, and as many as fit a page. */
  stepsBefore(task: TaskId, turn: number): Pick<Report, 'turn' | 'steps'>[] {
    const { rows } = this.database.upTo<{ turn: number; steps: string }>(
      PAGE_CHARACTERS,
      (row) => row.steps,
      `SELECT turn, steps FROM reports WHERE task_id = ? AND turn < ? AND steps != '[]'
       ORDER BY turn DESC`,
      task,
      turn,
    );
    return rows.map((row) => ({ ...row, steps: fromJson(row.steps) as VerificationStep[] }));
  }
}
