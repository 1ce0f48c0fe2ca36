import type { Params, Result } from '../../shared/protocol/methods';
import type { Store } from '../store/store';
import { findTask } from '../tasks/find-task';
import { payerName } from '../tasks/payer';
import { actorFields, isoTime } from '../tasks/summary';

export function listTurns(
  store: Store,
  params: Params<'lazy/turns/list'>,
): Result<'lazy/turns/list'> {
  const task = findTask(store, params.task);
  const { items, more } = store.turns.page(task.id, Number(params.cursor ?? 0));
  return {
    items: items.map((entry) => ({
      number: entry.number,
      kind: entry.kind,
      role: entry.role,
      ...actorFields(entry.actor),
      content: entry.content,
      // On the reply alone, so that adding up the entries counts each turn once.
      usage: entry.role === 'agent' ? entry.usage : null,
      payer: entry.kind === 'manual' ? undefined : payerName(store, entry.payer),
      model: entry.model,
      effort: entry.effort,
      commitBefore: entry.commitBefore,
      commitAfter: entry.commitAfter,
      outcome: entry.outcome,
      cause: entry.cause,
      at: isoTime(entry.at),
    })),
    next: more ? String(items.at(-1)?.id) : null,
  };
}
