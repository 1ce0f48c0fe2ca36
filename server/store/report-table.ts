import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { Report, VerificationStep } from '../../shared/protocol/reports';
import { type Database, fromJson, PAGE_CHARACTERS, toJson } from './database';

export type NewReport = Omit<Report, 'at' | 'earlier'>;
export type StoredReport = NewReport & { at: number };

interface ReportRow {
  turn: number;
  steps: string;
  body: string;
  at: number;
}

const SELECT = 'SELECT turn, steps, body, created_at AS at FROM reports WHERE task_id = ?';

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
    const row = this.database.get<ReportRow>(`${SELECT} ORDER BY turn DESC LIMIT 1`, task);
    return row === undefined ? null : toReport(row);
  }

  page(task: TaskId, afterTurn: number): { items: StoredReport[]; more: boolean } {
    const { rows, more } = this.database.upTo<ReportRow>(
      PAGE_CHARACTERS,
      (row) => row.body + row.steps,
      `${SELECT} AND turn > ? ORDER BY turn`,
      ...[task, afterTurn],
    );
    return { items: rows.map(toReport), more };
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

function toReport({ turn, at, body, steps }: ReportRow): StoredReport {
  const rest = fromJson(body) as Omit<NewReport, 'turn' | 'steps'>;
  return { turn, at, ...rest, steps: fromJson(steps) as VerificationStep[] };
}
