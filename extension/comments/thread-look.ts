import { isPerson } from '../../shared/call';
import { originText } from '../../shared/forge-wording';
import { fenced, quoted } from '../../shared/markdown-blocks';
import { capitalized, oneLine, revealControls } from '../../shared/plain-text';
import type { NoteView, ThreadMessageView, ThreadView } from '../../shared/protocol/threads';
import type { Role } from '../../shared/team';
import { deliveryText, editedText, excerptLines } from '../../shared/thread-wording';
import { webLink } from '../ui/markdown-text';
import { type CommentLook, contextValue, type ThreadLook } from './look';

/** The editor renders an answer anew for each piece, so only the end of a long one is shown. */
const LIVE_CHARACTERS = 20_000;

export interface ThreadFacts {
  hasEnded: boolean;
  agent: string | null;
  /** The turn that took the last comments. Their threads stay open, to check the work against. */
  lastDelivery: number | null;
  /** What has been written so far, by the id of the ask. */
  liveAnswers: ReadonlyMap<number, { text: string }>;
  /** The reader's, in a team. */
  role?: Role;
}

/** Where a thread is shown: `beside` the words that it is about, or `apart` from them. */
export type Setting = 'beside' | 'apart';

export function threadLook(thread: ThreadView, setting: Setting, facts: ThreadFacts): ThreadLook {
  const comments = thread.messages.flatMap((message) => [
    messageLook(message, facts),
    ...(message.state === 'asking' ? [liveAnswerLook(message, facts)] : []),
  ]);
  const [first] = comments;
  if (first !== undefined && setting === 'apart') first.body = withSubject(first.body, thread);
  const isFresh = thread.messages.some(({ turn }) => turn !== null && turn === facts.lastDelivery);
  const isOver = thread.filed || thread.messages.every(({ state }) => state === 'withdrawn');
  return {
    label: labelOf(thread, facts),
    contextValue: contextValue('thread', { 'can-promote': thread.refusals.promote === undefined }),
    isResolved: isOver,
    startsOpen: !isOver || isFresh,
    canReply: facts.role !== 'viewer',
    comments,
  };
}

export function notesLook(notes: readonly NoteView[], role?: Role): ThreadLook {
  const isQueued = notes.some(({ state }) => state === 'queued');
  return {
    label: 'Notes',
    contextValue: contextValue('notes', {}),
    isResolved: !isQueued,
    startsOpen: isQueued,
    canReply: role !== 'viewer',
    comments: notes.map((note) => ({
      ...bylineOf(note, role),
      key: `note ${note.id}`,
      body: withOrigin(note),
      label: note.turn === null ? 'Queued for the next turn' : `Seen in turn ${note.turn}`,
      contextValue: contextValue('note', {}),
    })),
  };
}

export function lastDeliveryOf(threads: readonly ThreadView[]): number | null {
  const turns = threads
    .flatMap(({ messages }) => messages)
    .flatMap(({ intent, turn }) => (intent === 'comment' && turn !== null ? [turn] : []));
  return turns.length === 0 ? null : turns.reduce((one, other) => Math.max(one, other));
}

export function messageKey({ id }: Pick<ThreadMessageView, 'id'>): string {
  return `message ${id}`;
}

function labelOf({ anchor, messages, promotedTo }: ThreadView, facts: ThreadFacts): string {
  const own = messages.filter(({ intent }) => intent !== 'answer');
  const telling =
    own.findLast(({ state }) => ['pending', 'asking', 'failed'].includes(state)) ??
    own.findLast(({ state }) => state !== 'withdrawn') ??
    own.at(-1);
  const kind = telling?.intent === 'ask' ? 'Question' : 'Comment';
  // The message itself says what a pending one waits for.
  const state = telling && (telling.state === 'pending' ? 'pending' : deliveryText(telling, facts));
  return [
    ...(anchor === 'outdated' ? ['Outdated'] : []),
    ...(state === undefined ? [] : [`${kind} ${state}`]),
    ...(promotedTo === null ? [] : [`Promoted to ${promotedTo}`]),
  ].join(' · ');
}

/** The words come first, since the Comments panel shows only the first paragraph. */
function withSubject(body: string, { original, prose, anchor }: ThreadView): string {
  const after = (words: string, subject: string): string =>
    `${words}\n\n*Written on:*\n\n${subject}`;
  if (prose !== null) return after(body, quoted(excerptLines(prose.quote).join('\n')));
  if (original === null) return body;
  const snippet = fenced(excerptLines(original.snippet).map(revealControls).join('\n'));
  // A list, a heading or a fence has to begin its line.
  const mark = `**Outdated.**${/^\p{L}/u.test(body) ? ' ' : '\n\n'}`;
  return after(anchor === 'outdated' ? mark + body : body, snippet);
}

function messageLook(message: ThreadMessageView, facts: ThreadFacts): CommentLook {
  const { intent, state, problem, refusals } = message;
  const body = withOrigin(message);
  const delivery = intent === 'answer' ? null : deliveryText(message, facts);
  const failure = state === 'failed' && problem !== null ? problem.message : null;
  return {
    ...bylineOf(message, facts.role),
    key: messageKey(message),
    body: failure === null ? body : `${body}\n\n${quoted(`**No answer.** ${failure}`)}`,
    label: capitalized([delivery, editedText(message)].filter(Boolean).join(' · ')),
    contextValue: contextValue('message', {
      'can-edit': refusals.edit === undefined,
      'can-withdraw': refusals.withdraw === undefined,
      // The daemon also takes a re-send of an ask that is under way, and does nothing.
      'can-resend': refusals.retry === undefined && state === 'failed',
    }),
  };
}

function liveAnswerLook(ask: ThreadMessageView, facts: ThreadFacts): CommentLook {
  const text = facts.liveAnswers.get(ask.id)?.text ?? '';
  const shown = text.length > LIVE_CHARACTERS ? `…${text.slice(-LIVE_CHARACTERS)}` : text;
  return {
    key: `answer to ${ask.id}`,
    author: oneLine(facts.agent ?? 'agent'),
    avatar: 'agent',
    body: shown.trim() === '' ? '…' : shown,
    label: 'Writing…',
    contextValue: contextValue('answer', {}),
    at: null,
  };
}

function withOrigin({ body, forge }: NoteView | ThreadMessageView): string {
  return forge === undefined ? body : `${body}\n\n${webLink(originText(forge), forge.url)}`;
}

function bylineOf(
  { actor, actorName, at }: NoteView | ThreadMessageView,
  role: Role | undefined,
): Pick<CommentLook, 'author' | 'avatar' | 'at'> {
  // In a team, `human` is whoever sat at the server's terminal.
  const unnamed = actor !== 'human' ? actor : role === undefined ? 'You' : 'At the server';
  return {
    author: oneLine(actorName ?? unnamed),
    avatar: isPerson({ kind: actor }) || actor === 'forge' ? 'person' : 'agent',
    at,
  };
}
