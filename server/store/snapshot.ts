import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Connection } from './sqlite';

/**
 * Writes a store as of one instant into a single file, while others go on writing to it. The file
 * appears whole or not at all. `beforePlacing` is given the finished draft, and may throw.
 */
export function writeSnapshot(
  connection: Connection,
  path: string,
  beforePlacing: (draft: string) => void = () => undefined,
): void {
  const draft = `${path}.partial`;
  try {
    // SQLite takes an empty file, and would make a new one readable to all.
    writeFileSync(draft, '', { mode: 0o600 });
    rmSync(`${draft}-journal`, { force: true });
    connection.prepare('VACUUM INTO ?').run(draft);
    flush(draft);
    beforePlacing(draft);
    renameSync(draft, path);
    flush(dirname(path));
  } catch (error) {
    try {
      for (const left of [draft, `${draft}-journal`]) rmSync(left, { force: true });
    } catch {
      // A folder that takes no writes has no draft in it, and the first error says why.
    }
    throw error;
  }
}

export function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
