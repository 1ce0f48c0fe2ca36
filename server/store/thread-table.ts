import type { Database } from './database';

export class ThreadTable {
  constructor(private readonly database: Database) {}
}
