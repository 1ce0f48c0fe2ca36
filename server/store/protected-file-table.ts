import type { Database } from './database';

export class ProtectedFileTable {
  constructor(private readonly database: Database) {}
}
