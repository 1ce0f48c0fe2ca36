import type { Actor } from '../../shared/call';
import type { MemberId } from '../../shared/ids';
import { invitationLink } from '../../shared/invitation-link';
import type { Params, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { hashOf, newSecret } from '../home/random-secret';
import type { Member } from '../store/member-table';
import { addMember, changeRole, describeMember, requireTeam, type Roster } from './roster';
import type { Arrival } from './team';

export const INVITATION_DAYS = 7;

export function invite(
  roster: Roster,
  { email, role, name }: Params<'lazy/team/invite'>,
  actor: Actor,
  origin: string,
): Result<'lazy/team/invite'> {
  const { store, team } = roster;
  requireTeam(roster);
  const known = store.members.withEmail(email);
  const by = actor.member ?? null;
  // Whoever holds the link can sign in as them: spend their credential, and read their drafts.
  if (known !== null && known.joinedAt !== null && by !== null && by !== known.id) {
    throw new Refusal('already_joined', `${email} has already joined.`, {
      next: "If they have lost their sign-in, invite them again at the server's terminal.",
    });
  }
  return store.transaction(() => {
    const { id } = known ?? addMember(roster, { email, name, role: role ?? 'member' });
    if (known !== null && role !== undefined) changeRole(roster, { member: id, role });
    if (known !== null && name !== undefined) store.members.rename(id, name);
    const invitation = issueInvitation(roster, id, by, origin);
    return { member: describeMember(roster, team.current(id)), invitation };
  });
}

export function issueInvitation(
  { store, team }: Roster,
  member: MemberId,
  invitedBy: MemberId | null,
  origin: string,
): Result<'lazy/team/invite'>['invitation'] {
  const code = newSecret();
  const expiresAt = team.now() + INVITATION_DAYS * 24 * 60 * 60_000;
  store.invitations.replace({ member, expiresAt, invitedBy }, hashOf(code));
  return { url: invitationLink(origin, code), expiresAt: new Date(expiresAt).toISOString() };
}

/** Whom the code would sign in. Asking does not spend it. */
export function invitee({ store, team }: Roster, code: string): Member | null {
  const invitation = store.invitations.withCode(hashOf(code));
  if (invitation === null || invitation.expiresAt <= team.now()) return null;
  return store.members.active(invitation.member);
}

/** Spends the code. Null if it is not one that works. */
export function acceptInvitation(
  roster: Roster,
  code: string,
  arrival: Omit<Arrival, 'by'>,
): { member: Member; secret: string } | null {
  const { store, team } = roster;
  const invited = invitee(roster, code);
  if (invited === null) return null;
  return store.transaction(() => {
    store.invitations.remove(invited.id);
    const secret = team.admit(invited.id, { ...arrival, by: 'invitation' });
    return { member: team.current(invited.id), secret };
  });
}
