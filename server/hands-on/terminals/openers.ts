import type { Actor } from '../../../shared/call';
import type { MemberId } from '../../../shared/ids';
import type { Problem } from '../../../shared/refusal';
import { holderProblem } from '../../../shared/task-actions';
import { isCleared } from '../../../shared/team';
import type { Store } from '../../store/store';

export const ACCESS_ENDED: Problem = {
  code: 'access_ended',
  message: 'This terminal was closed, because you were removed from the team or made a viewer.',
  remedy: { next: 'Ask an admin.' },
};

/** Whoever opens the daemon's socket is the same one person. */
export function isSamePerson(a: Actor, b: Actor): boolean {
  return a.member === b.member;
}

export function mayUseTerminals(store: Store, id: MemberId): boolean {
  const member = store.members.active(id);
  return member !== null && isCleared(member.role, 'member');
}

/** For anyone else who wants a terminal on the task in which `opener` has one. */
export function occupiedProblem(code: string, { member, name }: Actor): Problem {
  if (member !== undefined) return holderProblem(code, { name: name ?? 'A member' });
  return {
    code: 'held_at_server',
    message: `${name ?? 'Someone'} has a terminal open on ${code} at the server, and one person at a time can work in a task.`,
    remedy: { next: 'Wait until they have closed it.' },
  };
}
