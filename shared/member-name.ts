import type { Actor } from './call';
import { oneLine } from './plain-text';

/** Null for anyone but a member, so that a single user is never named where they were not. */
export function memberName(actor: Pick<Actor, 'kind' | 'name'> | null | undefined): string | null {
  return actor?.kind === 'member' ? oneLine(actor.name ?? '') || 'a member' : null;
}

/** " by NAME" for a member, to follow a verb. */
export function byMember(name: string | null | undefined): string {
  return name == null ? '' : ` by ${oneLine(name)}`;
}
