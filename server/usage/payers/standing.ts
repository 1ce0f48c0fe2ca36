import type { Payer } from '../../../shared/payer';
import { type Problem, Refusal } from '../../../shared/refusal';
import { isCleared } from '../../../shared/team';
import type { Store } from '../../store/store';

/** Why no agent may run in this payer's name, whether or not it needs a credential. */
export function standingProblem(store: Store, payer: Payer, task?: string): Problem | null {
  if (payer === null) return null;
  const member = store.members.get(payer);
  const isIn = member !== null && member.removedAt === null;
  if (isIn && isCleared(member.role, 'member')) return null;
  const fate = isIn ? 'is now a viewer' : 'has been removed from the team';
  return {
    code: 'payer_gone',
    message: `${member?.name ?? 'The member who asked'} ${fate}, so no agent runs in their name.`,
    remedy: {
      next: 'Another member can set it going, with their own credential.',
      ...(task === undefined ? {} : { command: `lazy show ${task}` }),
    },
  };
}

export function requireStanding(store: Store, payer: Payer, task?: string): void {
  const problem = standingProblem(store, payer, task);
  if (problem !== null) throw Refusal.from(problem);
}

/** Whether a turn could not run for want of someone to pay for it. */
export function isUnpaid({ code }: Problem): boolean {
  return ['missing_credential', 'payer_gone', 'sealing_key_unavailable'].includes(code);
}
