import type { Call } from '../../../../shared/call';
import { listCredentials, removeCredential, storeCredential } from '../../../setup/auth';
import { payerOf } from '../../../tasks/payer';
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
  return {
    'lazy/auth/list': (_, call) => own(call)?.list() ?? listCredentials(services),
    'lazy/auth/set': (params, call) =>
      own(call)?.connect(params.name, params.secret, params.kind) ??
      storeCredential(services, params),
    'lazy/auth/remove': (params, call) =>
      own(call)?.disconnect(params.name) ?? removeCredential(services, params),
  };
}
