import type { TeamMember } from '../../shared/protocol/team';
import { useRead } from './use-read';

/** The member who is signed in. Null outside a team, at the server, and until it is known. */
export function useMe(): TeamMember | null {
  return useRead('lazy/team/me', {}).value?.member ?? null;
}

export function useIsTeam(): boolean {
  return useRead('lazy/team/me', {}).value?.isTeam ?? false;
}
