import { MessageSquare } from 'lucide';
import type { JSX } from 'preact';
import type { NoteView } from '../../../shared/protocol/threads';
import { describeEnding } from '../../../shared/task-ending';
import { ENDED } from '../../../shared/task-status';
import { OriginBadge } from '../../forge/forge-link';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useTask, useTaskAll } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { NewEntry } from './new-entry';

/** Why the task ended, if it has, and the notes on it as a whole. */
export function CommentsTab(): JSX.Element {
  const task = useTask();
  const hasEnded = ENDED.includes(task.status);
  const ending = describeEnding(task);
  return (
    <Loaded reading={useTaskAll('lazy/notes/list')}>
      {(notes) => (
        <div class="stack">
          {ending !== '' && (
            <section class="panel stack tight" aria-label="Outcome">
              <h2>Outcome</h2>
              <Markdown text={ending} />
            </section>
          )}
          {notes.length === 0 && (
            <Empty icon={MessageSquare} title="No comments on the task">
              Comments on lines and passages are under Current review.
            </Empty>
          )}
          <Group title="Seen by the agent" notes={notes.filter(({ state }) => state === 'seen')} />
          <Group
            title={hasEnded ? 'Queued until the task is reopened' : 'Queued for the next turn'}
            notes={notes.filter(({ state }) => state !== 'seen')}
          />
          <NewEntry
            box="note"
            method="lazy/notes/add"
            noun="comment"
            placeholder={
              hasEnded
                ? 'It stays on the record. No agent reads it unless the task is reopened.'
                : 'The agent reads it in its next turn. It starts nothing.'
            }
          />
        </div>
      )}
    </Loaded>
  );
}

function Group({ title, notes }: { title: string; notes: NoteView[] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <section class="stack tight" aria-label={title}>
      <h2>{title}</h2>
      {notes.map(({ id, actor, actorName, forge, body, state, turn, at }) => (
        <Card
          key={id}
          id={`note-${id}`}
          name={`Comment by ${actorName ?? actor}`}
          tick={{ kind: 'card', id: `note ${id}`, version: '' }}
          facts={
            <>
              <Time at={at} />
              {forge && <OriginBadge origin={forge} />}
              {state === 'seen' && turn !== null && <span>Delivered in turn {turn}</span>}
            </>
          }
        >
          <Markdown text={body} />
        </Card>
      ))}
    </section>
  );
}
