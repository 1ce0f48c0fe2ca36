import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-jsonrpc/node';
import type { RawData, WebSocket } from 'ws';
import { deliverJson, type Unreadable } from '../rpc/bounded-reader';
import type { Transport } from '../rpc/transport';
import type { Session } from './session-cookie';

/** One JSON-RPC message to a frame. */
export function webSocketTransport(socket: WebSocket, { browser, member }: Session): Transport {
  // The library has begun to close the socket by then, with a code that says why.
  socket.on('error', () => undefined);
  return {
    browser,
    member: member ?? undefined,
    writer: new FrameWriter(socket),
    createReader: (onUnreadable) => new FrameReader(socket, onUnreadable),
    isClosed: () => socket.readyState !== socket.OPEN,
    end: () => socket.close(),
    destroy: () => socket.terminate(),
    onClose: (listener) => socket.once('close', listener),
  };
}

class FrameReader extends AbstractMessageReader {
  constructor(
    private readonly socket: WebSocket,
    private readonly onUnreadable: (cause: Unreadable) => void,
  ) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    const { socket } = this;
    const onMessage = (data: RawData): void => {
      // A peer that ignores the daemon's goodbye, as after a sign-out, is no longer heard.
      if (socket.readyState !== socket.OPEN) return;
      deliverJson(data as Buffer, deliver, this.onUnreadable);
    };
    socket.on('message', onMessage).once('close', () => this.fireClose());
    return { dispose: () => socket.off('message', onMessage) };
  }
}

class FrameWriter extends AbstractMessageWriter {
  constructor(private readonly socket: WebSocket) {
    super();
  }

  write(message: Message): Promise<void> {
    return new Promise((resolve, reject) => {
      this.socket.send(JSON.stringify(message), (error) => (error ? reject(error) : resolve()));
    });
  }

  end(): void {
    this.socket.close();
  }
}
