import { messageOf, Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { explainOutput } from './explain-output';

const FULL = /^E(NOSPC|DQUOT):|No space left on device|quota exceeded|Out of diskspace/i;
const REFUSED =
  /^E(ACCES|PERM|ROFS|NAMETOOLONG):|Permission denied|insufficient permission|Read-only file system/;

/** The refusal for a failure, git's or lazy's own, that the disk under `folder` caused. */
export function diskRefusal(failure: unknown, folder: string): Refusal | null {
  if (failure instanceof Refusal) return null;
  const text = messageOf(failure);
  if (FULL.test(text)) {
    return new Refusal('disk_full', `The disk that holds ${folder} is full.`, {
      next: 'Free some space, then try again.',
      command: `df -h ${shellQuote(folder)}`,
    });
  }
  if (!REFUSED.test(text)) return null;
  return new Refusal('disk_refused', `Could not write to ${folder}: ${explainOutput(text)}.`, {
    next: 'Remove the cause, then try again.',
  });
}
