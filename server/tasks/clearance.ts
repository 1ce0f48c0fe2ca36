import type { Actor } from '../../shared/call';
import { type Problem, Refusal } from '../../shared/refusal';
import { roleProblem, serverOnly } from '../../shared/role-refusal';
import type { Clearance } from '../../shared/team';
import type { Store } from '../store/store';

type Asker = Pick<Actor, 'kind' | 'member'>;

const NOT_A_MEMBER: Problem = {
  code: 'not_a_member',
  message: 'You are not a member of this team.',
  remedy: { next: 'Ask an admin for an invitation.' },
};

/** By the role that the actor's member has now. No role bounds whoever holds the daemon's socket. */
export function clearanceProblem(
  { members }: Pick<Store, 'members'>,
  { kind, member }: Asker,
  needed: Clearance,
  what: string,
): Problem | null {
  if (member === undefined) return kind === 'member' ? NOT_A_MEMBER : null;
  const role = members.active(member)?.role;
  return role === undefined ? NOT_A_MEMBER : roleProblem(role, needed, what);
}

export function requireClearance(
  store: Pick<Store, 'members'>,
  actor: Asker,
  needed: Clearance,
  what: string,
): void {
  const problem = clearanceProblem(store, actor, needed, what);
  if (problem !== null) throw Refusal.from(problem);
}

/** Refuses a member, and whatever works for one. `command` does the same thing on the server. */
export function requireServer(actor: Asker, what: string, command?: string): void {
  if (isForMember(actor)) throw Refusal.from(serverOnly(what, command));
}

export function isForMember({ kind, member }: Asker): boolean {
  return kind === 'member' || member !== undefined;
}
