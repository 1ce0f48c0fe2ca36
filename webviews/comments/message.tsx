import { Bot, User } from 'lucide';
import type { JSX } from 'preact';
import { capitalized } from '../../shared/plain-text';
import type { ThreadMessageView } from '../../shared/protocol/threads';
import { ENDED } from '../../shared/task-status';
import { deliveryText, editedText } from '../../shared/thread-wording';
import { useCellPart } from '../data/cell';
import { OriginBadge } from '../forge/forge-link';
import { Markdown } from '../markdown/markdown';
import { Outcome } from '../operations/outcome';
import { RemedyPanel } from '../operations/remedy-panel';
import { useOperation } from '../operations/use-operation';
import { DraftField } from '../review/draft-field';
import { useReview, useTask } from '../review/task-scope';
import { Button } from '../ui/button';
import { Icon } from '../ui/icon';
import { Time } from '../ui/time';
import { LiveAnswer } from './live-answer';

const TONES: Partial<Record<ThreadMessageView['state'], string>> = {
  pending: 'warn',
  asking: 'accent',
  failed: 'bad',
  delivered: 'good',
};

/** One comment, question or answer, with where it stands and what can still be done to it. */
export function Message({ message }: { message: ThreadMessageView }): JSX.Element {
  const { id, intent, actor, actorName, body, state, refusals, problem } = message;
  const { code: task, status } = useTask();
  const { drafts } = useReview();
  const [operation] = useOperation();
  const box = `edit ${id}`;
  const edited = useCellPart(drafts.boxes, (boxes) => boxes.get(box)?.text);
  const one = { task, message: id };
  const delivery = deliveryText(message, { hasEnded: ENDED.includes(status) });

  async function save(): Promise<void> {
    if (await operation.run('lazy/threads/edit', { ...one, body: edited ?? '' }))
      drafts.discardSent(box, edited ?? '');
  }

  return (
    <>
      <div class={`message stack tight ${state === 'withdrawn' ? 'withdrawn' : ''}`}>
        <div class="row small">
          <Icon of={actor === 'agent' ? Bot : User} />
          <strong>{actorName ?? actor}</strong>
          <span class="muted">
            {{ ask: 'asked', comment: 'commented', answer: 'answered' }[intent]}{' '}
            <Time at={message.at} />
          </span>
          {message.forge && <OriginBadge origin={message.forge} />}
          {intent !== 'answer' && (
            <span class={`badge ${TONES[state] ?? ''}`}>
              {capitalized(delivery)}
              {state === 'delivered' && message.deliveredAt !== null && (
                <>
                  , <Time at={message.deliveredAt} />
                </>
              )}
            </span>
          )}
          {message.source === 'record' && (
            <span
              class="badge"
              title="Not the agent that did the work, and not from a live worktree."
            >
              From the task's record
            </span>
          )}
          <span class="muted grow">{editedText(message)}</span>
          {state === 'failed' && refusals.retry === undefined && (
            <Button look="small" onClick={() => operation.run('lazy/threads/retry', one)}>
              Re-send to agent
            </Button>
          )}
          {refusals.edit === undefined && edited === undefined && (
            <Button look="quiet small" onClick={() => drafts.write(box, body)}>
              Edit
            </Button>
          )}
          {(refusals.withdraw === undefined || state === 'asking') && (
            <Button
              look="quiet small"
              whyNot={refusals.withdraw?.message}
              onClick={() => operation.run('lazy/threads/withdraw', one)}
            >
              Withdraw
            </Button>
          )}
        </div>
        {(edited === undefined || refusals.edit !== undefined) && <Markdown text={body} />}
        {edited !== undefined && (
          <>
            <DraftField box={box} label="New wording" />
            <div class="row">
              <Button look="primary" whyNot={refusals.edit?.message} onClick={save}>
                Save
              </Button>
              <Button look="quiet" onClick={() => drafts.discard(box)}>
                Cancel
              </Button>
            </div>
          </>
        )}
        {state === 'failed' && problem && <RemedyPanel problem={problem} />}
        <Outcome operation={operation} />
      </div>
      {state === 'asking' && <LiveAnswer ask={id} />}
    </>
  );
}
