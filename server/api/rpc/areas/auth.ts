import type { Call } from '../../../../shared/call';
import { Refusal } from '../../../../shared/refusal';
import { listCredentials, removeCredential, storeCredential } from '../../../setup/auth';
import { payerOf } from '../../../tasks/payer';
import { usualCredentials } from '../../../turns/turn-plan';
import type { MemberCredentials } from '../../../usage/payers/member-credentials';
import type { Services } from '../../services';
import type { Handlers } from '../dispatcher';

/** A member reaches only their own credentials, and the server's terminal only the project's. */
export function authHandlers(
  services: Services,
): Pick<Handlers, 'lazy/auth/list' | 'lazy/auth/set' | 'lazy/auth/remove'> {
  function own({ actor }: Call): MemberCredentials | null {
    const payer = payerOf(actor);
    return payer === null ? null : services.payers.ofMember(payer);
  }
  function needed(): string[] {
    try {
      return usualCredentials(services.configFile.require());
    } catch (error) {
      // A start says what is wrong with lazy.toml, and credentials can be managed meanwhile.
      if (error instanceof Refusal) return [];
      throw error;
    }
  }
  return {
    'lazy/auth/list': (_, call) => own(call)?.list(needed()) ?? listCredentials(services),
    'lazy/auth/set': (params, call) =>
      own(call)?.connect(params.name, params.secret, params.kind) ??
      storeCredential(services, params),
    'lazy/auth/remove': (params, call) =>
      own(call)?.disconnect(params.name) ?? removeCredential(services, params),
  };
}
