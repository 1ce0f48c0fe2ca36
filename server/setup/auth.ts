import type { Params, Result } from '../../shared/protocol/methods';
import type { StoredCredentials } from '../home/stored-credentials';
import type { Store } from '../store/store';

interface Collaborators {
  store: Store;
  storedCredentials: StoredCredentials;
}

export async function storeCredential(
  { store, storedCredentials }: Collaborators,
  { name, secret, kind }: Params<'lazy/auth/set'>,
): Promise<Result<'lazy/auth/set'>> {
  const stored = await storedCredentials.set(name, secret, kind);
  store.announce({ area: 'auth', task: null });
  return stored;
}

export async function removeCredential(
  { store, storedCredentials }: Collaborators,
  { name }: Params<'lazy/auth/remove'>,
): Promise<Result<'lazy/auth/remove'>> {
  const removed = await storedCredentials.remove(name);
  if (removed) store.announce({ area: 'auth', task: null });
  return { removed };
}
