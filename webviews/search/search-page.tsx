import { SearchX } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import type { SearchHit } from '../../shared/protocol/search';
import type { Problem } from '../../shared/refusal';
import { hitLabel, hitPath, searchPath } from '../../shared/search-hit';
import { SEARCH_NOTE, SEARCH_SYNTAX, type SearchScope } from '../../shared/search-syntax';
import { withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/checkbox';
import { Empty } from '../ui/empty';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { ProblemPanel } from '../ui/problem-panel';
import { StatusBadge } from '../ui/status-badge';
import { Time } from '../ui/time';
import { MarkedText } from './marked-text';
import { type Found, useHits } from './use-hits';

const PAGE = 30;
const SCOPES = {
  all: 'Everything',
  tasks: 'Tasks',
  turns: 'Turns',
  commits: 'Commits',
  comments: 'Comments',
  raised: 'Raised',
  journal: 'Journal',
  conversations: 'Conversations',
  memories: 'Memories',
} satisfies Partial<Record<SearchScope | 'all', string>>;

export function SearchPage(): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const text = address.query.get('q') ?? '';
  const fuzzy = address.query.has('fuzzy');
  const scope = useFilter('in', SCOPES);
  const isBlank = text.trim() === '';
  const query = scope === 'all' || isBlank ? text : `in:${scope} (${text})`;
  const [count, setCount] = useState(PAGE);
  useEffect(() => setCount(PAGE), [query]);
  const { reading, isCurrent } = useHits({ query, fuzzy, count });
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => box.current?.focus(), []);
  const change = (changes: Record<string, string | null>): void =>
    router.replace(withQuery(address, changes));

  return (
    <Page title="Search">
      <div class="row" role="search">
        <input
          ref={box}
          class="grow"
          type="search"
          aria-label="Search everything"
          placeholder="Words, a “phrase”, or filters such as status:blocked"
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => change({ q: currentTarget.value || null })}
        />
        <Checkbox checked={fuzzy} onChange={(isOn) => change({ fuzzy: isOn ? '1' : null })}>
          Allow typos
        </Checkbox>
      </div>
      <FilterLinks label="Search in" name="in" choices={SCOPES} />
      {!isBlank && (
        <div class="stack" aria-busy={!isCurrent}>
          {reading.kind === 'failed' ? (
            <Mistake problem={reading.problem} />
          ) : (
            <Loaded reading={reading}>
              {(found) => <Hits {...found} onMore={() => setCount(count + PAGE)} />}
            </Loaded>
          )}
        </div>
      )}
      <Syntax isOpen={isBlank} />
    </Page>
  );
}

function Mistake({ problem }: { problem: Problem }): JSX.Element {
  const { next, place } = problem.remedy;
  return (
    <ProblemPanel problem={place ? { ...problem, remedy: { next } } : problem}>
      {place && (
        <p class="mono search-place">
          <MarkedText text={place.text} marks={[place]} />
        </p>
      )}
    </ProblemPanel>
  );
}

function Hits({ hits, hasMore, onMore }: Found & { onMore: () => void }): JSX.Element {
  if (hits.length === 0 && !hasMore) {
    return (
      <Empty icon={SearchX} title="Nothing matches">
        Try fewer words, or another spelling.
      </Empty>
    );
  }
  return (
    <>
      <ul class="rows" aria-label="Results">
        {hits.map((hit) => (
          <Hit hit={hit} />
        ))}
      </ul>
      {hasMore && <Button onClick={onMore}>Show more</Button>}
    </>
  );
}

function Hit({ hit }: { hit: SearchHit }): JSX.Element {
  const { task, goal, status, excerpt, highlights, at } = hit;
  const label = oneLine(hitLabel(hit));
  return (
    <li class="stack tight">
      <div class="row">
        <a class="row-title grow" href={hitPath(hit)}>
          {goal === null ? label : oneLine(goal)}
        </a>
        {task !== null && <code class="muted">{task}</code>}
        {status !== null && <StatusBadge status={status} />}
        <span class="muted small">
          <Time at={at} />
        </span>
      </div>
      <p class="search-excerpt">
        {goal !== null && <span class="badge">{label}</span>}{' '}
        <MarkedText text={excerpt} marks={highlights} />
      </p>
    </li>
  );
}

function Syntax({ isOpen }: { isOpen: boolean }): JSX.Element {
  return (
    <details open={isOpen}>
      <summary>How to write a query</summary>
      <dl class="search-syntax">
        {SEARCH_SYNTAX.map(({ example, meaning }) => (
          <>
            <dt>
              <a class="mono" href={searchPath(example)}>
                {example}
              </a>
            </dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
      <p class="muted">{SEARCH_NOTE}</p>
    </details>
  );
}
