import { randomBytes } from 'node:crypto';
import type { MemberId } from '../../shared/ids';
import type { Params, Result } from '../../shared/protocol/methods';
import type { TeamMember } from '../../shared/protocol/team';
import { Refusal } from '../../shared/refusal';
import type { Role } from '../../shared/team';
import type { Member } from '../store/member-table';
import type { Store } from '../store/store';
import type { Team } from './team';

export interface Roster {
  store: Store;
  team: Team;
}

export function requireTeam({ team }: Pick<Roster, 'team'>): void {
  if (team.isEnabled) return;
  throw new Refusal('not_a_team', 'This project has no team.', {
    next: "Make it a team's at the server's terminal.",
    command: 'lazy team enable',
  });
}

/** By email address or id. */
export function memberNamed(roster: Roster, name: string): Member {
  requireTeam(roster);
  const { members } = roster.store;
  const member = members.withEmail(name) ?? members.active(name as MemberId);
  if (member !== null) return member;
  throw new Refusal('member_not_found', `The team has no member "${name}".`, {
    next: 'Name a member by their email address.',
    command: 'lazy team list',
  });
}

export function earliestAdmin({ store }: Pick<Roster, 'store'>): Member {
  const admin = store.members.list().find(isActingAdmin);
  if (admin === undefined) throw new Error('A team always has an admin.');
  return admin;
}

export function describeMember({ store, team }: Roster, member: Member): TeamMember {
  const { id, email, name, role, joinedAt } = member;
  const expiresAt = store.invitations.of(id)?.expiresAt ?? 0;
  return {
    id,
    email,
    name,
    role,
    joinedAt: joinedAt === null ? null : new Date(joinedAt).toISOString(),
    invitedUntil: expiresAt > team.now() ? new Date(expiresAt).toISOString() : null,
  };
}

export function listMembers(roster: Roster): Result<'lazy/team/list'> {
  requireTeam(roster);
  return { members: roster.store.members.list().map((one) => describeMember(roster, one)) };
}

/** The id is new even for an address that was once removed, so nothing of that member's returns. */
export function addMember(
  { store, team }: Roster,
  { email, name, role }: { email: string; name?: string | undefined; role: Role },
): Member {
  const id = randomBytes(8).toString('hex') as MemberId;
  const shown = name ?? email.slice(0, email.indexOf('@'));
  store.members.insert({ id, email, name: shown, role, createdAt: team.now(), joinedAt: null });
  return team.current(id);
}

export function changeRole(
  roster: Roster,
  { member: name, role }: Params<'lazy/team/role'>,
): Result<'lazy/team/role'> {
  const { store, team } = roster;
  const member = memberNamed(roster, name);
  store.transaction(() => {
    if (role !== 'admin') stepDown(roster, member);
    store.members.setRole(member.id, role);
  });
  return { member: describeMember(roster, team.current(member.id)) };
}

export async function removeMember(
  roster: Roster,
  { member: name }: Params<'lazy/team/remove'>,
): Promise<Result<'lazy/team/remove'>> {
  const { store, team } = roster;
  const member = memberNamed(roster, name);
  store.transaction(() => {
    stepDown(roster, member);
    store.invitations.remove(member.id);
    store.browsers.removeOf(member.id);
    store.members.remove(member.id, team.now());
  });
  const answer = { member: describeMember(roster, member) };
  await team.announceRemoval(member.id);
  return answer;
}

/** Whoever stops being an admin may still hold the links that they made, so those end too. */
function stepDown({ store }: Roster, member: Member): void {
  const isLast = !store.members.list().some((one) => one.id !== member.id && isActingAdmin(one));
  if (isLast) {
    throw new Refusal('last_admin', `${member.email} is the team's only admin.`, {
      next: 'First make an admin of another member who has joined.',
      command: 'lazy team list',
    });
  }
  store.invitations.removeMadeBy(member.id);
}

/** One who is only invited may never come. */
function isActingAdmin({ role, joinedAt }: Member): boolean {
  return role === 'admin' && joinedAt !== null;
}
