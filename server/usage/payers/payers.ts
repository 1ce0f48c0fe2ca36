import type { MemberId } from '../../../shared/ids';
import type { Payer } from '../../../shared/payer';
import type { SealingKey } from '../../home/sealing-key';
import type { JobQueue } from '../../jobs/queue';
import type { CredentialSource } from '../../proxy/credentials';
import type { TurnGrants } from '../../proxy/grants';
import type { Store } from '../../store/store';
import { endUnpaidWaits } from './end-waits';
import { MemberCredentials } from './member-credentials';
import { requireStanding, standingProblem } from './standing';

/** The only way from a payer to the credentials that a model request may spend. */
export class Payers {
  constructor(
    private readonly store: Store,
    private readonly project: CredentialSource,
    private readonly key: SealingKey,
  ) {}

  credentialsOf(payer: Payer): CredentialSource {
    return payer === null ? this.project : this.ofMember(payer);
  }

  ofMember(member: MemberId): MemberCredentials {
    return new MemberCredentials(this.store, this.key, member);
  }

  /** Refuses a member who has been removed or made a viewer. */
  requireStanding(payer: Payer, task?: string): void {
    requireStanding(this.store, payer, task);
  }

  /** From now on, what runs or waits in the name of a member ends with their right to run it. */
  guard(grants: TurnGrants, queue: JobQueue): void {
    this.store.onChange((changes) => {
      if (!changes.some(({ area }) => area === 'team')) return;
      grants.withdraw((payer) => standingProblem(this.store, payer));
      endUnpaidWaits({ store: this.store, queue });
    });
  }
}
