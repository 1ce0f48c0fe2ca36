import { FORGE_KINDS } from '../../shared/forge';
import { ENTERPRISE_TOKEN_VARIABLES, FORGE_TOKEN_VARIABLES } from '../../shared/forge-tokens';
import type { Params, Result } from '../../shared/protocol/methods';
import type { StoredCredentials } from '../home/stored-credentials';
import type { Credentials } from '../proxy/credentials';
import type { RunnerSite } from '../runner/select-runner';
import type { Store } from '../store/store';

interface Collaborators {
  store: Store;
  storedCredentials: StoredCredentials;
}

export function listCredentials({
  credentials,
  site,
}: {
  credentials: Credentials;
  site: RunnerSite;
}): Result<'lazy/auth/list'> {
  const described = credentials.describe();
  const unstored = FORGE_KINDS.filter((kind) => !described.some(({ name }) => name === kind));
  const tokens = [
    ...unstored.map((name) => ({ name, variables: FORGE_TOKEN_VARIABLES[name] })),
    { name: 'github', variables: ENTERPRISE_TOKEN_VARIABLES },
  ].flatMap(({ name, variables }) => {
    const source = variables.find((variable) => site.env[variable]?.trim());
    return source === undefined ? [] : { name, kind: 'api_key' as const, source };
  });
  return { credentials: [...described, ...tokens].sort((a, b) => a.name.localeCompare(b.name)) };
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
