import type { Socket } from 'node:net';
import { ProtocolClient } from '../../shared/protocol-client';
import { type OpenChannel, plainChannel, transportsOver } from './channel';

/** A connection over the daemon's socket. */
export class DaemonClient extends ProtocolClient<Buffer> {
  /** Resolves when the connection has ended, for whatever reason. */
  readonly closed: Promise<void>;
  readonly close: () => void;

  constructor(socket: Socket, openChannel: OpenChannel = plainChannel) {
    let isLeaving = false;
    const transports = transportsOver(socket, () => isLeaving);
    super({
      channel: openChannel(transports),
      isClosed: () => socket.destroyed,
      onClose: (listener) => transports.reader.onClose(listener),
      fromBase64: (data) => Buffer.from(data, 'base64'),
    });
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    this.close = () => {
      isLeaving = true;
      socket.destroy();
    };
  }
}
