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
  const [newest] = store.memories.newest(0, 1);
  if (newest === undefined) {
    throw new Refusal('no_memories', 'There are no memories, so prompts have no index.', {
      next: 'Save a memory first.',
      command: 'lazy memory save --help',
    });
  }
  const earlier = store.memories.compaction();
  const compaction =
    summary === undefined
      ? { ...(earlier ?? NO_SUMMARY), namedThrough: newest.id }
      : summarized(store, plainText(summary).trim(), newest.id);
  const [before, after] = [sizeOf(store, earlier), sizeOf(store, compaction)];
  if (summary === undefined && after >= before) return { isChanged: false, before, after: before };
  store.transaction(() => {
    store.requests.claim(call);
    store.memories.compact(compaction, call.actor);
  });
  return { isChanged: true, before, after };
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

function summarized(store: Store, summary: string, through: number): Compaction {
  const compaction = {
    ...{ summary, namedThrough: through },
    ...{ summarizedThrough: through, summarizedAt: Date.now() },
  };
  const excess = Math.max(
    quoted(summary).length - COMPACTED_LIMIT,
    sizeOf(store, compaction) - sizeOf(store, null) + 1,
  );
  if (excess <= 0) return compaction;
  throw new Refusal(
    'summary_too_long',
    `The summary is ${counted(excess, 'character')} too long to make the index compact.`,
    { next: 'Shorten it, or compact without a summary.' },
  );
}

function sizeOf(store: Store, compaction: Compaction | null): number {
  return memoryIndex(store, compaction)?.length ?? 0;
}
