import './comments.css';
import { Reply } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { revealControls } from '../../shared/plain-text';
import type { ThreadView } from '../../shared/protocol/threads';
import { excerptLines } from '../../shared/thread-wording';
import { taskHref } from '../app/router';
import { RoleButton } from '../operations/by-role';
import { useReview } from '../review/task-scope';
import { Button } from '../ui/button';
import { CommentBox } from './comment-box';
import { Message } from './message';
import type { ShownIn } from './on-line-instead';
import { lineId, linesText } from './place';
import { PromoteDialog } from './promote-dialog';
import { useOpenBox, useOpenPlaces, useShownInPlace } from './use-discussion';

interface Props {
  thread: ThreadView;
  /** Shown away from its line or passage, so it says and quotes what it is about. */
  isStray?: boolean;
  shownIn?: ShownIn;
}

export function Thread({ thread, isStray = false, shownIn }: Props): JSX.Element {
  const { id, messages, promotedTo, refusals, anchor } = thread;
  const openBox = useOpenBox();
  const [reply] = useOpenPlaces((place) => place.on === 'thread' && place.thread === id);
  const [isPromoting, setPromoting] = useState(false);
  useShownInPlace(isStray ? null : `thread ${id}`);
  return (
    <div id={`thread-${id}`} class="thread" role="group" aria-label="Thread">
      {(isStray || anchor === 'outdated') && <Subject thread={thread} />}
      {messages.map((message) => (
        <Message key={message.id} message={message} />
      ))}
      {reply ? (
        <CommentBox place={reply} shownIn={shownIn} />
      ) : (
        <div class="thread-footer row">
          <RoleButton
            needs="lazy/threads/post"
            look="quiet small"
            icon={Reply}
            onClick={() => openBox({ on: 'thread', thread: id })}
          >
            Reply
          </RoleButton>
          {promotedTo !== null && (
            <p class="muted small">
              Promoted to <a href={taskHref(promotedTo)}>{promotedTo}</a>
            </p>
          )}
          {refusals.promote === undefined && (
            <Button look="quiet small" onClick={() => setPromoting(true)}>
              Promote to a task
            </Button>
          )}
        </div>
      )}
      {isPromoting && <PromoteDialog thread={id} onClose={() => setPromoting(false)} />}
    </div>
  );
}

function Subject({ thread }: { thread: ThreadView }): JSX.Element | null {
  const { code } = useReview();
  const { id, original, prose, file, side, line, endLine } = thread;
  if (prose !== null) {
    const tab =
      prose.section === 'how_to_verify'
        ? 'verify'
        : prose.section === 'raised'
          ? 'raised'
          : prose.section === 'walkthrough'
            ? 'changes'
            : 'summary';
    return (
      <div class="thread-subject stack tight">
        <a class="small" href={`${taskHref(code, tab)}#thread-${id}`}>
          On the agent's words
        </a>
        <blockquote class="quote">{excerptLines(prose.quote).join('\n')}</blockquote>
      </div>
    );
  }
  if (original === null) return null;
  const now =
    file === null || side === null || line === null
      ? null
      : { file, side, line, endLine: endLine ?? line };
  return (
    <div class="thread-subject stack tight">
      <div class="row mono">
        {now === null ? (
          linesText(original)
        ) : (
          <a
            href={`${taskHref(code, 'changes')}#${encodeURIComponent(lineId(now.file, now.side, now.line))}`}
          >
            {linesText(now)}
          </a>
        )}
        {thread.anchor === 'outdated' && (
          <span class="badge warn" title="The agent has changed these lines since.">
            Outdated
          </span>
        )}
      </div>
      <pre class="quote">{revealControls(excerptLines(original.snippet).join('\n'))}</pre>
    </div>
  );
}
