import type { Database } from './database';

export class StepTable {
  constructor(readonly database: Database) {}
}
