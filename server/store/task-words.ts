import type { TaskId } from '../../shared/ids';
import type { Database } from './database';

/** The index of what each task is about, which a trigger keeps. Tasks are named by their `seq`. */
export class TaskWords {
  constructor(private readonly database: Database) {}

  size(): number {
    const sql = 'SELECT coalesce(max(seq), 0) AS size FROM tasks';
    return this.database.get<{ size: number }>(sql)?.size ?? 0;
  }

  /** Up to `limit` tasks that have the word, or another form of it. */
  having(word: string, where: 'goal' | 'anywhere', limit: number): Set<number> {
    const row = this.database.get<{ found: string }>(
      `SELECT json_group_array(seq) AS found FROM
         (SELECT rowid AS seq FROM task_words WHERE task_words MATCH ? LIMIT ?)`,
      ...[`${where === 'goal' ? 'goal:' : ''}${quoted(word)}`, limit],
    );
    return new Set(JSON.parse(row?.found ?? '[]') as number[]);
  }

  /** The best of `among` for these words. A word counts for more in a goal than in a prompt. */
  ranked(words: readonly string[], among: readonly number[], limit: number): TaskId[] {
    const rows = this.database.all<{ id: TaskId }>(
      // The plus keeps SQLite from running the search once for each of them.
      `SELECT id FROM (
         SELECT rowid AS found, bm25(task_words, 4, 1) AS score FROM task_words
         WHERE task_words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))
         ORDER BY score, found DESC LIMIT ?
       ) JOIN tasks ON seq = found ORDER BY score, found DESC`,
      ...[words.map(quoted).join(' OR '), JSON.stringify(among), limit],
    );
    return rows.map(({ id }) => id);
  }
}

function quoted(word: string): string {
  return `"${word.replaceAll('"', '""')}"`;
}
