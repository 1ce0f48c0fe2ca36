import type { Database } from './database';

export class ReportTable {
  constructor(private readonly database: Database) {}
}
