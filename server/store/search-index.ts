import type Sqlite from 'better-sqlite3';
import type { TaskId } from '../../shared/ids';
import type { HitKind, TaskBelonging } from '../../shared/search-syntax';
import type { TaskStatus } from '../../shared/task-status';
import type { SqliteDriver } from '../home/sqlite-driver';
import { type Connection, openSqlite } from './sqlite';

/** The kind of each source of the view `search_texts`, by its number. */
export const SOURCE_KINDS: readonly HitKind[] = [
  ...(['turn', 'turn', 'conversation', 'commit', 'commit', 'prompt', 'journal'] as const),
  ...(['comment', 'comment', 'comment', 'comment', 'comment'] as const),
  ...(['raised', 'raised', 'memory', 'task'] as const),
];

const NOTES = 7;
const THREAD_MESSAGES = 8;
const RAISED_ITEMS = 13;

/** A text's id is its source times this, plus its key. */
export const SOURCE_SPAN = 2 ** 40;

export function sourceOf(id: number): number {
  return Math.floor(id / SOURCE_SPAN);
}

export interface SearchText {
  id: number;
  kind: HitKind;
  task: TaskId | null;
  at: number;
  text: string;
  /** JSON: the fields of a hit by which a client opens it. */
  address: string;
}

export interface SearchedTask {
  id: TaskId;
  code: string;
  goal: string;
  status: TaskStatus;
  updatedAt: number;
}

const SELECT_TASKS = 'SELECT id, code, goal, status, updated_at AS updatedAt FROM tasks';
/** What the view `search_entries` puts in the place of a text that is too long to index. */
const UNINDEXED = '"\x01\x01\x01"';
const SAMPLE = 32;
/** A sample cannot tell smaller shares apart. */
const LEAST_SHARE = 0.001;
/** The driver binds a number as a real, which FTS5 does not take as a bound. */
const WHOLE = 'CAST(? AS INTEGER)';

/** A connection of its own that only reads, for a process that may be ended at any time. */
export class SearchIndex {
  private readonly connection: Connection;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(driver: SqliteDriver, path: string) {
    this.connection = openSqlite(driver, path, 5000);
    this.connection.pragma('query_only = ON');
  }

  /** Nothing that is written meanwhile shows in what `work` reads. */
  snapshot<T>(work: () => T): T {
    return this.connection.transaction(work).deferred();
  }

  /** The ids, from `from` downwards, of the texts that may satisfy an FTS5 expression of trigrams. */
  candidates(expression: string, from: number): Iterable<number> {
    const sql = `SELECT rowid FROM search_index WHERE search_index MATCH ? AND rowid <= ${WHOLE}
      ORDER BY rowid DESC`;
    return this.statement(sql)
      .pluck()
      .iterate(`(${expression}) OR ${UNINDEXED}`, from) as Iterable<number>;
  }

  /** The same for all texts. */
  all(from: number): Iterable<number> {
    const sql = `SELECT rowid FROM search_index WHERE rowid <= ${WHOLE} ORDER BY rowid DESC`;
    return this.statement(sql).pluck().iterate(from) as Iterable<number>;
  }

  /** The same for the texts that some tasks have in the source of `from`. */
  ofTasks(tasks: readonly TaskId[], from: number): number[] {
    const source = sourceOf(from);
    const sql = `SELECT key FROM search_texts
      WHERE source = ${source} AND task_id IN (SELECT value FROM json_each(?))`;
    const keys = this.statement(sql).pluck().all(JSON.stringify(tasks)) as number[];
    return keys
      .map((key) => source * SOURCE_SPAN + key)
      .filter((id) => id <= from)
      .sort((a, b) => b - a);
  }

  /** Null for a report that another has replaced, which stays in the index. */
  text(id: number): SearchText | null {
    const source = sourceOf(id);
    const sql = `SELECT task_id AS task, at, text, address FROM search_texts
      WHERE source = ${source} AND key = ${WHOLE}`;
    const row = this.statement(sql).get(id % SOURCE_SPAN) as
      | Omit<SearchText, 'id' | 'kind'>
      | undefined;
    const kind = SOURCE_KINDS[source];
    return row === undefined || kind === undefined ? null : { ...row, id, kind };
  }

