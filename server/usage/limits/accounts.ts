import { Refusal } from '../../../shared/refusal';
import type { Profile } from '../../agents/profiles';
import type { Credentials } from '../../proxy/credentials';
import type { Account } from '../../store/account-table';

export type AccountName = Omit<Account, 'fingerprint'>;

export function accountNameOf(profile: Profile): AccountName {
  // Two commands that reach their models by themselves may have nothing in common.
  const standIn = profile.credential === null ? `profile ${profile.name}` : profile.harnessName;
  return endpointAccountName(profile.endpoint ?? standIn, profile.credential);
}

export function endpointAccountName(endpoint: string, credential: string | null): AccountName {
  return { place: endpoint.replace(/\/+$/, ''), credential: credential ?? '' };
}

export function isSameName(one: AccountName, other: AccountName): boolean {
  return one.place === other.place && one.credential === other.credential;
}

/** Another secret under the same name is another account, with no pause and no windows. */
export function currentAccount(credentials: Credentials, name: AccountName): Account {
  const { place, credential } = name;
  try {
    const revision = credential === '' ? null : credentials.revisionOf(credential);
    return { place, credential, fingerprint: revision ?? '' };
  } catch (error) {
    // A turn's launch says what is wrong with the stored credentials.
    if (!(error instanceof Refusal)) throw error;
    return { place, credential, fingerprint: '' };
  }
}
