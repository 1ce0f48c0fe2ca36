import { Flag } from 'lucide';
import type { JSX } from 'preact';
import type { RaisedItem } from '../../../shared/protocol/raised';
import { Prose } from '../../comments/passage';
import { StrayThreads, UnsentComments } from '../../comments/strays';
import { FlagBadge } from '../../raised/flag-toggle';
import { RaisedDecision } from '../../raised/raised-decision';
import { RaisedExtras } from '../../raised/raised-extras';
import { Card } from '../../review/card';
import { useTaskAll } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';

export function RaisedTab(): JSX.Element {
  return (
    <Loaded reading={useTaskAll('lazy/raised/list')}>
      {(items) => (
        <div class="stack">
          {items.length === 0 && (
            <Empty icon={Flag} title="The agent has raised nothing">
              Its questions and its notes on other work appear here.
            </Empty>
          )}
          <UnsentComments wanted={(place) => place.on === 'prose' && place.section === 'raised'} />
          {items.map((item) => (
            <RaisedCard key={item.id} item={item} />
          ))}
          <StrayThreads
            title="Threads that are not beside their item"
            wanted={({ prose }) => prose?.section === 'raised'}
          />
        </div>
      )}
    </Loaded>
  );
}

export function RaisedCard({ item }: { item: RaisedItem }): JSX.Element {
  const { id, blocking, turn, at, content, comments } = item;
  return (
    <Card
      id={`raised-${id}`}
      name={`Raised in turn ${turn}`}
      tick={{ kind: 'card', id: `raised ${id}`, version: String(comments.length) }}
      facts={
        <>
          <FlagBadge blocking={blocking} />
          <a class="mono" href={`/raised/${id}`}>
            {id}
          </a>
          <Time at={at} />
        </>
      }
    >
      <div class="stack">
        <Prose text={content} section="raised" />
        <RaisedExtras item={item} />
        <RaisedDecision item={item} />
      </div>
    </Card>
  );
}
