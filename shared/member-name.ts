import type { Actor } from './call';
import { oneLine } from './plain-text';

type Named = Pick<Actor, 'kind' | 'name'>;

/** What a member's builder is recorded as, so that its deeds name that member too. */
export function builderName(member: string): string {
  return `builder of ${member}`;
}

/** Null for anyone but a member, so that a single user is never named where they were not. */
export function memberName(actor: Named | null | undefined): string | null {
  return actor?.kind === 'member' ? oneLine(actor.name ?? '') || 'a member' : null;
}

/** The same, and "the builder of NAME" for a member's builder. */
export function memberOrBuilder(actor: Named | null | undefined): string | null {
  const isBuilder = actor?.kind === 'builder' && actor.name !== null;
  return isBuilder ? `the ${oneLine(actor.name ?? '')}` : memberName(actor);
}

/** The same for a view's fields. */
export function memberBehind(view: {
  actor: Actor['kind'];
  actorName: string | null;
}): string | null {
  return memberOrBuilder({ kind: view.actor, name: view.actorName });
}

/** " by NAME" for a member, to follow a verb. */
export function byMember(name: string | null | undefined): string {
  return name == null ? '' : ` by ${oneLine(name)}`;
}
