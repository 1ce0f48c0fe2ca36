import type { Database } from './database';

export class TagTable {
  constructor(readonly database: Database) {}
}
