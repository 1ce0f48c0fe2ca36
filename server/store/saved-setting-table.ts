import type { Actor } from '../../shared/call';
import type { ProjectSettingKey } from '../../shared/project-settings';
import { type Database, type Stored, toJson, withActor } from './database';

export interface SavedSetting {
  key: ProjectSettingKey;
  value: string;
  actor: Actor;
  at: number;
}

/** Settings that win over lazy.toml. */
export class SavedSettingTable {
  constructor(private readonly database: Database) {}

  list(): SavedSetting[] {
    const sql = 'SELECT key, value, actor, saved_at AS at FROM saved_settings ORDER BY key';
    return this.database.all<Stored<SavedSetting>>(sql).map(withActor<SavedSetting>);
  }

  save(key: ProjectSettingKey, value: string, actor: Actor): void {
    const sql = 'INSERT OR REPLACE INTO saved_settings VALUES (?, ?, ?, ?)';
    this.database.run(sql, key, value, toJson(actor), Date.now());
  }

  clear(key: ProjectSettingKey): void {
    this.database.run('DELETE FROM saved_settings WHERE key = ?', key);
  }
}
