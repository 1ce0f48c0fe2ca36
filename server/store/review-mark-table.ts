import type { Database } from './database';

export class ReviewMarkTable {
  constructor(private readonly database: Database) {}
}
