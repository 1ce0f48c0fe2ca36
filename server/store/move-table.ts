import type { Database } from './database';

export class MoveTable {
  constructor(readonly database: Database) {}
}
