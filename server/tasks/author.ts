import type { Actor } from '../../shared/call';
import { memberOrBuilder } from '../../shared/member-name';
import type { Store } from '../store/store';

/** Names an agent or the builder in a sentence, so that its words are not taken for a person's. */
export function authorOf(store: Store, actor: Actor): string {
  if (actor.task !== undefined) return `the agent of ${store.tasks.get(actor.task).code}`;
  return memberOrBuilder(actor) ?? `the ${actor.kind}`;
}
