import type { ConversationView } from '../../../shared/protocol/conversations';
import type { Params, Result } from '../../../shared/protocol/methods';
import { type Conversation, conversationNotFound } from '../../store/conversation-table';
import { PAGE_CHARACTERS } from '../../store/database';
import type { Store } from '../../store/store';
import { actorFields, isoTime } from '../../tasks/summary';

/** All that one sitting can leave fits, so only a conversation that was resumed has more pages. */
const MOST_CHARACTERS = 5 * PAGE_CHARACTERS;

export function listConversations(
  store: Store,
  { cursor, limit }: Params<'lazy/conversations/list'>,
): Result<'lazy/conversations/list'> {
  const found = store.conversations.kept(cursor === undefined ? null : Number(cursor), limit + 1);
  const items = found.slice(0, limit).map(viewOf);
  return { items, next: found.length > limit ? String(items.at(-1)?.id) : null };
}

export function showConversation(
  store: Store,
  { id, cursor, limit }: Params<'lazy/conversations/get'>,
): Result<'lazy/conversations/get'> {
  const view = viewOf(findKept(store, id));
  const from = Number(cursor ?? 0);
  const { rows } = store.conversations.messagesFrom(id, from, MOST_CHARACTERS);
  const messages = rows.slice(0, limit).map(({ role, text }) => ({ role, text }));
  const end = from + messages.length;
  return { ...view, messages, next: end < view.messageCount ? String(end) : null };
}

export function countGrown(
  { conversations }: Store,
  { after }: Params<'lazy/conversations/grown'>,
): Result<'lazy/conversations/grown'> {
  const newest = conversations.lastGrowth();
  return {
    count: conversations.countGrownAfter(after === undefined ? 0 : Date.parse(after)),
    newest: newest === null ? null : isoTime(newest),
  };
}

/** One without a task, in which something was said. */
export function findKept(store: Store, id: number): Conversation {
  const conversation = store.conversations.find(id);
  if (conversation === null || conversation.title === null) throw conversationNotFound(id);
  return conversation;
}

export function viewOf(conversation: Conversation): ConversationView {
  const { id, kind, title, actor, setting, usage, messageCount, isCut, startedAt } = conversation;
  const isOpen = conversation.endedAt === null;
  return {
    id,
    kind: kind === 'chat' ? 'pair' : kind,
    title: title ?? '',
    folder: setting.host?.folder ?? '',
    ...actorFields(actor),
    ...{ usage, messageCount, isCut, isOpen },
    at: isoTime(startedAt),
    saidAt: isoTime(conversation.saidAt ?? startedAt),
    grewAt: isoTime(conversation.grewAt ?? startedAt),
    resume: isOpen ? null : `lazy builder --resume ${id}`,
  };
}
