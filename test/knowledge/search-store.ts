import { onTestFinished } from 'vitest';
import type { Withheld } from '../../server/knowledge/search/model-view';
import { parseQuery } from '../../server/knowledge/search/parse';
import { runQuery } from '../../server/knowledge/search/run-query';
import { SearchIndex } from '../../server/store/search-index';
import type { Store } from '../../server/store/store';
import type { TaskId } from '../../shared/ids';
import type { SearchHit } from '../../shared/protocol/search';
import { DRIVER, PERSON } from '../support/store';

/** Searches a store in this process, and gives every page of hits. */
export function searchOf(store: Store, withheld?: Withheld) {
  const index = new SearchIndex(DRIVER, store.path);
  onTestFinished(() => index.close());
  return (text: string, { fuzzy = false, limit = 200 } = {}) => {
    const query = parseQuery(text, Date.now());
    const hits: SearchHit[] = [];
    for (let cursor: string | undefined; ;) {
      const { items, next } = runQuery(index, { query, fuzzy, limit, cursor, withheld });
      hits.push(...items);
      if (next === null) return hits;
      cursor = next;
    }
  };
}

export function addTurn(
  store: Store,
  task: TaskId,
  number: number,
  { prompt = '', reply = '', from = 'c', to = 'c' as string | null },
) {
  const agent = { kind: 'work', agent: 'a', model: null, effort: null } as const;
  const turn = { task, number, ...agent, promptVersion: 1, commitBefore: from };
  const end = { outcome: 'completed', cause: null, usage: null, model: null } as const;
  store.turns.begin(turn, { actor: PERSON, content: prompt });
  store.turns.end(turn, { ...end, commitAfter: to, reply });
}

export function marked({ excerpt, highlights }: SearchHit) {
  return highlights.map(({ start, end }) => excerpt.slice(start, end));
}
