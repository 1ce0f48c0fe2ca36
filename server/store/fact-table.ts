import type { Database } from './database';

/** What one daemon leaves for the next. */
type FactName =
  /** The git common dir that the worktrees point to. */
  | 'common_dir'
  /** The kind of engine on which containers may have been left. */
  | 'engine_in_use'
  /** The Start services command that a person saved. Empty if they cleared it. */
  | 'start_services_cmd';

export class FactTable {
  constructor(private readonly database: Database) {}

  get(name: FactName): string | null {
    const sql = 'SELECT value FROM facts WHERE name = ?';
    return this.database.get<{ value: string }>(sql, name)?.value ?? null;
  }

  set(name: FactName, value: string | null): void {
    if (this.get(name) === value) return;
    if (value === null) this.database.run('DELETE FROM facts WHERE name = ?', name);
    else this.database.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, value);
  }
}
