import type { Socket } from 'node:net';
import {
  createMessageConnection,
  Emitter,
  type Event,
  type MessageConnection,
  type MessageReader,
  type MessageWriter,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type { Channel } from '../../shared/protocol-client';

/** How long the messages that came before a close get to pass through the library's queue. */
export const DRAIN_MS = 100;

export interface Transports {
  reader: MessageReader;
  writer: MessageWriter;
}

/** The channel has to end, and reject what is unanswered, when its reader closes. */
export type OpenChannel = (transports: Transports) => Channel;

/** They close only after what the daemon said last has been handled, unless nobody waits for it. */
export function transportsOver(socket: Socket, isLeaving: () => boolean): Transports {
  const drained = new Emitter<void>();
  socket.once('close', () => setTimeout(() => void drained.fire(), isLeaving() ? 0 : DRAIN_MS));

  class Reader extends StreamMessageReader {
    override get onClose(): Event<void> {
      return drained.event;
    }
  }
  class Writer extends StreamMessageWriter {
    override get onClose(): Event<void> {
      return drained.event;
    }
  }
  const reader = new Reader(socket);
  // Its timer would keep the process alive for a message that is never completed.
  reader.partialMessageTimeout = 0;
  return { reader, writer: new Writer(socket) };
}

/** For a client that wants no language features. */
export const plainChannel: OpenChannel = (transports) =>
  channelOver(connectionOver(transports), {});

export function connectionOver({ reader, writer }: Transports): MessageConnection {
  const connection = createMessageConnection(reader, writer);
  connection.onClose(() => connection.dispose());
  connection.listen();
  return connection;
}

/** `capabilities` are LSP's. */
export function channelOver(connection: MessageConnection, capabilities: object): Channel {
  return {
    initialize: (initializationOptions) =>
      connection.sendRequest('initialize', {
        processId: process.pid,
        rootUri: null,
        capabilities,
        initializationOptions,
      }),
    // The library would send a token that is undefined as a second param.
    request: (method, params, token) =>
      token
        ? connection.sendRequest(method, params, token)
        : connection.sendRequest(method, params),
    notify: (method, params) => connection.sendNotification(method, params),
    onNotification: (method, listener) => void connection.onNotification(method, listener),
  };
}
