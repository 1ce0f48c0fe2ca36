import { counted } from './plain-text';
import type { IndexChange } from './protocol/memory';

/** What came of a compaction, or of undoing one. */
export function describeIndexChange({ isChanged, before, after }: IndexChange): string {
  const size = counted(after, 'character');
  return isChanged
    ? `The index went from ${before.toLocaleString('en')} to ${size}. No memory has changed.`
    : `The index stays at ${size}, since listing names alone would not make it smaller.`;
}
