import type { ThreadMessageView } from './protocol/threads';

const EXCERPT_LINES = 8;

/** Where a comment or an ask stands, in lower case. */
export function deliveryText(
  { intent, state, turn }: ThreadMessageView,
  task: { hasEnded: boolean },
): string {
  const fate = task.hasEnded ? 'waits until the task is reopened' : 'goes with the next unblock';
  switch (state) {
    case 'pending':
      return intent === 'ask' ? 'pending' : `pending, ${fate}`;
    case 'asking':
      return 'being answered';
    case 'failed':
      return 'failed';
    case 'withdrawn':
      return turn === null ? 'withdrawn' : `withdrawn after turn ${turn} left with it`;
    case 'delivered':
    case 'answered':
      return `${state} in turn ${String(turn)}`;
  }
}

/** Null for a message that was never reworded. */
export function editedText({ earlier }: ThreadMessageView): string | null {
  if (earlier.length === 0) return null;
  const turn = earlier.findLast((wording) => wording.turn !== null)?.turn ?? null;
  return turn === null ? 'edited' : `edited after turn ${turn} left with the earlier words`;
}

/** The first lines of what a thread is about. */
export function excerptLines(text: string): string[] {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  return lines.length > EXCERPT_LINES ? [...lines.slice(0, EXCERPT_LINES), '…'] : lines;
}
