import type { Database } from './database';

export class ReviewTable {
  constructor(private readonly database: Database) {}
}
