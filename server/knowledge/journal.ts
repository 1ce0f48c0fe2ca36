import type { Call } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { JournalEntryView } from '../../shared/protocol/journal';
import type { Params, Result } from '../../shared/protocol/methods';
import type { JournalEntry } from '../store/journal-table';
import type { Store } from '../store/store';
import { findTask } from '../tasks/find-task';
import { actorFields, isoTime } from '../tasks/summary';
import notice from './prompts/journal.md?raw';

export function addJournalEntry(
  store: Store,
  params: Params<'lazy/journal/add'>,
  call: Call,
): JournalEntryView {
  const task = findTask(store, params.task);
  return store.transaction(() => {
    store.requests.claim(call);
    return viewEntry(store.journal.add(task.id, params.body, call.actor));
  });
}

export function listJournal(
  store: Store,
  params: Params<'lazy/journal/list'>,
): Result<'lazy/journal/list'> {
  const task = findTask(store, params.task);
  const { items, more } = store.journal.page(task.id, Number(params.cursor ?? 0));
  return { items: items.map(viewEntry), next: more ? String(items.at(-1)?.id) : null };
}

function viewEntry({ id, body, actor, at }: JournalEntry): JournalEntryView {
  return { id, body, ...actorFields(actor), at: isoTime(at) };
}

/** Tells an agent that there are entries, and nothing of what they say. */
export function journalNotice(store: Store, task: TaskId): string | null {
  const count = store.journal.count(task);
  return count === 0
    ? null
    : notice.replace('{{entries}}', count === 1 ? '1 entry' : `${count} entries`);
}
