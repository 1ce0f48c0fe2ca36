import { Refusal } from '../../../shared/refusal';
import type { NewRaised, Raised } from '../../store/raised-table';
import type { Store } from '../../store/store';
import type { LiveTurn } from '../../turns/live-turns';
import { agentActor } from '../agent-actor';
import { findRaised } from './describe';

/** An item is sent whole, with its comments, so they cannot be without end. */
const COMMENTS_PER_ITEM = 50;

/**
 * Raising an open item again adds nothing, so a turn that is retried does not double its questions.
 * It can make that item blocking, unless a person has set the flag, and never the reverse.
 */
export function raise(
  store: Store,
  turn: LiveTurn,
  item: Omit<NewRaised, 'task' | 'turn'>,
): Raised {
  return store.transaction(() => {
    const actor = agentActor(store, turn);
    const same = store.raised.openWithContent(turn.task, item.content);
    if (same?.flaggedBy === null && item.blocking && !same.blocking) {
      store.raised.flag(same, item, actor);
    }
    const id = same?.id ?? store.raised.add({ ...item, task: turn.task, turn: turn.number }, actor);
    return findRaised(store, id);
  });
}

export function commentOnRaised(store: Store, turn: LiveTurn, id: string, content: string): void {
  const item = findRaised(store, id);
  const isOwn = item.task === turn.task;
  if (!isOwn && store.tasks.get(item.task).parent !== store.tasks.get(turn.task).code) {
    throw new Refusal('not_allowed', `Item ${item.id} belongs to the task ${item.taskCode}.`, {
      next: 'Comment only on the items of this task and its subtasks, or raise one of your own.',
    });
  }
  if (store.raised.comments(item.id).length >= COMMENTS_PER_ITEM) {
    throw new Refusal('too_many_comments', `An item takes at most ${COMMENTS_PER_ITEM} comments.`, {
      next: 'Say it in your reply instead.',
    });
  }
  store.raised.addComment(item, content, agentActor(store, turn));
}
