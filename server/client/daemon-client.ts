import type { Socket } from 'node:net';
import { ProtocolClient } from '../../shared/protocol-client';
import type { Problem } from '../../shared/refusal';
import { type OpenChannel, plainChannel, type Transports, transportsOver } from './channel';

/** What carries a connection: the daemon's socket, or a WebSocket to a team's daemon. */
export interface Carrier {
  transports: Transports;
  closed: Promise<void>;
  isClosed: () => boolean;
  close: () => void;
  whyLost?: () => Problem;
}

/** A connection to a daemon. */
export class DaemonClient extends ProtocolClient<Buffer> {
  /** Resolves when the connection has ended, for whatever reason. */
  readonly closed: Promise<void>;
  readonly isClosed: () => boolean;
  readonly close: () => void;

  constructor(over: Socket | Carrier, openChannel: OpenChannel = plainChannel) {
    const { transports, closed, isClosed, close, whyLost } =
      'transports' in over ? over : carrierOver(over);
    super({
      channel: openChannel(transports),
      isClosed,
      onClose: (listener) => transports.reader.onClose(listener),
      fromBase64: (data) => Buffer.from(data, 'base64'),
      whyLost,
    });
    this.closed = closed;
    this.isClosed = isClosed;
    this.close = close;
  }

  closeOnAbort(signal: AbortSignal | undefined): void {
    signal?.addEventListener('abort', this.close);
    void this.closed.then(() => signal?.removeEventListener('abort', this.close));
  }
}

function carrierOver(socket: Socket): Carrier {
  let isLeaving = false;
  return {
    transports: transportsOver(socket, () => isLeaving),
    closed: new Promise((resolve) => socket.once('close', () => resolve())),
    isClosed: () => socket.destroyed,
    close: () => {
      isLeaving = true;
      socket.destroy();
    },
  };
}
