import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { type Database, PAGE_CHARACTERS, type Stored, toJson, withActor } from './database';

export interface JournalEntry {
  id: number;
  body: string;
  actor: Actor;
  at: number;
}

const SELECT = 'SELECT id, body, actor, created_at AS at FROM journal_entries WHERE task_id = ?';

export class JournalTable {
  constructor(private readonly database: Database) {}

  add(task: TaskId, body: string, actor: Actor): JournalEntry {
    const at = Date.now();
    const { lastInsertRowid } = this.database.run(
      'INSERT INTO journal_entries (task_id, body, actor, created_at) VALUES (?, ?, ?, ?)',
      ...[task, body, toJson(actor), at],
    );
    this.database.changed({ area: 'journal', task });
    return { id: Number(lastInsertRowid), body, actor, at };
  }

  /** Oldest first. */
  page(task: TaskId, after: number): { items: JournalEntry[]; more: boolean } {
    const { rows, more } = this.database.upTo<Stored<JournalEntry>>(
      PAGE_CHARACTERS,
      (row) => row.body,
      `${SELECT} AND id > ? ORDER BY id`,
      ...[task, after],
    );
    return { items: rows.map(withActor<JournalEntry>), more };
  }

  /** The newest entries, oldest first. */
  latest(task: TaskId, count: number): JournalEntry[] {
    const sql = `${SELECT} ORDER BY id DESC LIMIT ?`;
    return this.database
      .all<Stored<JournalEntry>>(sql, task, count)
      .map(withActor<JournalEntry>)
      .reverse();
  }

  count(task: TaskId): number {
    const sql = 'SELECT count(*) AS count FROM journal_entries WHERE task_id = ?';
    return this.database.get<{ count: number }>(sql, task)?.count ?? 0;
  }
}
