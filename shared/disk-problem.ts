import type { Problem, Remedy } from './refusal';
import { shellQuote } from './shell-quote';

interface SystemError extends Error {
  code?: unknown;
  path?: unknown;
  syscall?: unknown;
}

export const RESTORE_A_BACKUP: Remedy = {
  next: 'Restore the newest sound backup. What it replaces is kept, and git is not touched.',
  command: 'lazy system store-restore',
};

/** These say EACCES of a program or a socket, which is no fault of a disk's. */
const NOT_OF_A_FILE = /^(spawn|connect|kill)/;

/**
 * Names the cause of an error that Node or SQLite had from a disk, or gives null for any other.
 * `place` is what was being used, for an error that does not say.
 */
export function diskProblem(error: unknown, place?: string): Problem | null {
  if (!(error instanceof Error)) return null;
  const { code, path: ownPath, syscall } = error as SystemError;
  if (typeof code !== 'string' || NOT_OF_A_FILE.test(String(syscall))) return null;
  const path = typeof ownPath === 'string' ? ownPath : place;
  const what = path ?? (code.startsWith('SQLITE_') ? "lazy's store" : "lazy's files");

  // SQLite makes its index of the log before all else, and does not pass on why it could not.
  if (/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/.test(code)) {
    const folder = path?.replace(/(?<=.)\/[^/]*$/, '');
    return {
      code: 'disk_full',
      message: `The disk that holds ${what} is full.`,
      remedy: {
        next: 'Free some space, then try again. What was saved before is safe.',
        command: folder === undefined ? 'df -h' : `df -h ${shellQuote(folder)}`,
      },
    };
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damagedStore(error.message, path);
  if (/^(EROFS|SQLITE_READONLY)/.test(code)) {
    return refused(
      `lazy cannot write to ${what}, which is read-only.`,
      'Make it writable, then try again. To keep the state elsewhere, copy ~/.lazy there and set LAZY_HOME.',
    );
  }
  if (/^(EACCES|EPERM)$/.test(code) && path !== undefined) {
    return refused(
      `lazy is not permitted to use ${path}.`,
      'Make it and its folder yours and writable, then try again. A command run under sudo may have left it to root.',
    );
  }
  if (/^(EIO|SQLITE_IOERR|SQLITE_CANTOPEN)/.test(code)) {
    return refused(
      `lazy cannot use ${what}: ${error.message}.`,
      'Check that its disk is attached, writable and has room, and that its folder is yours. Then try again.',
    );
  }
  return null;
}

export function damagedStore(detail: string, path?: string): Problem {
  return {
    code: 'store_unreadable',
    message: `The project's store is damaged: ${detail}.`,
    remedy: { ...RESTORE_A_BACKUP, ...(path !== undefined && { files: [path] }) },
  };
}

function refused(message: string, next: string): Problem {
  return { code: 'disk_refused', message, remedy: { next } };
}
