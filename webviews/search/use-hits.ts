import { useMemo } from 'preact/hooks';
import type { SearchHit } from '../../shared/protocol/search';
import type { Reading } from '../data/reads';
import { useLastAnswer } from '../data/use-last-answer';
import { useQuery } from '../data/use-read';
import { usePaused } from '../ui/use-paused';

const TYPING_PAUSE_MS = 150;

export interface Found {
  hits: SearchHit[];
  hasMore: boolean;
}

export interface Wanted {
  query: string;
  fuzzy: boolean;
  count: number;
}

/**
 * Searches when the typing pauses, and keeps the last answer until the next has come. A change in
 * the project does not search again, since the list would move under its reader.
 */
export function useHits(wanted: Wanted): { reading: Reading<Found>; isCurrent: boolean } {
  const query = usePaused(wanted.query.trim() === '' ? '' : wanted.query, TYPING_PAUSE_MS);
  const { fuzzy, count } = wanted;
  const key = JSON.stringify(['search', query, fuzzy, count]);
  const reading = useQuery<Found>(
    query === ''
      ? null
      : {
          key,
          isOutdated: () => false,
          async load(client) {
            const hits: SearchHit[] = [];
            let cursor: string | undefined;
            do {
              const limit = Math.min(count - hits.length, 200);
              const page = await client.call('lazy/search/query', { query, fuzzy, cursor, limit });
              hits.push(...page.items);
              cursor = page.next ?? undefined;
            } while (cursor !== undefined && hits.length < count);
            return { hits, hasMore: cursor !== undefined };
          },
        },
    useMemo(() => String(Date.now()), [key]),
  );
  return {
    reading: useLastAnswer(reading, query === ''),
    isCurrent: query === wanted.query && reading.kind !== 'loading',
  };
}
