import { useIsTeam, useMe } from '../data/use-me';

export const MEMBERS = '/members';
export const AUDIT_LOG = '/members/audit';

/** An editor at the server is no member, and may do all that an admin may. */
export function useManagesTeam(): boolean {
  const [isTeam, me] = [useIsTeam(), useMe()];
  return isTeam && (me === null || me.role === 'admin');
}

/** The pages of a team that this person can open. */
export function useTeamPages(): (readonly [title: string, href: string])[] {
  const [isTeam, manages] = [useIsTeam(), useManagesTeam()];
  const members = ['Members', MEMBERS] as const;
  if (manages) return [members, ['Audit log', AUDIT_LOG]];
  return isTeam ? [members] : [];
}
