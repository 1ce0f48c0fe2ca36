import type { SearchHit } from '../../../shared/protocol/search';
import type { SearchIndex } from '../../store/search-index';
import { candidatesOf, HIGHEST_ID } from './candidates';
import { excerptOf, type Found, withoutCommitId, worthMarking } from './excerpt';
import { Judge, type Match } from './judge';
import type { Withheld } from './model-view';
import type { Query } from './query';
import { bestFirst, type Rank, rankOf } from './rank';
import { TIME_LIMIT_MS, tooSlow } from './time-limit';

/** Ranking so many at a time makes a common word cost the same in a store of any size. */
export const MATCHES_RANKED_TOGETHER = 200;

export interface SearchRequest {
  query: Query;
  fuzzy: boolean;
  /** The id at which a batch of matches begins, and how many of the batch have been given. */
  cursor?: string | undefined;
  limit: number;
  /** Set when a model searches. */
  withheld?: Withheld | undefined;
}

export interface HitPage {
  items: SearchHit[];
  next: string | null;
}

/** Holds the thread until it is done, so it is not for the daemon's own process. */
export function runQuery(index: SearchIndex, request: SearchRequest): HitPage {
  const deadline = performance.now() + TIME_LIMIT_MS;
  const judge = new Judge(index, request.query, request);
  let [from = HIGHEST_ID, given = 0] = request.cursor?.split('-').map(Number) ?? [];
  return index.snapshot(() => {
    const items: SearchHit[] = [];
    for (;;) {
      const { ids, rest } = rankedBatch(index, judge, from, deadline);
      const wanted = ids.slice(given, given + request.limit - items.length);
      // Read again, since a batch of long texts would not fit in memory.
      items.push(...wanted.flatMap((id) => matchOf(index, judge, id) ?? []).map(hitOf));
      given += wanted.length;
      if (given >= ids.length) {
        if (rest === null) return { items, next: null };
        [from, given] = [rest, 0];
      }
      if (items.length === request.limit) return { items, next: `${from}-${given}` };
    }
  });
}

/** `rest` is the id of the first match that is left over. */
function rankedBatch(
  index: SearchIndex,
  judge: Judge,
  from: number,
  deadline: number,
): { ids: number[]; rest: number | null } {
  const ranked: (Rank & { id: number })[] = [];
  let rest: number | null = null;
  for (const id of candidatesOf(index, judge, from)) {
    if (performance.now() > deadline) throw tooSlow();
    const match = matchOf(index, judge, id);
    if (match === null) continue;
    if (ranked.length === MATCHES_RANKED_TOGETHER) {
      rest = id;
      break;
    }
    ranked.push({ id, ...rankOf(match) });
  }
  return { ids: ranked.sort(bestFirst).map(({ id }) => id), rest };
}

function matchOf(index: SearchIndex, judge: Judge, id: number): Match | null {
  const text = index.text(id);
  return text === null ? null : judge.match(text);
}

function hitOf({ text, task, occurrences }: Match): SearchHit {
  const found: Found = { text: text.text, occurrences: worthMarking(text.text, occurrences) };
  return {
    kind: text.kind,
    task: task?.code ?? null,
    goal: task?.goal ?? null,
    status: task?.status ?? null,
    ...excerptOf(text.kind === 'commit' ? withoutCommitId(found) : found),
    at: new Date(text.at).toISOString(),
    ...(JSON.parse(text.address) as Partial<SearchHit>),
  };
}
