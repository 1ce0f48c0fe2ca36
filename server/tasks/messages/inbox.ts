import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import { isoTime } from '../summary';

export function listMessages(
  store: Store,
  { filter, cursor, limit }: Params<'lazy/messages/list'>,
): Result<'lazy/messages/list'> {
  const found = store.messages.list(filter, Number(cursor ?? Number.MAX_SAFE_INTEGER), limit + 1);
  const items = found.slice(0, limit).map(({ id, task, title, problem, state, at }) => ({
    id,
    task: task === null ? null : store.tasks.get(task).code,
    title,
    ...problem,
    state,
    at: isoTime(at),
  }));
  const next = found.length > limit ? String(items.at(-1)?.id) : null;
  return { items, next, unread: store.messages.unreadCount() };
}

export function markMessagesRead(
  store: Store,
  { ids }: Params<'lazy/messages/read'>,
): Result<'lazy/messages/read'> {
  return store.transaction(() => {
    const unknown = ids?.find((id) => store.messages.get(id) === null);
    if (unknown !== undefined) {
      throw new Refusal('message_not_found', `There is no message ${unknown}.`, {
        next: 'Look its number up.',
        command: 'lazy messages --all',
      });
    }
    const marked = (ids ?? [null]).reduce<number>(
      (sum, id) => sum + store.messages.markRead(id),
      0,
    );
    return { marked, unread: store.messages.unreadCount() };
  });
}
