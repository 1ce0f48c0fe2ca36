import type { Call } from '../../../shared/call';
import { quoted } from '../../../shared/markdown-blocks';
import { counted, plainText } from '../../../shared/plain-text';
import type { IndexChange } from '../../../shared/protocol/memory';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Compaction } from '../../store/memory-table';
import type { Store } from '../../store/store';
import { COMPACTED_LIMIT, memoryIndex } from '../../tasks/memory-index';

const NO_SUMMARY = { summary: null, summarizedThrough: 0, summarizedAt: 0 };

export function viewIndex(store: Store): Result<'lazy/memory/index'> {
  const text = memoryIndex(store);
  return { text, characters: text?.length ?? 0, isCompacted: store.memories.compaction() !== null };
}

/** It changes how the index is written, and no memory. Without a summary, an earlier one stays. */
export function compactIndex(
  store: Store,
  { summary }: Params<'lazy/memory/compact'>,
  call: Call,
): IndexChange {
  const newest = requireNewest(store);
  if (summary !== undefined) {
    const compaction = summarizing(newest)(plainText(summary).trim());
    const excess = excessOf(store, compaction);
    if (excess <= 0) return applyCompaction(store, compaction, call);
    throw new Refusal(
      'summary_too_long',
      `The summary is ${counted(excess, 'character')} too long to make the index compact.`,
      { next: 'Shorten it, or compact without a summary.' },
    );
  }
  const earlier = store.memories.compaction();
  const compaction = { ...(earlier ?? NO_SUMMARY), namedThrough: newest };
  const before = sizeOf(store, earlier);
  if (sizeOf(store, compaction) >= before) return { isChanged: false, before, after: before };
  return applyCompaction(store, compaction, call);
}

export function undoCompaction(store: Store, call: Call): IndexChange {
  const compaction = store.memories.compaction();
  if (compaction === null) {
    throw new Refusal('not_compacted', 'The index is not compacted, so there is nothing to undo.', {
      next: 'See it as it is.',
      command: 'lazy memory index',
    });
  }
  store.transaction(() => {
    store.requests.claim(call);
    store.memories.undoCompaction();
  });
  return { isChanged: true, before: sizeOf(store, compaction), after: viewIndex(store).characters };
}

/** The id of the version that was saved last. */
export function requireNewest(store: Store): number {
  const [newest] = store.memories.newest(0, 1);
  if (newest !== undefined) return newest.id;
  throw new Refusal('no_memories', 'There are no memories, so prompts have no index.', {
    next: 'Save a memory first.',
    command: 'lazy memory save --help',
  });
}

/** For a summary of the versions up to `through` as they are now, whenever its text comes. */
export function summarizing(through: number): (summary: string) => Compaction {
  const scope = { namedThrough: through, summarizedThrough: through, summarizedAt: Date.now() };
  return (summary) => ({ ...scope, summary });
}

/** By how many characters its summary is too long. */
export function excessOf(store: Store, compaction: Compaction): number {
  return Math.max(
    quoted(compaction.summary ?? '').length - COMPACTED_LIMIT,
    sizeOf(store, compaction) - sizeOf(store, null) + 1,
  );
}

export function applyCompaction(store: Store, compaction: Compaction, call: Call): IndexChange {
  const before = viewIndex(store).characters;
  store.transaction(() => {
    store.requests.claim(call);
    store.memories.compact(compaction, call.actor);
  });
  return { isChanged: true, before, after: sizeOf(store, compaction) };
}

function sizeOf(store: Store, compaction: Compaction | null): number {
  return memoryIndex(store, compaction)?.length ?? 0;
}
