import type { pairingMethods } from '../../../../shared/protocol/pairing';
import { HostPairings } from '../../../hands-on/pairing/on-host';
import type { AreaHandlers } from '../dispatcher';

export const pairingHandlers: AreaHandlers<typeof pairingMethods> = (services) => {
  const pairings = new HostPairings(services);
  return {
    'lazy/pairing/begin': async (params, call, peer) => {
      const begun = await pairings.begin(params, call);
      peer.onClose(() => pairings.endUnasked(begun.conversation));
      return begun;
    },
    'lazy/pairing/stopped': ({ conversation }, call) => pairings.stopped(conversation, call),
    'lazy/pairing/end': ({ conversation }) => pairings.end(conversation),
  };
};
