import type { Database } from './database';

export class ArtifactTable {
  constructor(private readonly database: Database) {}
}
