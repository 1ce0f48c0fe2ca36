import type { Params, Result } from '../../shared/protocol/methods';
import type { CredentialFile } from '../home/credential-file';
import type { Store } from '../store/store';

interface Collaborators {
  store: Store;
  credentialFile: CredentialFile;
}

export function storeCredential(
  { store, credentialFile }: Collaborators,
  { name, secret, kind }: Params<'lazy/auth/set'>,
): Result<'lazy/auth/set'> {
  const stored = credentialFile.set(name, secret, kind);
  store.announce({ area: 'auth', task: null });
  return { name, kind: stored };
}

export function removeCredential(
  { store, credentialFile }: Collaborators,
  { name }: Params<'lazy/auth/remove'>,
): Result<'lazy/auth/remove'> {
  const removed = credentialFile.remove(name);
  if (removed) store.announce({ area: 'auth', task: null });
  return { removed };
}
