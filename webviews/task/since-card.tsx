import {
  Bot,
  Flag,
  GitCommitHorizontal,
  type IconNode,
  MessageSquare,
  NotebookPen,
  UserPen,
} from 'lucide';
import type { JSX } from 'preact';
import { byMember, memberBehind } from '../../shared/member-name';
import { oneLine } from '../../shared/plain-text';
import type { TimelineEvent } from '../../shared/protocol/timeline';
import { taskHref } from '../app/router';
import { Card } from '../review/card';
import { useReview, useTaskRead } from '../review/task-scope';
import { Icon } from '../ui/icon';
import { ProblemPanel } from '../ui/problem-panel';
import { Time } from '../ui/time';

/** What happened after the reader's last start, unblock or ask. */
export function SinceCard(): JSX.Element | null {
  const { code } = useReview();
  const reading = useTaskRead('lazy/timeline/since');
  if (reading.kind === 'failed') return <ProblemPanel problem={reading.problem} />;
  if (
    reading.kind === 'loading' ||
    (reading.value.since === null && reading.value.events.length === 0)
  )
    return null;
  const { since, events, truncated, version } = reading.value;
  return (
    <Card
      id="since"
      name="Since you last looked"
      facts={
        since && (
          <span>
            You sent turn {since.number}, <Time at={since.at} />
          </span>
        )
      }
      tick={{ kind: 'card', id: 'since', version }}
    >
      {events.length === 0 && <p class="muted">Nothing has happened since.</p>}
      {truncated && <p class="muted">Earlier events are left out.</p>}
      <ul class="events">
        {events.map((event) => {
          const [icon, name, href] = lookOf(code, event);
          return (
            <li key={href}>
              <Icon of={icon} size={14} />
              <a href={href}>{name}</a>
              <span class="grow">
                {oneLine(event.summary) ||
                  (event.kind === 'turn' && (
                    <span class="muted">
                      {event.turnKind}, {event.outcome ?? 'running'}
                    </span>
                  ))}
              </span>
              <Time at={event.at} />
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

function lookOf(code: string, event: TimelineEvent): [icon: IconNode, name: string, href: string] {
  switch (event.kind) {
    case 'turn': {
      const href = taskHref(code, 'turns', event.number);
      if (event.turnKind !== 'manual')
        return [Bot, `Turn ${event.number}${byMember(event.sentBy)}`, href];
      return [UserPen, `Turn ${event.number}, by ${oneLine(event.author ?? 'hand')}`, href];
    }
    case 'commit':
      return [GitCommitHorizontal, event.id.slice(0, 8), taskHref(code, 'commits', event.id)];
    case 'note':
      return [
        MessageSquare,
        `Comment${byMember(memberBehind(event))}`,
        `${taskHref(code, 'comments')}#note-${event.id}`,
      ];
    case 'journal':
      return [
        NotebookPen,
        `Journal entry${byMember(memberBehind(event))}`,
        `${taskHref(code, 'journal')}#entry-${event.id}`,
      ];
    case 'raised':
      return [
        Flag,
        event.blocking ? 'Question' : 'FYI',
        `${taskHref(code, 'raised')}#raised-${event.id}`,
      ];
  }
}
