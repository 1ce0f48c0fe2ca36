import { type Actor, reviewerOf } from '../../shared/call';
import type { Change } from '../../shared/wire';
import type { Database } from './database';

/** Whose inbox and filed threads these are. With no member, they are those of the daemon's socket. */
export type Reader = Pick<Actor, 'member'>;

/** In a team, even the news that someone is typing is theirs alone. */
export function changedFor(database: Database, reviewer: string, change: Change): void {
  const isTeam = database.get('SELECT 1 FROM members LIMIT 1') !== undefined;
  database.changed(isTeam ? { ...change, reviewer } : change);
}

export function reviewerBehind({ member }: Reader): string {
  return reviewerOf(member === undefined ? { kind: 'human' } : { kind: 'member', member });
}
