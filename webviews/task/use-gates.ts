import { plainText } from '../../shared/plain-text';
import type { Result } from '../../shared/protocol/methods';
import type { Problem } from '../../shared/refusal';
import { useSeenHead } from '../changes/seen-head';
import type { Reading } from '../data/reads';
import { useTask, useTaskRead } from '../review/task-scope';

export type Gates = Result<'lazy/merge/gates'>;

/** Null while the task's status rules an accept out: reading them would pause a running agent. */
export function useGates(): Reading<Gates> | null {
  const mayAccept = useTask().actions.includes('accept');
  const head = useSeenHead() ?? undefined;
  const reading = useTaskRead('lazy/merge/gates', mayAccept ? { head } : null);
  return mayAccept ? reading : null;
}

/** The passphrase is no obstacle, since the accept asks for it on the way. */
export function obstacles({ gates }: Gates): Problem[] {
  return gates.filter(({ code }) => code !== 'passphrase_required');
}

/** The daemon names two commits, where this page knows what the older one stands for. */
export function gateText({ code, message }: Problem): string {
  return code === 'head_moved'
    ? 'It has commits that are newer than the last diff you opened.'
    : plainText(message);
}
