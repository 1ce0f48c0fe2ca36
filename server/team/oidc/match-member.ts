import { Refusal } from '../../../shared/refusal';
import type { Identity } from '../../store/identity-table';
import type { Member } from '../../store/member-table';
import type { Store } from '../../store/store';

/** What a provider says of someone who signed in there. */
export interface Account extends Identity {
  email: string | null;
  isVerified: boolean;
  name: string | null;
}

/** The member whose account this is. The first time, their verified email ties the two together. */
export function matchMember(store: Store, account: Account, now: number): Member {
  const { members, identities, invitations } = store;
  const known = identities.memberOf(account);
  const returning = known === null ? null : members.active(known);
  if (returning !== null) return returning;

  const { email, isVerified, issuer } = account;
  if (email === null || !isVerified) {
    const message =
      email === null
        ? 'The provider did not tell lazy your email address.'
        : `The provider has not verified that ${email} is yours.`;
    throw new Refusal('email_not_verified', message, {
      next: 'Verify your address at the provider and try again, or ask an admin for an invitation link.',
    });
  }
  const member = members.withEmail(email);
  // The Kelvin sign becomes a plain k in lower case, and so would pass for another's address.
  if (member === null || email.includes('\u212a')) {
    throw new Refusal('not_invited', `${email} is not a member of this team.`, {
      next: 'Ask an admin to invite that address, or sign in at the provider with the one that was invited.',
    });
  }
  // Or an invitation that has lapsed, or went with the admin who made it, would still let them in.
  if (member.joinedAt === null && (invitations.of(member.id)?.expiresAt ?? 0) <= now) {
    throw new Refusal('invitation_invalid', `The invitation for ${email} no longer works.`, {
      next: 'Ask an admin of the team for a new one.',
    });
  }
  if (identities.hasOneAt(issuer, member.id)) {
    throw new Refusal(
      'other_account',
      `The member ${email} signs in with another account at this provider.`,
      { next: 'Use that account, or ask an admin to remove the member and invite you again.' },
    );
  }
  identities.insert(account, member.id);
  return member;
}
