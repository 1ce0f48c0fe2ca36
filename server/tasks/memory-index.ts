import { quoted } from '../../shared/markdown-blocks';
import type { Compaction } from '../store/memory-table';
import type { Store } from '../store/store';
import introduction from './prompts/memory-index.md?raw';

/** In characters, for the summary, the lines and the names together. */
export const INDEX_LIMIT = 16_000;
/** For a summary, and for the names, so that compacting shortens even an index that is full. */
export const COMPACTED_LIMIT = INDEX_LIMIT / 2;
/** Even names of one letter fill the index before this many. */
const MOST_ENTRIES = INDEX_LIMIT / 2;
const MOST_REMOVALS = 30;

/**
 * The section of a prompt that says what the project remembers, or null if it has no memories.
 * It is made afresh each time, so a save or a removal shows at once, compacted or not.
 */
export function memoryIndex(
  { memories }: Pick<Store, 'memories'>,
  compaction: Compaction | null = memories.compaction(),
): string | null {
  if (memories.count() === 0) return null;
  const { summary = null, summarizedThrough = 0, namedThrough = 0 } = compaction ?? {};
  const masker = memories.masker();

  // The newest come first, so that it is the oldest that a full index leaves out.
  const lines: string[] = [];
  const names: string[] = [];
  // In a quote, so that no heading of its own can pass for one of the prompt's.
  const quote = summary === null ? '' : quoted(summary);
  let room = INDEX_LIMIT - quote.length;
  for (const { id, name, description } of memories.newest(summarizedThrough, MOST_ENTRIES)) {
    const [list, entry] =
      id > namedThrough ? [lines, `- ${name}: ${masker.excerpt(description)}`] : [names, name];
    if (list === names) room = Math.min(room, COMPACTED_LIMIT);
    room -= entry.length + 2;
    if (room < 0) break;
    list.push(entry);
  }
  const unlisted = memories.count(summarizedThrough) - lines.length - names.length;

  const parts = [introduction.trimEnd()];
  if (compaction !== null && summary !== null) {
    parts.push(quote);
    const removed = memories.removedSince(compaction, MOST_REMOVALS + 1);
    if (removed.length > 0) parts.push(removalNotice(removed));
    if (lines.length + names.length > 0) parts.push('Saved since that summary, and overriding it:');
  }
  if (lines.length > 0) parts.push(lines.sort().join('\n'));
  if (names.length > 0) parts.push(`Names: ${names.sort().join(', ')}`);
  if (unlisted > 0) parts.push(`Older ones that are not listed here: ${unlisted}.`);
  return masker.text(`${parts.join('\n\n')}\n`);
}

function removalNotice(removed: readonly string[]): string {
  const others = removed.length > MOST_REMOVALS ? ', and any other that cannot be recalled' : '';
  return `Removed since that summary, so no longer true: ${removed.slice(0, MOST_REMOVALS).join(', ')}${others}.`;
}
