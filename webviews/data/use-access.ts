import type { MethodName, Result } from '../../shared/protocol/methods';
import type { Clearance } from '../../shared/team';
import type { Reading } from './reads';
import { useRead } from './use-read';

/** A method, or a role where the method's params decide. */
export type Need = MethodName | Clearance;

type Refusals = Result<'lazy/access/refusals'>;

export function useAccess(): Reading<Refusals> {
  return useRead('lazy/access/refusals', {});
}

/** Gives a test of whether the reader's role is enough. Outside a team it always is. */
export function useIsCleared(): (need: string) => boolean {
  const refusals = useAccess().value;
  return (need) => (refusals?.methods[need] ?? refusals?.roles[need]) === undefined;
}

/** Why the reader's role is not enough, as the daemon says. Null outside a team. */
export function useRoleRefusal(need: Need): string | null {
  const refusals = useAccess().value;
  return refusals?.methods[need] ?? refusals?.roles[need] ?? null;
}
