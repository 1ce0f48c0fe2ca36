import { randomUUID } from 'node:crypto';
import type { Comment } from 'vscode';
import type { ThreadMessageView } from '../../shared/protocol/threads';
import { attempt } from '../ui/operation';
import { showRefusal } from '../ui/refusal';
import type { Comments } from './comments';
import type { Discussion } from './discussion';
import type { NativeThread } from './native-thread';
import { messageKey } from './thread-look';

export interface ShownMessage {
  discussion: Discussion;
  native: NativeThread;
  message: ThreadMessageView;
  comment: Comment;
}

export function shownMessage({ board }: Comments, comment: Comment): ShownMessage | null {
  const pinned = board.holding(comment);
  if (pinned === undefined) return null;
  const { native, subject } = pinned;
  const message = subject.thread?.messages.find((one) => messageKey(one) === native.keyOf(comment));
  return message === undefined
    ? null
    : { discussion: subject.discussion, native, message, comment };
}

export function startEdit({ native, message }: ShownMessage): void {
  native.startEditing(messageKey(message), message.body);
}

export function cancelEdit({ native, message }: ShownMessage): void {
  native.stopEditing(messageKey(message));
}

export async function saveEdit(shown: ShownMessage): Promise<void> {
  const { discussion, native, message, comment } = shown;
  const { project, ref } = discussion;
  const body = typeof comment.body === 'string' ? comment.body : comment.body.value;
  try {
    await project.call('lazy/threads/edit', { task: ref.task, message: message.id, body });
  } catch (error) {
    native.startEditing(messageKey(message), body);
    void showRefusal(project, error);
    return;
  }
  native.stopEditing(messageKey(message));
}

export function withdraw(shown: ShownMessage): Promise<void> {
  return actOn(shown, 'lazy/threads/withdraw');
}

export function resend(shown: ShownMessage): Promise<void> {
  return actOn(shown, 'lazy/threads/retry');
}

function actOn(
  { discussion: { project, ref }, message }: ShownMessage,
  method: 'lazy/threads/withdraw' | 'lazy/threads/retry',
): Promise<void> {
  const params = { task: ref.task, message: message.id, requestId: randomUUID() };
  return attempt(project, () => project.call(method, params));
}
