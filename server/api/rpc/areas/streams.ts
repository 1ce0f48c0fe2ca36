import type { streamMethods } from '../../../../shared/protocol/streams';
import type { AreaHandlers } from '../dispatcher';

export const streamHandlers: AreaHandlers<typeof streamMethods> = (_services, streams) => ({
  'lazy/stream/attach': ({ stream, offset }, { actor }, peer) => {
    streams.attach(stream, peer, offset, actor.member);
    return {};
  },
  'lazy/stream/ack': ({ stream, offset }, { actor }) => {
    if (streams.isOf(stream, actor.member)) streams.acknowledge(stream, offset);
    return {};
  },
  'lazy/stream/close': ({ stream }, { actor }) => {
    if (streams.isOf(stream, actor.member)) streams.close(stream);
    return {};
  },
});
