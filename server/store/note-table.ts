import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import { type Database, PAGE_CHARACTERS, type Stored, toJson, withActor } from './database';

export interface Note {
  id: number;
  body: string;
  actor: Actor;
  /** The turn whose prompt carried it. */
  turn: number | null;
  at: number;
}

const SELECT = `SELECT id, body, actor, seen_in_turn AS turn, created_at AS at FROM notes
  WHERE task_id = ?`;

export class NoteTable {
  constructor(private readonly database: Database) {}

  add(task: TaskId, body: string, actor: Actor): Note {
    const at = Date.now();
    const { lastInsertRowid } = this.database.run(
      'INSERT INTO notes (task_id, body, actor, created_at) VALUES (?, ?, ?, ?)',
      ...[task, body, toJson(actor), at],
    );
    this.database.changed({ area: 'note', task });
    return { id: Number(lastInsertRowid), body, actor, turn: null, at };
  }

  queued(task: TaskId): Note[] {
    const sql = `${SELECT} AND seen_in_turn IS NULL ORDER BY id`;
    return this.database.all<Stored<Note>>(sql, task).map(withActor<Note>);
  }

  page(task: TaskId, after: number): { items: Note[]; more: boolean } {
    const { rows, more } = this.database.upTo<Stored<Note>>(
      PAGE_CHARACTERS,
      (row) => row.body,
      `${SELECT} AND id > ? ORDER BY id`,
      ...[task, after],
    );
    return { items: rows.map(withActor<Note>), more };
  }

  reword(task: TaskId, id: number, body: string): void {
    const sql = 'UPDATE notes SET body = ? WHERE id = ? AND body != ?';
    if (this.database.run(sql, body, id, body).changes > 0) {
      this.database.changed({ area: 'note', task });
    }
  }

  /** Only for the copy of a comment that has been deleted on the forge. */
  delete(task: TaskId, id: number): void {
    this.database.run('DELETE FROM notes WHERE id = ?', id);
    this.database.changed({ area: 'note', task });
  }

  /** One that has been reworded since it was read stays queued. */
  markSeen(task: TaskId, notes: readonly Note[], turn: number): void {
    for (const { id, body } of notes) {
      const sql = 'UPDATE notes SET seen_in_turn = ? WHERE id = ? AND body = ?';
      this.database.run(sql, turn, id, body);
    }
    this.database.changed({ area: 'note', task });
  }
}
