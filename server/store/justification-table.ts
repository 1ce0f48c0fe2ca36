import type { Database } from './database';

export class JustificationTable {
  constructor(private readonly database: Database) {}
}