  /** Whether a text is a comment that a person has yet to send, or one from a forge that no turn has had. */
  isQueuedComment(id: number): boolean {
    if (sourceOf(id) === NOTES) {
      const sql = `SELECT 1 FROM notes
        WHERE id = ${WHOLE} AND seen_in_turn IS NULL AND actor ->> 'kind' = 'forge'`;
      return this.statement(sql).get(id % SOURCE_SPAN) !== undefined;
    }
    if (sourceOf(id) !== THREAD_MESSAGES) return false;
    const sql = `SELECT 1 FROM thread_messages
      WHERE id = ${WHOLE} AND state = 'pending' AND actor ->> 'kind' != 'agent'`;
    return this.statement(sql).get(id % SOURCE_SPAN) !== undefined;
  }

  /** What follows a line break at the end of a raised item's text, while that can still be undone. */
  pendingDecision(id: number): string | null {
    if (sourceOf(id) !== RAISED_ITEMS) return null;
    const sql = `SELECT decision ->> 'text' FROM raised_items AS r JOIN tasks AS t ON t.id = r.task_id
      WHERE r.seq = ${WHOLE} AND delivered_in_turn IS NULL AND status NOT IN ('complete', 'abandoned')`;
    return (
      (this.statement(sql)
        .pluck()
        .get(id % SOURCE_SPAN) as string | null | undefined) ?? null
    );
  }

  /** The trigrams that begin with one or two folded characters. Null if there are over `limit`. */
  trigramsFrom(start: string, limit: number): string[] | null {
    const next = this.statement('SELECT term FROM search_trigrams WHERE term >= ? LIMIT 1').pluck();
    const found: string[] = [];
    for (let from = start; found.length <= limit;) {
      const trigram = next.get(from) as string | undefined;
      if (!trigram?.startsWith(start)) return found;
      found.push(trigram);
      // Past this trigram's other texts.
      from = `${trigram}\x01`;
    }
    return null;
  }

  /** Roughly what share of texts satisfy an expression, going by the oldest turns. */
  shareOf(expression: string): number {
    const sql = `SELECT rowid FROM search_index WHERE search_index MATCH ?
      ORDER BY rowid LIMIT 1 OFFSET ${SAMPLE - 1}`;
    const last = this.statement(sql).pluck().get(expression) as number | undefined;
    return Math.max(SAMPLE / (last ?? Infinity), LEAST_SHARE);
  }

  task(id: TaskId): SearchedTask {
    return this.statement(`${SELECT_TASKS} WHERE id = ?`).get(id) as SearchedTask;
  }

  tasks(): Iterable<SearchedTask> {
    return this.statement(SELECT_TASKS).iterate() as Iterable<SearchedTask>;
  }

  hasTag(task: TaskId, tag: string): boolean {
    const sql = 'SELECT 1 FROM tags WHERE task_id = ? AND tag = ?';
    return this.statement(sql).get(task, tag) !== undefined;
  }

  has({ id, code }: SearchedTask, belonging: TaskBelonging): boolean {
    return this.statement(`${BELONGINGS[belonging]} LIMIT 1`).get({ id, code }) !== undefined;
  }

  close(): void {
    this.connection.close();
  }

  private statement(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

const BELONGINGS: Record<TaskBelonging, string> = {
  turns: 'SELECT 1 FROM turns WHERE task_id = @id',
  commits: textsOfKind('commit'),
  comments: textsOfKind('comment'),
  raised: 'SELECT 1 FROM raised_items WHERE task_id = @id',
  journal: 'SELECT 1 FROM journal_entries WHERE task_id = @id',
  artifacts: 'SELECT 1 FROM artifacts WHERE task_id = @id',
  tags: 'SELECT 1 FROM tags WHERE task_id = @id',
  subtasks: 'SELECT 1 FROM tasks WHERE parent = @code',
  parent: 'SELECT 1 FROM tasks WHERE id = @id AND parent IS NOT NULL',
};

function textsOfKind(kind: HitKind): string {
  const sources = SOURCE_KINDS.flatMap((each, source) => (each === kind ? source : []));
  return `SELECT 1 FROM search_texts WHERE source IN (${sources.join()}) AND task_id = @id`;
}
