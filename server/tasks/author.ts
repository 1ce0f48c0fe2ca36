import type { Actor } from '../../shared/call';
import type { Store } from '../store/store';

/** Names an agent or the builder in a sentence, so that its words are not taken for a person's. */
export function authorOf(store: Store, { kind, task }: Actor): string {
  return task === undefined ? `the ${kind}` : `the agent of ${store.tasks.get(task).code}`;
}
