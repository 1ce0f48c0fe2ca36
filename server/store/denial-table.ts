import type { TaskId } from '../../shared/ids';
import type { Denial } from '../../shared/protocol/audit';
import type { Database } from './database';

export type StoredDenial = Omit<Denial, 'at'> & { at: number };

/** An agent can ask for any number of different things. */
const MOST_FOR_A_TASK = 100;

export class DenialTable {
  constructor(private readonly database: Database) {}

  /** A repeat is counted on the first one's row. */
  add(task: TaskId, denial: Omit<StoredDenial, 'count'>): void {
    const { kind, subject, reason, setting, remedy, turn, at } = denial;
    this.database.run(
      `INSERT INTO denials (task_id, kind, subject, reason, setting, remedy, count, turn, last_at)
       VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?)
       ON CONFLICT DO UPDATE SET count = count + 1, reason = excluded.reason, turn = excluded.turn,
         setting = excluded.setting, remedy = excluded.remedy, last_at = excluded.last_at`,
      ...[task, kind, subject, reason, setting, remedy, turn, at],
    );
    this.database.run(
      `DELETE FROM denials WHERE rowid IN (SELECT rowid FROM denials WHERE task_id = ?
         ORDER BY last_at DESC, rowid DESC LIMIT -1 OFFSET ?)`,
      ...[task, MOST_FOR_A_TASK],
    );
    this.database.changed({ area: 'denial', task });
  }

  /** Latest first. */
  list(task: TaskId): StoredDenial[] {
    return this.database.all<StoredDenial>(
      `SELECT kind, subject, reason, setting, remedy, count, turn, last_at AS at FROM denials
       WHERE task_id = ? ORDER BY last_at DESC, rowid DESC`,
      task,
    );
  }
}
