import { type Actor, reviewerOf } from '../../shared/call';
import type { Member } from '../store/member-table';

export type Founder = Pick<Member, 'id' | 'createdAt'> | null;

interface Deed {
  actor: Actor;
  at: number;
}

export function isOwn(founder: Founder, reader: Actor, deed: Deed): boolean {
  return reviewerOf(deed.actor) === reviewerOf(reader) || isInherited(founder, reader, deed);
}

/** Whether `reader` took this over from the single user. The record itself is never rewritten. */
export function isInherited(founder: Founder, reader: Actor, { actor, at }: Deed): boolean {
  const isHeir = founder !== null && reader.kind === 'member' && reader.member === founder.id;
  return isHeir && actor.kind === 'human' && at <= founder.createdAt;
}
