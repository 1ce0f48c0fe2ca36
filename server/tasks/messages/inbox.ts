import type { Actor } from '../../../shared/call';
import type { SystemMessage } from '../../../shared/protocol/messages';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Message } from '../../store/message-table';
import type { Reader } from '../../store/private-change';
import type { Store } from '../../store/store';
import { isoTime } from '../summary';

/** A builder answers to its member alone. An agent's words are read by the whole team. */
export function inboxReader(actor: Actor): Reader {
  return actor.kind === 'agent' ? {} : actor;
}

export function listMessages(
  store: Store,
  { filter, cursor, limit }: Params<'lazy/messages/list'>,
  reader: Reader,
): Result<'lazy/messages/list'> {
  const found = store.messages.list(
    filter,
    Number(cursor ?? Number.MAX_SAFE_INTEGER),
    limit + 1,
    reader,
  );
  const items = found.slice(0, limit).map((message) => describeMessage(store, message));
  const next = found.length > limit ? String(items.at(-1)?.id) : null;
  return { items, next, unread: store.messages.unreadCount(reader) };
}

export function getMessage(store: Store, id: number, reader: Reader): SystemMessage {
  return describeMessage(store, findMessage(store, id, reader));
}

export function markMessagesRead(
  store: Store,
  { ids }: Params<'lazy/messages/read'>,
  reader: Reader,
): Result<'lazy/messages/read'> {
  return store.transaction(() => {
    for (const id of ids ?? []) findMessage(store, id, reader);
    const marked = (ids ?? [null]).reduce<number>(
      (sum, id) => sum + store.messages.markRead(id, reader),
      0,
    );
    return { marked, unread: store.messages.unreadCount(reader) };
  });
}

function findMessage(store: Store, id: number, reader: Reader): Message {
  const message = store.messages.get(id, reader);
  if (message !== null) return message;
  throw new Refusal('message_not_found', `There is no message ${id}.`, {
    next: 'Look its number up.',
    command: 'lazy messages --all',
  });
}

function describeMessage(
  store: Store,
  { id, task, title, problem, state, at }: Message,
): SystemMessage {
  const code = task === null ? null : store.tasks.get(task).code;
  return { id, task: code, title, ...problem, state, at: isoTime(at) };
}
