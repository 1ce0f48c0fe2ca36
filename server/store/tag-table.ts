import type { TaskId } from '../../shared/ids';
import type { Database } from './database';

/** A task's own tags are read with the task. */
export class TagTable {
  constructor(private readonly database: Database) {}

  add(task: TaskId, tags: readonly string[]): void {
    this.runForEach('INSERT OR IGNORE INTO tags (task_id, tag) VALUES (?, ?)', task, tags);
  }

  remove(task: TaskId, tags: readonly string[]): void {
    this.runForEach('DELETE FROM tags WHERE task_id = ? AND tag = ?', task, tags);
  }

  /** Every tag in use, by name, with the number of tasks that have it. */
  counts(): { tag: string; tasks: number }[] {
    return this.database.all('SELECT tag, count(*) AS tasks FROM tags GROUP BY tag ORDER BY tag');
  }

  private runForEach(sql: string, task: TaskId, tags: readonly string[]): void {
    this.database.transaction(() => {
      for (const tag of tags) this.database.run(sql, task, tag);
      this.database.changed({ area: 'task', task });
    });
  }
}
