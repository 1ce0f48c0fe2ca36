import { personName } from '../../../shared/protocol/team';
import type { Roster } from '../roster';
import { type Account, matchMember } from './match-member';

/** Signs in the browser of whoever has this account. Returns its cookie's value. */
export function signInAccount({ store, team }: Roster, account: Account, label: string): string {
  return store.transaction(() => {
    const { id, email, name, joinedAt } = matchMember(store, account, team.now());
    // A name that the member or their admin chose wins over the provider's.
    const isUnnamed = joinedAt === null && email.startsWith(`${name}@`);
    const given = isUnnamed ? personName.safeParse(account.name).data : undefined;
    return team.admit(id, { kind: 'browser', label, by: 'oidc', name: given });
  });
}
