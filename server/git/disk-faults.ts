import { statfs } from 'node:fs/promises';
import { messageOf, Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { explainOutput } from './explain-output';

const NEARLY_FULL_BYTES = 1024 * 1024;
const FULL = /^E(NOSPC|DQUOT):|No space left on device|quota exceeded|Out of diskspace/i;
const REFUSED =
  /^E(ACCES|PERM|ROFS|NAMETOOLONG):|Permission denied|insufficient permission|Read-only file system/;

/** The refusal for a failure, git's or lazy's own, that the disk under `folder` caused. */
export function diskRefusal(failure: unknown, folder: string): Refusal | null {
  if (failure instanceof Refusal) return null;
  const text = messageOf(failure);
  if (FULL.test(text)) return diskFull(folder);
  if (!REFUSED.test(text)) return null;
  return new Refusal('disk_refused', `Could not write to ${folder}: ${explainOutput(text)}.`, {
    next: 'Remove the cause, then try again.',
  });
}

/** Git gives no reason when it cannot write a file or a ref, so the disk is asked. */
export async function unexplainedWriteFailure(
  output: string,
  folder: string,
): Promise<Refusal | null> {
  if (!/unable to write|couldn't write/.test(output)) return null;
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize < NEARLY_FULL_BYTES ? diskFull(folder) : null;
}

function diskFull(folder: string): Refusal {
  return new Refusal('disk_full', `The disk that holds ${folder} is full.`, {
    next: 'Free some space, then try again.',
    command: `df -h ${shellQuote(folder)}`,
  });
}
