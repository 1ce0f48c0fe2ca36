import { type Actor, isModel } from '../../../shared/call';
import { counted } from '../../../shared/plain-text';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import { positionsOf, type ThreadCollaborators } from './positions';
import commentsSection from './prompts/comments.md?raw';
import { describeThread } from './thread-text';

/**
 * Takes every pending comment, whoever wrote it, with a person's unblock. A bare resume leaves a
 * half-written review be, and so does the unblock of an agent or the builder, which takes only its
 * own comments. Those from a forge have their own courier.
 */
export function threadCourier(collaborators: ThreadCollaborators): Courier {
  const { store } = collaborators;
  return async ({ task, unblockedBy, context }) => {
    if (unblockedBy.length === 0) return null;
    const reviewers = unblockedBy.filter((sender) => !isModel(sender));
    const isSent = (author: Actor): boolean =>
      author.kind !== 'forge' &&
      (reviewers.length > 0 || unblockedBy.some((sender) => isSameModel(sender, author)));
    const threads = store.threads.withPendingComments(task.id);
    const positions = await positionsOf(collaborators, store.tasks.get(task.id), threads);
    const batch = threads.flatMap((thread) => {
      const messages = store.threads
        .messagesOf(thread.id)
        .filter(({ state, actor }) => state !== 'pending' || isSent(actor));
      const sending = messages.filter(
        ({ intent, state }) => intent === 'comment' && state === 'pending',
      );
      const position = positions.get(thread.id);
      return sending.length === 0 ? [] : [{ thread, position, messages, sending }];
    });
    const comments = batch.flatMap(({ sending }) => sending);
    if (comments.length > 0) {
      const message = `Also delivering ${counted(comments.length, 'queued comment')}.`;
      context.progress({ kind: 'notice', message });
    }
    const text = batch.map(describeThread).join('\n\n');
    return {
      section: comments.length === 0 ? null : fill(commentsSection, { threads: text }),
      onLaunch: (turn) => {
        for (const comment of comments) store.threads.markDelivered(comment, turn);
        for (const reviewer of reviewers) fileThreads(store, task, reviewer);
      },
    };
  };
}

/** Ends one reviewer's review. A thread with a comment or a question still to reach the agent stays open. */
export function fileThreads(store: Store, task: Pick<Task, 'id'>, reviewer: Actor): void {
  store.threads.fileSettled(task.id, reviewer);
}

/** Each member has a builder of their own, whereas an agent works for one member after another. */
function isSameModel(sender: Actor, author: Actor): boolean {
  return (
    sender.kind === author.kind && (sender.kind === 'agent' || sender.member === author.member)
  );
}
