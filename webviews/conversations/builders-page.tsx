import './conversations.css';
import { MessagesSquare, SearchX } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { hitPath } from '../../shared/search-hit';
import { withQuery } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { useRead } from '../data/use-read';
import { MarkedText } from '../search/marked-text';
import { useHits } from '../search/use-hits';
import { Button } from '../ui/button';
import { CommandLine } from '../ui/command-line';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Time } from '../ui/time';
import { ConversationFacts } from './conversation-facts';
import { useMarkSeen, useSeenAt } from './use-seen';

const PAGE = 50;

/** The conversations that belong to no task. */
export function BuildersPage(): JSX.Element {
  const { router } = useServices();
  const address = useAddress();
  const text = address.query.get('q') ?? '';
  // As it was on arrival, so that what is new stays marked while the person looks.
  const [seenAt = ''] = useState(useSeenAt());
  const search = (q: string): void =>
    router.replace(withQuery(address, { q: q || null, after: null }));
  return (
    <Page title="Builders">
      <div class="row" role="search">
        <input
          class="grow"
          type="search"
          aria-label="Search the conversations"
          placeholder="Search what was said"
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => search(currentTarget.value)}
        />
      </div>
      {text.trim() === '' ? <Conversations seenAt={seenAt} /> : <Matches text={text} />}
    </Page>
  );
}

function Conversations({ seenAt }: { seenAt: string }): JSX.Element {
  const address = useAddress();
  const cursor = address.query.get('after') ?? undefined;
  const reading = useRead('lazy/conversations/list', { cursor, limit: PAGE });
  useMarkSeen();
  return (
    <Loaded reading={reading}>
      {({ items, next }) =>
        items.length === 0 ? (
          <Empty icon={MessagesSquare} title="No conversations">
            Talk to the builder, or add the conversations that you had with Claude Code.
            <CommandLine command="lazy builder" />
            <CommandLine command="lazy import-conversation" />
          </Empty>
        ) : (
          <>
            <ul class="rows" aria-label="Conversations">
              {items.map((each) => (
                <li key={each.id} class={each.grewAt > seenAt ? 'row unread' : 'row'}>
                  <a class="row-title grow conversation-title" href={`/builders/${each.id}`}>
                    {oneLine(each.title)}
                  </a>
                  {each.grewAt > seenAt && <span class="visually-hidden">new</span>}
                  <ConversationFacts of={each} />
                </li>
              ))}
            </ul>
            {next !== null && <a href={withQuery(address, { after: next })}>Older</a>}
          </>
        )
      }
    </Loaded>
  );
}

function Matches({ text }: { text: string }): JSX.Element {
  const [count, setCount] = useState(PAGE);
  useEffect(() => setCount(PAGE), [text]);
  const query = `in:conversations (${text})`;
  const { reading, isCurrent } = useHits({ query, fuzzy: false, count });
  return (
    <div class="stack" aria-busy={!isCurrent}>
      <Loaded reading={reading}>
        {({ hits, hasMore }) =>
          hits.length === 0 && !hasMore ? (
            <Empty icon={SearchX} title="Nothing matches" />
          ) : (
            <>
              <ul class="rows" aria-label="Results">
                {hits.map((hit) => (
                  <li class="stack tight">
                    <div class="row">
                      <a class="row-title grow conversation-title" href={hitPath(hit)}>
                        <Title id={hit.conversation} />
                      </a>
                      <span class="muted small">
                        <Time at={hit.at} />
                      </span>
                    </div>
                    <p class="search-excerpt">
                      <MarkedText text={hit.excerpt} marks={hit.highlights} />
                    </p>
                  </li>
                ))}
              </ul>
              {hasMore && <Button onClick={() => setCount(count + PAGE)}>Show more</Button>}
            </>
          )
        }
      </Loaded>
    </div>
  );
}

function Title({ id }: { id: number | undefined }): JSX.Element {
  const found = useRead('lazy/conversations/get', id === undefined ? null : { id, limit: 1 });
  return <>{oneLine(found.value?.title ?? `Conversation ${id ?? ''}`)}</>;
}
