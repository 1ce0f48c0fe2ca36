import { MessageSquare } from 'lucide';
import type { JSX } from 'preact';
import { ENDED } from '../../../shared/task-status';
import { Markdown } from '../../markdown/markdown';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { Card } from '../../review/card';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask, useTaskAll } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';

const BOX = 'note';

/** The notes on the task as a whole. */
export function CommentsTab(): JSX.Element {
  const hasEnded = ENDED.includes(useTask().status);
  return (
    <Loaded reading={useTaskAll('lazy/notes/list')}>
      {(notes) => (
        <div class="stack">
          {notes.length === 0 && (
            <Empty icon={MessageSquare} title="No comments on the task">
              Comments on lines and passages are under Current review.
            </Empty>
          )}
          {notes.map(({ id, actor, actorName, body, state, turn, at }) => (
            <Card
              key={id}
              id={`note-${id}`}
              name={`Comment by ${actorName ?? actor}`}
              tick={{ kind: 'card', id: `note ${id}`, version: '' }}
              facts={
                <>
                  <Time at={at} />
                  {state === 'seen' ? (
                    <span class="badge good">Delivered{turn !== null && ` in turn ${turn}`}</span>
                  ) : (
                    <span class="badge warn">
                      {hasEnded ? 'Waits until the task is reopened' : 'Goes with the next turn'}
                    </span>
                  )}
                </>
              }
            >
              <Markdown text={body} />
            </Card>
          ))}
          <NewNote hasEnded={hasEnded} />
        </div>
      )}
    </Loaded>
  );
}

function NewNote({ hasEnded }: { hasEnded: boolean }): JSX.Element {
  const { code: task, drafts } = useReview();
  const [body] = useDraft(BOX);
  const [operation] = useOperation(`${useTask().id} ${BOX}`);
  async function add(): Promise<void> {
    if (body.trim() === '') return;
    await operation.run('lazy/notes/add', { task, body });
    if (!operation.isApplied) return;
    drafts.discardSent(BOX, body);
    operation.reset();
  }
  return (
    <div
      class="stack tight"
      onKeyDown={({ key, ctrlKey, metaKey }) =>
        key === 'Enter' && (ctrlKey || metaKey) && void add()
      }
    >
      <DraftField
        box={BOX}
        label="New comment"
        placeholder={
          hasEnded
            ? 'It stays on the record. No agent reads it unless the task is reopened.'
            : 'The agent reads it in its next turn. It starts nothing.'
        }
      />
      <Outcome operation={operation} />
      <div class="row">
        <Button
          look="primary"
          whyNot={body.trim() === '' ? 'Write something first.' : null}
          onClick={add}
        >
          Add comment
        </Button>
      </div>
    </div>
  );
}
