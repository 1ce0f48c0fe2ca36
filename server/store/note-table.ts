import type { Database } from './database';

export class NoteTable {
  constructor(private readonly database: Database) {}
}
