import type { Database } from './database';

export class SyncTable {
  constructor(private readonly database: Database) {}
}
