import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import type { DaemonClient } from './daemon-client';

export interface LocalPort {
  port: number;
  /** Stops listening, and cuts every connection. */
  close(): void;
}

export interface LocalPortOptions {
  /** What `lazy/forwards/open` gave on this client's connection. */
  forward: string;
  /** In the container. */
  port: number;
  /** On this machine. Zero is any that is free. */
  local: number | null;
  /** Hears of each connection that could not be made. */
  onFault(error: unknown): void;
}

/** Listens on 127.0.0.1, and carries each connection through the daemon to a task's container. */
export async function openLocalPort(
  client: DaemonClient,
  options: LocalPortOptions,
): Promise<LocalPort> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    socket.on('error', () => socket.destroy());
    carry(client, options.forward, socket).catch((error: unknown) => {
      options.onFault(error);
      socket.destroy();
    });
  });
  return {
    port: await listen(server, options.local, options.port),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** With no `local` it takes the same port as in the container, or else any. */
async function listen(server: Server, local: number | null, port: number): Promise<number> {
  try {
    await once(server.listen(local ?? port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (local === null) return listen(server, 0, port);
    const fault = errorCode(error) === 'EADDRINUSE' ? 'is in use' : 'cannot be opened';
    throw new Refusal('port_unavailable', `Port ${local} ${fault} on this machine.`, {
      next: `Choose another, or 0:${port} for any free one.`,
    });
  }
}

/** Rejects only if the connection cannot be made. */
async function carry(client: DaemonClient, forward: string, socket: Socket): Promise<void> {
  const { connection, stream } = await client.call('lazy/forwards/connect', { forward });
  const cut = new AbortController();

  async function send(): Promise<void> {
    for await (const bytes of socket.iterator({ destroyOnReturn: false })) {
      const data = (bytes as Buffer).toString('base64');
      await client.call('lazy/forwards/write', { connection, data });
    }
    await client.call('lazy/forwards/write', { connection, data: '', end: true });
  }
  async function receive(): Promise<void> {
    for await (const bytes of client.read(stream, cut.signal)) {
      if (!socket.write(bytes)) await once(socket, 'drain', { signal: cut.signal });
    }
    socket.end();
  }
  function disconnect(): void {
    cut.abort();
    socket.destroy();
    // The loss of the daemon is reported by the command itself.
    client.call('lazy/forwards/disconnect', { connection }).catch(() => undefined);
  }

  const onClose = (): void => {
    if (!socket.readableEnded || !socket.writableFinished) disconnect();
  };
  if (socket.destroyed) onClose();
  else socket.once('close', onClose);
  const received = receive().catch(disconnect);
  // What the server said before it hung up still has to arrive.
  await send().catch(() => received.then(() => socket.destroySoon()));
}
