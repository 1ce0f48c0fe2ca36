import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { Payer } from '../../shared/payer';
import type { Store } from '../store/store';

/** Who pays for what this person, or their builder or agent, asks for. */
export function payerOf({ kind, member }: Actor): Payer {
  // The project's credentials must never stand in for a member's.
  if (kind === 'member' && member === undefined) throw new Error('A member has no id.');
  return member ?? null;
}

/** Who pays for a turn on the task that `actor` causes. */
export function payerFor(store: Store, task: TaskId, actor: Actor): Payer {
  return isNobody(actor) ? payerOfTask(store, task) : payerOf(actor);
}

/** Who pays for the task's automatic turns: whoever last set it going, or else its author. */
export function payerOfTask(store: Store, task: TaskId): Payer {
  const stored = store.taskPayers.find(task);
  return stored === undefined ? payerOf(store.prompts.latest(task).actor) : stored;
}

/** Call it in the transaction in which `actor` sets the task going, now or for later. */
export function chargeTo(store: Store, task: TaskId, actor: Actor): void {
  if (!isNobody(actor)) store.taskPayers.put(task, payerOf(actor));
}

/** For views. Undefined outside a team, and null for the project. */
export function payerName(store: Store, payer: Payer): string | null | undefined {
  if (payer !== null) return store.members.get(payer)?.name ?? payer;
  return store.members.isTeam() ? null : undefined;
}

function isNobody({ kind }: Actor): boolean {
  return kind === 'system' || kind === 'forge';
}
