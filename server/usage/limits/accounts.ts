import type { Payer } from '../../../shared/payer';
import { Refusal } from '../../../shared/refusal';
import type { Profile } from '../../agents/profiles';
import type { Account } from '../../store/account-table';
import type { Payers } from '../payers/payers';

export type AccountName = Omit<Account, 'fingerprint'>;

export function accountNameOf(profile: Profile, payer: Payer): AccountName {
  // Two commands that reach their models by themselves may have nothing in common.
  const standIn = profile.credential === null ? `profile ${profile.name}` : profile.harnessName;
  return endpointAccountName(profile.endpoint ?? standIn, profile.credential, payer);
}

export function endpointAccountName(
  endpoint: string,
  credential: string | null,
  payer: Payer,
): AccountName {
  return { payer, place: endpoint.replace(/\/+$/, ''), credential: credential ?? '' };
}

export function isSameName(one: AccountName, other: AccountName): boolean {
  return (
    one.payer === other.payer && one.place === other.place && one.credential === other.credential
  );
}

/** Another secret under the same name is another account, with no pause and no windows. */
export function currentAccount(payers: Payers, name: AccountName): Account {
  const { payer, place, credential } = name;
  try {
    const revision = credential === '' ? null : payers.credentialsOf(payer).revisionOf(credential);
    return { payer, place, credential, fingerprint: revision ?? '' };
  } catch (error) {
    // A turn's launch says what is wrong with the stored credentials.
    if (!(error instanceof Refusal)) throw error;
    return { payer, place, credential, fingerprint: '' };
  }
}
