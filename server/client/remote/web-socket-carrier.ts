import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-jsonrpc/node';
import type { RawData, WebSocket } from 'ws';
import { SIGNED_OUT_CLOSE_CODE } from '../../../shared/dashboard-address';
import { DRAIN_MS } from '../channel';
import type { Carrier } from '../daemon-client';
import { lineLost, loginEnded } from './problems';

/** The daemon pings every five seconds, so a line that is silent for this many checks is dead. */
const SILENT_CHECKS = 6;
const CHECK_EVERY_MS = 10_000;

/** All of LSP that a daemon begins. An editor would obey the rest, and write or open files here. */
const OF_LSP = ['textDocument/publishDiagnostics', 'workspace/codeLens/refresh'];

/** One JSON-RPC message to a frame. */
export function webSocketCarrier(socket: WebSocket, origin: string): Carrier {
  const state = { isLeaving: false, isSignedOut: false, silentChecks: 0 };
  const reader = new FrameReader(socket);
  const onSign = (): void => void (state.silentChecks = 0);
  const checks = setInterval(() => {
    if ((state.silentChecks += 1) >= SILENT_CHECKS) socket.terminate();
  }, CHECK_EVERY_MS).unref();
  socket.on('ping', onSign).on('message', onSign);
  const closed = new Promise<void>((resolve) => {
    socket.once('close', (code) => {
      clearInterval(checks);
      state.isSignedOut = code === SIGNED_OUT_CLOSE_CODE;
      setTimeout(() => reader.end(), state.isLeaving ? 0 : DRAIN_MS);
      resolve();
    });
  });
  return {
    transports: { reader, writer: new FrameWriter(socket, closed) },
    closed,
    isClosed: () => state.isLeaving || socket.readyState === socket.CLOSED,
    close: () => {
      state.isLeaving = true;
      socket.terminate();
    },
    whyLost: () => (state.isSignedOut ? loginEnded(origin) : lineLost(origin)),
  };
}

function isExpected(method: unknown): boolean {
  return typeof method === 'string' && (method.startsWith('lazy/') || OF_LSP.includes(method));
}

class FrameReader extends AbstractMessageReader {
  constructor(private readonly socket: WebSocket) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    const onMessage = (data: RawData): void => {
      try {
        const message = JSON.parse((data as Buffer).toString()) as Message;
        if (!('method' in message) || isExpected(message.method)) deliver(message);
      } catch (error) {
        this.fireError(error);
      }
    };
    this.socket.on('message', onMessage).resume();
    return { dispose: () => this.socket.off('message', onMessage) };
  }

  end(): void {
    this.fireClose();
  }
}

class FrameWriter extends AbstractMessageWriter {
  constructor(
    private readonly socket: WebSocket,
    private readonly closed: Promise<void>,
  ) {
    super();
  }

  write(message: Message): Promise<void> {
    return new Promise((resolve, reject) => {
      this.socket.send(JSON.stringify(message), (error) => {
        // Only the close says why, so the failure waits for it.
        if (error) void this.closed.then(() => reject(error));
        else resolve();
      });
    });
  }

  end(): void {
    this.socket.close();
  }
}
