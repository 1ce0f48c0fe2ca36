import './comments.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { ActionDialog } from '../operations/action-dialog';
import { RoleButton } from '../operations/by-role';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { SaveState } from '../review/draft-field';
import { useReview, useTask, useTaskRead } from '../review/task-scope';
import { useCaret } from '../review/use-caret';
import { useDraft } from '../review/use-drafts';
import { Button } from '../ui/button';
import { isSendKey } from '../ui/send-key';
import { WhyLink } from '../why/why-link';
import { OnLineInstead, type ShownIn } from './on-line-instead';
import { OnTaskInstead } from './on-task-instead';
import { anchorOf, boxOf, draftPlaceOf, linesText, messageOf, type Place } from './place';
import { useShownInPlace, useThreads } from './use-discussion';

interface Props {
  place: Place;
  /** For a box that is shown away from its place. */
  isStray?: boolean;
  /** For a reply, the diff that its thread stands in. */
  shownIn?: ShownIn;
  /** After its words have been sent, or discarded. */
  onEnd?: () => void;
}

/** Ask agent, Add comment, Unblock and Cancel. Only sending or Cancel drops what was typed. */
export function CommentBox({ place, isStray = false, shownIn, onEnd }: Props): JSX.Element {
  const { connection, dialog } = useServices();
  const { id, code: task, refusals } = useTask();
  const { drafts } = useReview();
  const box = boxOf(place);
  const [body, write] = useDraft(box, draftPlaceOf(place));
  const [operation, { isRunning }] = useOperation(`${id} ${box}`);
  const route = useTaskRead('lazy/threads/route').value;
  const field = useCaret(box, body);
  const threads = useThreads().value;
  const opener = useRef<Element | null>(null);
  const wanted = useCell(drafts.wanted);
  useShownInPlace(isStray ? null : box);
  useLayoutEffect(() => {
    if (wanted?.box !== box || (isStray && !wanted.selection)) return;
    if (!wanted.selection) opener.current = document.activeElement;
    field.current?.focus({ preventScroll: drafts.carets.resumed === box });
    if (wanted.selection) field.current?.setSelectionRange(...wanted.selection);
    drafts.wanted.set(null);
  }, [wanted, box]);

  // The focus follows a box that moves, or the next letters would be taken for review keys.
  useLayoutEffect(() => {
    const own = field.current;
    return () => {
      if (own !== null && own === document.activeElement && drafts.boxes.value.has(box))
        drafts.wanted.set({ box, selection: [own.selectionStart, own.selectionEnd] });
    };
  }, [box]);

  function end(): void {
    if (!drafts.discardSent(box, body)) return;
    const back = opener.current?.isConnected
      ? opener.current
      : field.current?.closest('[data-card]');
    if (back instanceof HTMLElement && field.current?.form?.contains(document.activeElement))
      back.focus({ preventScroll: true });
    onEnd?.();
  }

  async function send(intent: 'ask' | 'comment'): Promise<boolean> {
    const isNote = place.on === 'task' && intent === 'comment';
    const words = { task, body: messageOf(place, body) };
    await (isNote
      ? operation.run('lazy/notes/add', words)
      : operation.run('lazy/threads/post', { ...words, intent, ...anchorOf(place) }));
    if (operation.isApplied) end();
    return operation.isApplied;
  }

  async function unblock(): Promise<void> {
    // On the task, the words are the feedback itself. Elsewhere they ride along as a comment.
    const message = place.on === 'task' ? messageOf(place, body) : undefined;
    if (message === undefined && !(await send('comment'))) return;
    dialog.set(
      <ActionDialog
        title={`Unblock ${task}`}
        submit="Unblock"
        atOnce
        method="lazy/turns/unblock"
        params={{ task, message }}
        // A failure of this one shows again in the unblock.
        before={async () =>
          message && connection.call('lazy/drafts/keep', { task, message }).catch(() => undefined)
        }
        onDone={() => message && end()}
        onClose={() => dialog.set(null)}
      >
        {message === undefined && (
          <p>Your comment is queued, and goes with this unblock or the next.</p>
        )}
      </ActionDialog>,
    );
  }

  const whyBusy = isRunning ? 'It is being sent.' : null;
  const whyNot = whyBusy ?? (body.trim() === '' ? 'Write something first.' : null);
  const repliedTo = threads?.find((thread) => place.on === 'thread' && thread.id === place.thread);
  const label = labelOf(place);
  return (
    <form
      class="comment-box stack tight"
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        if (whyNot === null) void send('comment');
      }}
    >
      <div class="row">
        <p class="muted small grow">{label}</p>
        {place.on === 'lines' && <WhyLink task={task} place={place} />}
        {repliedTo?.on === 'line' && (
          <OnLineInstead thread={repliedTo.id} shownIn={shownIn} whyNot={whyBusy} />
        )}
        {repliedTo?.on === 'task' && <OnTaskInstead thread={repliedTo.id} whyNot={whyBusy} />}
      </div>
      {isStray && place.on === 'prose' && <blockquote class="quote">{place.quote}</blockquote>}
      <textarea
        ref={field}
        aria-label={label}
        placeholder="Ask agent gets an answer now. Add comment (Ctrl+Enter) waits for the next unblock."
        value={body}
        readOnly={isRunning}
        onInput={({ currentTarget }) => write(currentTarget.value, currentTarget.selectionEnd)}
        onKeyDown={(event) => {
          if (isSendKey(event)) event.currentTarget.form?.requestSubmit();
          if (event.key === 'Escape' && body === '') end();
        }}
      />
      {route?.notice && <p class="muted small">{route.notice}</p>}
      <Outcome operation={operation} />
      <div class="row">
        <RoleButton
          needs="lazy/threads/post"
          whyNot={whyNot ?? route?.problem?.message}
          onClick={() => send('ask')}
        >
          Ask agent
        </RoleButton>
        <RoleButton needs="lazy/threads/post" type="submit" look="primary" whyNot={whyNot}>
          Add comment
        </RoleButton>
        <RoleButton
          needs="lazy/turns/unblock"
          whyNot={refusals.unblock?.message ?? whyNot}
          onClick={unblock}
        >
          Unblock
        </RoleButton>
        <Button look="quiet" onClick={end}>
          Cancel
        </Button>
        <span class="muted small">
          <SaveState box={box} />
        </span>
      </div>
    </form>
  );
}

function labelOf(place: Place): string {
  switch (place.on) {
    case 'lines':
      return `Comment on ${linesText(place)}`;
    case 'prose':
      return 'Comment on this passage';
    case 'thread':
      return 'Reply';
    case 'task':
      return place.verifying === undefined
        ? 'About the task as a whole'
        : `About the task, while verifying turn ${place.verifying}`;
  }
}
