import { SYSTEM } from '../../../shared/call';
import type { JobQueue } from '../../jobs/queue';
import type { NewMessage } from '../../store/message-table';
import type { Store } from '../../store/store';

/**
 * Puts something that needs a person in the inbox, unless its subject is there already.
 * `store.messages.resolve(subject)` takes it out again. Gives its number, if it was put there.
 */
export function postMessage(
  { store, queue }: { store: Store; queue: JobQueue },
  message: NewMessage,
): number | null {
  return store.transaction(() => {
    const id = store.messages.insert(message);
    if (id === null) return null;
    const lane = 'project:notify';
    queue.enqueue({ kind: 'notify', task: null, lane, payload: { message: id }, actor: SYSTEM });
    return id;
  });
}
