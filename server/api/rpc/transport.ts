import type { Socket } from 'node:net';
import { type MessageReader, type MessageWriter, StreamMessageWriter } from 'vscode-jsonrpc/node';
import type { MemberId } from '../../../shared/ids';
import { LIMITS } from '../../../shared/limits';
import { BoundedReader, type Unreadable } from './bounded-reader';

/** What carries one client's messages. */
export interface Transport {
  /** The id of the browser at the other end, if it is one. */
  browser?: string;
  /** In a team, set for everyone but whoever holds the daemon's socket. */
  member?: MemberId | undefined;
  writer: MessageWriter;
  createReader(onUnreadable: (cause: Unreadable) => void): MessageReader;
  isClosed(): boolean;
  /** Closes once what has been written is sent. */
  end(): void;
  destroy(): void;
  onClose(listener: () => void): void;
}

export function socketTransport(socket: Socket): Transport {
  socket.on('error', () => socket.destroy());
  return {
    writer: new StreamMessageWriter(socket),
    createReader: (onUnreadable) => new BoundedReader(socket, LIMITS.protocolMessage, onUnreadable),
    isClosed: () => socket.destroyed,
    end: () => socket.destroySoon(),
    destroy: () => socket.destroy(),
    onClose: (listener) => socket.once('close', listener),
  };
}
