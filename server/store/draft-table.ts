import type { Database } from './database';

export class DraftTable {
  constructor(private readonly database: Database) {}
}
