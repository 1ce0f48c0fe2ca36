import type Sqlite from 'better-sqlite3';
import type { Change } from '../../shared/wire';
import type { Connection } from './sqlite';

export type Value = string | number | null;

/** Runs statements and transactions, and tells listeners what each commit changed. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement<Value[]>>();
  private readonly listeners = new Set<(changes: Change[]) => void>();
  private uncommitted = new Map<string, Change>();

  constructor(private readonly connection: Connection) {}

  /** `work` has to be synchronous. Transactions nest. */
  transaction<T>(work: () => T): T {
    if (this.connection.inTransaction) return work();
    let changes: Change[];
    let result: T;
    try {
      result = this.connection.transaction(work).immediate();
      changes = [...this.uncommitted.values()];
    } finally {
      this.uncommitted = new Map();
    }
    if (changes.length > 0) this.announce(changes);
    return result;
  }

  /** Announced when the current transaction commits, or at once outside one. */
  changed(change: Change): void {
    if (this.connection.inTransaction) {
      this.uncommitted.set(`${change.area} ${change.task ?? ''} ${change.reviewer ?? ''}`, change);
    } else {
      this.announce([change]);
    }
  }

  onChange(listener: (changes: Change[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  run(sql: string, ...values: Value[]): Sqlite.RunResult {
    return this.statement(sql).run(...values);
  }

  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the SQL decides
  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.statement(sql).all(...values) as Row[];
  }

  /** Reads rows until their text passes `maxCharacters`, and always at least one. */
  upTo<Row>(
    maxCharacters: number,
    textOf: (row: Row) => string,
    sql: string,
    ...values: Value[]
  ): { rows: Row[]; more: boolean } {
    const rows: Row[] = [];
    let size = 0;
    for (const row of this.statement(sql).iterate(...values) as Iterable<Row>) {
      // The fixed part stands for the other columns, so that empty texts fill a page too.
      size += textOf(row).length + 200;
      if (size > maxCharacters && rows.length > 0) return { rows, more: true };
      rows.push(row);
    }
    return { rows, more: false };
  }

  close(): void {
    this.connection.close();
  }

  private statement(sql: string): Sqlite.Statement<Value[]> {
    let statement = this.statements.get(sql);
    if (statement === undefined) {
      statement = this.connection.prepare<Value[]>(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  private announce(changes: Change[]): void {
    for (const listener of [...this.listeners]) listener(changes);
  }
}

/** About a megabyte of text, which is read and sent without holding up other clients. */
export const PAGE_CHARACTERS = 1_000_000;

export function toJson(value: object | null): string | null {
  return value === null ? null : JSON.stringify(value);
}

export function fromJson(text: string | null): unknown {
  return text === null ? null : JSON.parse(text);
}

/** A row whose `actor` column is still JSON. */
export type Stored<T extends { actor: unknown }> = Omit<T, 'actor'> & { actor: string };

export function withActor<T extends { actor: unknown }>(row: Stored<T>): T {
  return { ...row, actor: fromJson(row.actor) } as T;
}
