import { randomUUID } from 'node:crypto';
import { CancellationError, commands, type CommentReply, type CommentThread } from 'vscode';
import type { Input } from '../../shared/protocol/methods';
import { problemOf, Refusal } from '../../shared/refusal';
import { fromDiffUri } from '../diffs/uris';
import { runOperation } from '../ui/operation';
import { showRefusal } from '../ui/refusal';
import { type Comments, taskOf } from './comments';
import { passageAt } from './conversation-text';
import type { Discussion } from './discussion';

export type Button = 'comment' | 'ask' | 'unblock';

/** Empty for the task as a whole. */
type Place = Pick<Input<'lazy/threads/post'>, 'lines' | 'prose' | 'thread'>;

/** The last try from each box. The same words again are the same request, so they cannot double. */
const tries = new WeakMap<CommentThread, { what: string; requestId: string }>();

/** VS Code empties the box when its command returns, and leaves it alone when that throws. */
export async function sendBox(
  comments: Comments,
  button: Button,
  box: CommentReply,
): Promise<void> {
  let discussion: Discussion | null = null;
  let thread: number | null = null;
  try {
    discussion = discussionOf(comments, box.thread);
    const isOnlyUnblock = button === 'unblock' && box.text.trim() === '';
    if (!isOnlyUnblock)
      thread = await store(comments, discussion, button === 'ask' ? 'ask' : 'comment', box);
  } catch (error) {
    void showRefusal(discussion?.project ?? null, error);
    // The one error that VS Code does not report a second time.
    throw new CancellationError();
  }
  tries.delete(box.thread);
  comments.unsent.forget(box.text);
  if (comments.board.find(box.thread) === undefined) {
    // The words are stored. If they cannot be read back now, they come with the next connection.
    await discussion.refresh().catch(() => undefined);
    box.thread.dispose();
    // A file that the task leaves alone holds no threads, and the words must not seem to vanish.
    if (discussion.isApartFromDiff(thread)) {
      void commands.executeCommand('lazy.revealThread', { ref: discussion.ref, thread });
    }
  }
  if (button !== 'unblock') return;
  const { project, ref } = discussion;
  void runOperation(project, `Unblocking ${ref.task}`, 'lazy/turns/unblock', { task: ref.task });
}

/** A comment on the task as a whole is a note. Returns the thread, if there is one. */
async function post(
  { project, ref }: Pick<Discussion, 'project' | 'ref'>,
  message: { intent: 'comment' | 'ask'; body: string; requestId: string } & Place,
): Promise<number | null> {
  const { task } = ref;
  const { intent, body, requestId, lines, prose, thread } = message;
  try {
    if (intent === 'ask' || (lines ?? prose ?? thread) !== undefined) {
      return (await project.call('lazy/threads/post', { task, ...message })).thread;
    }
    await project.call('lazy/notes/add', { task, body, requestId });
  } catch (error) {
    if (problemOf(error).code !== 'already_applied') throw error;
  }
  return null;
}

async function store(
  comments: Comments,
  discussion: Discussion,
  intent: 'comment' | 'ask',
  { thread, text: body }: CommentReply,
): Promise<number | null> {
  if (body.trim() === '') {
    throw new Refusal('empty_text', 'There is nothing to send.', {
      next: 'Write in the box first.',
    });
  }
  const message = { intent, body, ...placeOf(comments, discussion, thread) };
  const what = JSON.stringify(message);
  const earlier = tries.get(thread);
  const requestId = earlier?.what === what ? earlier.requestId : randomUUID();
  tries.set(thread, { what, requestId });
  return post(discussion, { ...message, requestId });
}

function discussionOf(comments: Comments, { uri }: CommentThread): Discussion {
  const ref = taskOf(uri);
  if (ref !== null) return comments.discussions.of(ref);
  throw new Refusal('no_anchor', "This document is not part of a task's change.", {
    next: 'Open the change from the lazy sidebar, and comment there.',
  });
}

function placeOf(comments: Comments, discussion: Discussion, box: CommentThread): Place {
  const pinned = comments.board.find(box);
  if (pinned !== undefined) return { thread: pinned.subject.thread?.id };
  const span = { line: (box.range?.start.line ?? 0) + 1, endLine: (box.range?.end.line ?? 0) + 1 };
  const document = fromDiffUri(box.uri);
  if (document === null) {
    const conversation = comments.conversations.layoutOf(discussion);
    return { prose: (conversation && passageAt(conversation, span)) ?? undefined };
  }
  const { side, from, to: head, oldFile } = document;
  const file = side === 'old' ? (oldFile ?? document.file) : document.file;
  return { lines: { file, side, ...span, head, from } };
}
