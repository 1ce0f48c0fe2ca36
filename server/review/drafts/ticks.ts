import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';

export function listTicks(
  store: Store,
  params: Params<'lazy/drafts/ticks'>,
  { actor }: Call,
): Result<'lazy/drafts/ticks'> {
  const task = findTask(store, params.task);
  const { items, more } = store.drafts.ticks(task.id, actor, Number(params.cursor ?? 0));
  return { items: items.map(({ tick }) => tick), next: more ? String(items.at(-1)?.id) : null };
}

export function setTicks(store: Store, params: Params<'lazy/drafts/batch'>, call: Call): object {
  const task = findTask(store, params.task);
  store.transaction(() => {
    store.requests.claim(call);
    // The reviewer may still be reading the file as it was before a sync.
    for (const tick of params.ticks.flatMap((each) => store.drafts.withSuccessors(task.id, each))) {
      if (params.ticked) store.drafts.tick(task.id, call.actor, tick);
      else store.drafts.untick(task.id, call.actor, tick);
    }
  });
  return {};
}
