import type { Uri } from 'vscode';
import type { DiffDocument } from '../../shared/diff-document';
import type { ThreadView } from '../../shared/protocol/threads';
import { ENDED } from '../../shared/task-status';
import { toDiffUri } from '../diffs/uris';
import type { Conversation } from './conversation-text';
import { toConversationUri } from './conversations';
import type { Discussion } from './discussion';
import { homeSpot, type Spot, spotsAmong } from './placement';
import type { Pin } from './thread-board';
import { lastDeliveryOf, notesLook, type ThreadFacts, threadLook } from './thread-look';

export interface Subject {
  discussion: Discussion;
  /** Null for the task's notes. */
  thread: ThreadView | null;
}

/** What the window has of one task. */
export interface Stage {
  /** On screen, or holding words that have not been sent. */
  documents: readonly DiffDocument[];
  /** Out of sight but still open. A thread that is in one of them may stay there. */
  background: readonly DiffDocument[];
  conversation: Conversation | null;
  isConversationShown: boolean;
}

/**
 * The Comments panel lists every thread of every document. So each thread is put where it can be
 * seen, and only if that is nowhere, in the whole branch's diff or the conversation.
 */
export function pinsOf(discussion: Discussion, stage: Stage): Pin<Subject>[] {
  const { ref, task, threads, notes, branch, placesByRange } = discussion;
  if (task === null) return [];
  const facts: ThreadFacts = {
    hasEnded: ENDED.includes(task.status),
    agent: task.agent,
    lastDelivery: lastDeliveryOf(threads),
    liveAnswers: discussion.liveAnswers.byAsk,
    role: discussion.project.member?.role,
  };
  const page = toConversationUri(ref);

  const pins = threads.flatMap((thread): Pin<Subject>[] => {
    const pin = (uri: Uri, { line, endLine }: Lines, isBeside: boolean): Pin<Subject> => ({
      ...{ id: String(thread.id), subject: { discussion, thread }, uri, lines: { line, endLine } },
      look: threadLook(thread, isBeside ? 'beside' : 'apart', facts),
    });
    const inDiff = ({ document, place }: Spot): Pin<Subject> =>
      pin(toDiffUri(document), place, place.hasLines);
    const onPage = stage.conversation?.threads.get(thread.id);
    const inConversation = onPage === undefined ? [] : [pin(page, onPage, onPage.hasWords)];

    const seen = spotsAmong(stage.documents, thread, placesByRange).map(inDiff);
    if (seen.length > 0) return stage.isConversationShown ? [...seen, ...inConversation] : seen;
    const home = homeSpot(ref, thread, branch);
    if (home === null) return inConversation;
    return [inDiff(spotsAmong(stage.background, thread, placesByRange)[0] ?? home)];
  });

  const line = stage.conversation?.notesLine ?? null;
  if (line === null) return pins;
  const subject = { discussion, thread: null };
  const lines = { line, endLine: line };
  return [...pins, { id: 'notes', subject, uri: page, lines, look: notesLook(notes, facts.role) }];
}

type Lines = NonNullable<Pin<Subject>['lines']>;
