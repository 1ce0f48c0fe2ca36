import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { SearchHit } from '../../shared/protocol/search';
import type { Reading } from '../data/reads';
import { useQuery } from '../data/use-read';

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
  const query = usePaused(wanted.query.trim() === '' ? '' : wanted.query);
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
  const last = useRef(reading);
  if (query === '' || reading.kind !== 'loading') last.current = reading;
  return { reading: last.current, isCurrent: query === wanted.query && reading.kind !== 'loading' };
}

function usePaused(text: string): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return paused;
}
