import type { Database } from './database';

export class CheckTable {
  constructor(readonly database: Database) {}
}
