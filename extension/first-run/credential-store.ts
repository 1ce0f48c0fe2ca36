import type { Result } from '../../shared/protocol/methods';
import type { CredentialKind } from '../../shared/credential-variables';
import { CredentialFile } from '../../server/client/credentials';
import { lazyHome } from '../../server/client/home';
import type { Project } from '../connection/project';

export type ListedCredential = Result<'lazy/auth/list'>['credentials'][number];

export interface CredentialStore {
  list(): Promise<ListedCredential[]> | ListedCredential[];
  set(name: string, secret: string): Promise<CredentialKind> | CredentialKind;
  remove(name: string): Promise<boolean> | boolean;
}

/** Credentials belong to the user, so they can be managed where there is no daemon to ask. */
export function credentialStore(project: Project | undefined): CredentialStore {
  if (project === undefined) {
    const file = new CredentialFile(lazyHome(process.env));
    return {
      list: () => file.list().map((stored) => ({ ...stored, source: 'stored' })),
      set: (name, secret) => file.set(name, secret),
      remove: (name) => file.remove(name),
    };
  }
  return {
    list: async () => (await project.call('lazy/auth/list', {})).credentials,
    set: async (name, secret) => (await project.call('lazy/auth/set', { name, secret })).kind,
    remove: async (name) => (await project.call('lazy/auth/remove', { name })).removed,
  };
}
