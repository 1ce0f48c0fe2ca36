import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import { errorCode } from '../home/error-code';

/** As far as git follows one symbolic ref to the next. */
const MAX_DEPTH = 5;

/**
 * A ref's value without the cost of a process, if it has a file of its own. Git replaces that file
 * in one step, and it outranks `packed-refs`. Null means that git has to be asked.
 */
export function looseRef(commonDir: string, ref: string): CommitId | null {
  return /^([0-9a-f]{40}|[0-9a-f]{64})\n$/.exec(textOf(commonDir, ref))?.[1] ?? null;
}

/** The ref that a symbolic ref points to, or null. Such a ref is never packed. */
export function symbolicRef(gitDir: string, ref: string): string | null {
  return /^ref: (.+)/.exec(textOf(gitDir, ref))?.[1] ?? null;
}

export function followSymbolicRefs(commonDir: string, ref: string): string {
  let real = ref;
  for (let depth = 0; depth < MAX_DEPTH; depth += 1) {
    const next = symbolicRef(commonDir, real);
    if (next === null) break;
    real = next;
  }
  return real;
}

function textOf(gitDir: string, ref: string): string {
  const file = join(gitDir, ref);
  try {
    // Under core.preferSymlinkRefs a symbolic ref is a link.
    const link = lstatSync(file).isSymbolicLink() ? readlinkSync(file) : '';
    return link.startsWith('refs/') ? `ref: ${link}` : readFileSync(file, 'utf8');
  } catch (error) {
    // It is packed, in a reftable, or not there at all.
    if (['ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG'].includes(errorCode(error) ?? '')) return '';
    throw error;
  }
}
