import type { Result } from '../../shared/protocol/methods';
import { StoredCredentials } from '../../server/client/credentials';
import { lazyHome } from '../../server/client/home';
import type { Project } from '../connection/project';

export type ListedCredential = Result<'lazy/auth/list'>['credentials'][number];

export type StoringOutcome = Result<'lazy/auth/set'>;

export interface CredentialStore {
  /** The address of the team whose server keeps these. Otherwise they stay on this machine. */
  team?: string;
  list(): Promise<ListedCredential[]> | ListedCredential[];
  set(name: string, secret: string): Promise<StoringOutcome>;
  remove(name: string): Promise<boolean>;
}

/** Credentials belong to the user, so they can be managed where there is no daemon to ask. */
export function credentialStore(project: Project | undefined): CredentialStore {
  if (project === undefined)
    return new StoredCredentials(lazyHome(process.env), { env: process.env });
  return {
    team: project.origin ?? undefined,
    list: async () => (await project.call('lazy/auth/list', {})).credentials,
    set: (name, secret) => project.call('lazy/auth/set', { name, secret }),
    remove: async (name) => (await project.call('lazy/auth/remove', { name })).removed,
  };
}
