import type { Database } from './database';

export class RevertTable {
  constructor(readonly database: Database) {}
}
