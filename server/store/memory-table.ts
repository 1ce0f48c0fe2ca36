import type { Actor } from '../../shared/call';
import { Masker } from '../../shared/masker';
import { type Database, PAGE_CHARACTERS, type Stored, toJson, withActor } from './database';

/** One version of a memory, without its text. Each save makes a version with a higher id. */
export interface MemoryHeading {
  id: number;
  name: string;
  description: string;
  actor: Actor;
  at: number;
  /** When it was removed or saved over. */
  removedAt: number | null;
}

export interface Memory extends MemoryHeading {
  body: string;
}

export interface Compaction {
  /** Versions up to this id are listed by name alone. */
  namedThrough: number;
  /** It stands for the versions up to `summarizedThrough`, which is 0 without one. */
  summary: string | null;
  summarizedThrough: number;
  summarizedAt: number;
}

const HEADING = 'id, name, description, actor, created_at AS at, removed_at AS removedAt';
const CURRENT = 'removed_at IS NULL';
const REMOVED = `removed_at IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM memories later WHERE later.name = memories.name AND later.id > memories.id)`;

/** No row is ever deleted, and no text overwritten. */
export class MemoryTable {
  /** Of every task's variables, since a memory belongs to no task and is shown to all. */
  masker: () => Masker = () => Masker.NONE;

  constructor(private readonly database: Database) {}

  save({ name, description, body, actor }: Omit<Memory, 'id' | 'at' | 'removedAt'>): Memory {
    return this.database.transaction(() => {
      this.remove(name);
      const at = Date.now();
      const { lastInsertRowid } = this.database.run(
        'INSERT INTO memories (name, description, body, actor, created_at) VALUES (?, ?, ?, ?, ?)',
        ...[name, description, body, toJson(actor), at],
      );
      this.announce();
      return { id: Number(lastInsertRowid), name, description, body, actor, at, removedAt: null };
    });
  }

  remove(name: string): void {
    const sql = `UPDATE memories SET removed_at = ? WHERE name = ? AND ${CURRENT}`;
    if (this.database.run(sql, Date.now(), name).changes > 0) this.announce();
  }

  /** The last version of that name, removed or not, or the one with the id `version`. */
  find(name: string, version: number | null = null): Memory | null {
    const row = this.database.get<Stored<Memory>>(
      `SELECT ${HEADING}, body FROM memories WHERE name = ? AND id = coalesce(?, id)
       ORDER BY id DESC LIMIT 1`,
      ...[name, version],
    );
    return row === undefined ? null : withActor<Memory>(row);
  }

  /** Newest first. */
  versions(name: string, before: number): { items: Memory[]; more: boolean } {
    const { rows, more } = this.database.upTo<Stored<Memory>>(
      PAGE_CHARACTERS,
      (row) => row.body,
      `SELECT ${HEADING}, body FROM memories WHERE name = ? AND id < ? ORDER BY id DESC`,
      ...[name, before],
    );
    return { items: rows.map(withActor<Memory>), more };
  }

  /** By name, from after the name of the version `after`. */
  list(filter: 'current' | 'removed', after: number, limit: number): MemoryHeading[] {
    const sql = `SELECT ${HEADING} FROM memories WHERE ${filter === 'current' ? CURRENT : REMOVED}
      AND name > coalesce((SELECT name FROM memories WHERE id = ?), '') ORDER BY name LIMIT ?`;
    return this.database
      .all<Stored<MemoryHeading>>(sql, after, limit)
      .map(withActor<MemoryHeading>);
  }

  /** The current ones that were saved after the version `after`, newest first. */
  newest(after: number, limit: number): Pick<Memory, 'id' | 'name' | 'description'>[] {
    const sql = `SELECT id, name, description FROM memories WHERE ${CURRENT} AND id > ?
      ORDER BY id DESC LIMIT ?`;
    return this.database.all(sql, after, limit);
  }

  /** Of the current ones that were saved after the version `after`. */
  count(after = 0): number {
    const sql = `SELECT count(*) AS count FROM memories WHERE ${CURRENT} AND id > ?`;
    return this.database.get<{ count: number }>(sql, after)?.count ?? 0;
  }

  /** The names that a summary stands for and that are gone now, last removed first. */
  removedSince({ summarizedThrough, summarizedAt }: Compaction, limit: number): string[] {
    const sql = `SELECT name FROM memories WHERE id <= ? AND removed_at >= ?
      AND name NOT IN (SELECT name FROM memories WHERE ${CURRENT})
      GROUP BY name ORDER BY max(removed_at) DESC LIMIT ?`;
    return this.database
      .all<{ name: string }>(sql, summarizedThrough, summarizedAt, limit)
      .map(({ name }) => name);
  }

  compaction(): Compaction | null {
    const sql = `SELECT named_through AS namedThrough, summary,
      summarized_through AS summarizedThrough, summarized_at AS summarizedAt
      FROM memory_compactions WHERE undone_at IS NULL ORDER BY id DESC LIMIT 1`;
    return this.database.get<Compaction>(sql) ?? null;
  }

  compact(compaction: Compaction, actor: Actor): void {
    const { namedThrough, summary, summarizedThrough, summarizedAt } = compaction;
    this.database.run(
      `INSERT INTO memory_compactions
         (named_through, summary, summarized_through, summarized_at, actor, created_at)
       VALUES (?, ?, ?, ?, ?, ?)`,
      ...[namedThrough, summary, summarizedThrough, summarizedAt, toJson(actor), Date.now()],
    );
    this.announce();
  }

  /** The one before it holds again. */
  undoCompaction(): void {
    const sql = `UPDATE memory_compactions SET undone_at = ?
      WHERE id = (SELECT max(id) FROM memory_compactions WHERE undone_at IS NULL)`;
    if (this.database.run(sql, Date.now()).changes > 0) this.announce();
  }

  private announce(): void {
    this.database.changed({ area: 'memory', task: null });
  }
}
