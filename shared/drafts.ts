import type { FileChange } from './file-change';
import type { Tick } from './protocol/drafts';

export const FEEDBACK_BOX = 'feedback';
export const ACCEPT_REASON_BOX = 'accept_reason';

/** Per reviewer and task, beside those two. */
export const MOST_DRAFT_BOXES = 200;

/** The dashboard and the editor share it. */
export const JOURNAL_BOX = 'journal';

export const MOST_TICKS_AT_ONCE = 1000;

export function fileTick({ path, oldBlob, newBlob }: FileChange): Tick {
  return { kind: 'file', path, oldBlob, newBlob };
}

/** Equal for two ticks exactly when they are about the same content. */
export function tickKey(tick: Tick): string {
  switch (tick.kind) {
    case 'file':
      return JSON.stringify([tick.kind, tick.path, tick.oldBlob, tick.newBlob]);
    case 'step':
      return JSON.stringify([tick.kind, tick.text.trim()]);
    case 'card':
      return JSON.stringify([tick.kind, tick.id, tick.version]);
  }
}
