import type { Database } from './database';

export class RaisedTable {
  constructor(private readonly database: Database) {}
}
