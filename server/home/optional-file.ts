import { readFileSync } from 'node:fs';
import { errorCode } from './error-code';

/** A small file's text, or null when there is no such file. */
export function readOptionalFile(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return null;
    throw error;
  }
}
