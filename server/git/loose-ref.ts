import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';

/**
 * A ref's value without the cost of a process, if it has a file of its own. Git replaces that file
 * in one step, and it outranks `packed-refs`. Null means that git has to be asked.
 */
export function looseRef(commonDir: string, ref: string): CommitId | null {
  return /^([0-9a-f]{40}|[0-9a-f]{64})\n$/.exec(looseRefText(commonDir, ref))?.[1] ?? null;
}

export function looseRefText(commonDir: string, ref: string): string {
  try {
    return readFileSync(join(commonDir, ref), 'latin1');
  } catch {
    // It is packed, in a reftable, or not there at all.
    return '';
  }
}
