import { createConnection } from 'node:net';
import type { Message } from 'vscode-jsonrpc/node';
import type { ProjectLayout } from '../home/layout';
import { transportsOver } from './channel';

export interface MessageLine {
  send(message: object): void;
  close(): void;
}

export interface LineEvents {
  onOpen(): void;
  onMessage(message: object): void;
  onClose(): void;
}

/** A connection for a client that speaks JSON-RPC itself. `onClose` comes also if it never opened. */
export function openMessageLine(layout: ProjectLayout, events: LineEvents): MessageLine {
  // Outside lazy's home, someone else could have made the folder and be listening in it.
  layout.prepareSocketFolder();
  const socket = createConnection(layout.socket, () => events.onOpen());
  socket.on('error', () => socket.destroy());
  const { reader, writer } = transportsOver(socket, () => false);
  reader.onClose(() => events.onClose());
  reader.listen((message) => events.onMessage(message));
  return {
    send: (message) => void writer.write(message as Message).catch(() => socket.destroy()),
    // What was sent last, such as a draft, still arrives.
    close: () => setImmediate(() => socket.destroySoon()),
  };
}
