import type { Call } from '../../shared/call';
import { oneLine } from '../../shared/plain-text';
import type { CleanUpOutcome, Leftover } from '../../shared/protocol/setup';
import { messageOf } from '../../shared/refusal';

/** Finds and removes one kind of leftover. */
export interface Sweeper {
  /** In the order in which they are best removed. */
  list(): Promise<Leftover[]>;
  /** Gives the ref under which it kept something, if it did. */
  remove(id: string): Promise<string | null>;
}

const NOT_A_LEFTOVER = 'It is gone, in use, or not for lazy to remove.';

/** One that cannot be removed does not hold up the others. */
export async function removeLeftovers(
  sweeper: Sweeper,
  ids: readonly string[],
  { progress, signal }: Pick<Call, 'progress' | 'signal'>,
): Promise<CleanUpOutcome> {
  const named = (await sweeper.list()).filter(({ id }) => ids.includes(id));
  const unknown = [...new Set(ids)].filter((id) => !named.some((each) => each.id === id));
  const outcome: CleanUpOutcome = {
    removed: [],
    left: unknown.map((id) => ({ id, name: id, reason: NOT_A_LEFTOVER })),
  };
  for (const { id, name } of named) {
    signal.throwIfAborted();
    try {
      // Listed anew, because the removals before this one took time.
      const now = (await sweeper.list()).find((each) => each.id === id);
      const reason = now === undefined ? NOT_A_LEFTOVER : now.staysBecause;
      if (reason === null) {
        progress({ kind: 'step', step: `remove:${id}`, message: `Removing ${oneLine(name)}` });
        outcome.removed.push({ id, name, keptAt: await sweeper.remove(id) });
      } else {
        outcome.left.push({ id, name, reason });
      }
    } catch (error) {
      outcome.left.push({ id, name, reason: messageOf(error) });
    }
  }
  return outcome;
}
