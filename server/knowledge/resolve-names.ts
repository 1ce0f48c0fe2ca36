import type { Params, Result } from '../../shared/protocol/methods';
import type { Named } from '../../shared/protocol/names';
import type { Store } from '../store/store';

/** Fewer characters would begin some task's id by chance. */
const SHORTEST_ID = 8;

/** The records that words from prose stand for. */
export function resolveNames(
  store: Store,
  { names }: Params<'lazy/names/resolve'>,
): Result<'lazy/names/resolve'> {
  return { found: names.flatMap((name) => recordNamed(store, name) ?? []) };
}

function recordNamed(store: Store, name: string): Named | null {
  if (store.tasks.withCode(name) !== null) return { name, kind: 'task', code: name };
  if (name.length < SHORTEST_ID) return null;
  const [task, another] = store.tasks.withIdPrefix(name, 2);
  if (another !== undefined) return null;
  if (task !== undefined) return { name, kind: 'task', code: task.code };
  return store.raised.find(name) === null ? null : { name, kind: 'raised' };
}
