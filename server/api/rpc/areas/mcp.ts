import { randomUUID } from 'node:crypto';
import type { Actor } from '../../../../shared/call';
import type { mcpMethods } from '../../../../shared/protocol/mcp';
import { payerOf } from '../../../tasks/payer';
import type { ToolCaller } from '../../mcp/tool-kit';
import type { AreaHandlers } from '../dispatcher';
import type { Peer } from '../streams';

export const mcpHandlers: AreaHandlers<typeof mcpMethods> = (services) => {
  const builders = new WeakMap<Peer, ToolCaller>();
  function builderOf(peer: Peer, actor: Actor): ToolCaller {
    let builder = builders.get(peer);
    if (builder === undefined) {
      const gone = new AbortController();
      peer.onClose(() => gone.abort());
      builder = {
        kind: 'builder',
        session: randomUUID(),
        signal: gone.signal,
        payer: payerOf(actor),
      };
      builders.set(peer, builder);
    }
    return builder;
  }

  return {
    'lazy/mcp/request': async (request, call, peer) => {
      // The SDK is large, and a daemon that only answers reads never needs it.
      const { answerRelayed } = await import('../../mcp/relayed');
      return answerRelayed(services, builderOf(peer, call.actor), request, call.signal);
    },
  };
};
