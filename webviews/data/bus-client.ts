import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-jsonrpc/browser';
import { ProtocolClient } from '../../shared/protocol-client';
import type { Problem } from '../../shared/refusal';
import type { Platform } from '../platform/platform';

export type Client = ProtocolClient<Uint8Array<ArrayBuffer>>;

class Reader extends AbstractMessageReader {
  deliver: DataCallback = () => undefined;

  listen(deliver: DataCallback): Disposable {
    this.deliver = deliver;
    return { dispose: () => undefined };
  }

  close(): void {
    this.fireClose();
  }
}

class Writer extends AbstractMessageWriter {
  constructor(private readonly send: (message: Message) => void) {
    super();
  }

  write(message: Message): Promise<void> {
    this.send(message);
    return Promise.resolve();
  }

  end(): void {
    // The platform owns the bus.
  }
}

/** Speaks the protocol over one of the platform's connections. */
export function openClient(
  platform: Platform,
  events: { onOpen(client: Client): void; onClose(problem: Problem | null): void },
): void {
  let isClosed = false;
  const reader = new Reader();
  const connection = createMessageConnection(reader, new Writer((message) => bus.send(message)));
  connection.listen();
  const client: Client = new ProtocolClient({
    channel: {
      initialize: (initializationOptions) =>
        connection.sendRequest('initialize', { capabilities: {}, initializationOptions }),
      request: (method, params) => connection.sendRequest(method, params),
      notify: (method, params) => connection.sendNotification(method, params),
      onNotification: (method, listener) => void connection.onNotification(method, listener),
    },
    isClosed: () => isClosed,
    onClose: (listener) => reader.onClose(listener),
    fromBase64: (data) => Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  });
  const bus = platform.connect({
    onOpen: () => events.onOpen(client),
    onMessage: (message) => reader.deliver(message as Message),
    onClose(problem) {
      isClosed = true;
      events.onClose(problem);
      reader.close();
      connection.dispose();
    },
  });
}
