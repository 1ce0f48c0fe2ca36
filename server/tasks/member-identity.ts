import type { Actor } from '../../shared/call';
import { oneLine } from '../../shared/plain-text';
import type { Identity } from '../git/identity';
import type { Store } from '../store/store';

/** The author of a commit that a member, or their builder, asks for. Null for anyone else. */
export function memberIdentity(store: Store, { kind, member }: Actor): Identity | null {
  const found = member === undefined || kind === 'agent' ? null : store.members.get(member);
  if (found === null) return null;
  // With angle brackets, a name could bring along another's address.
  const inert = (text: string): string => oneLine(text.replace(/[<>]/g, ''));
  const [name, email] = [inert(found.name), inert(found.email)];
  // Git refuses a name that is all punctuation.
  return { name: /[\p{L}\p{N}]/u.test(name) ? name : email, email };
}
