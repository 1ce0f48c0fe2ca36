import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { messageOf, Refusal } from '../../../shared/refusal';
import type { DaemonClient } from '../../client/daemon-client';
import { errorCode } from '../../home/error-code';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const forwardCommand: Register = (program, action) => {
  program
    .command('forward')
    .description("reach any port of a task's container on 127.0.0.1, until Ctrl-C")
    .argument('<task>')
    .argument('<port>', 'PORT, or LOCAL:PORT to choose the port on this machine')
    .action(action(forwardPort));
};

async function forwardPort(session: Session, name: string, ports: string): Promise<void> {
  const { local, port } = parsePorts(ports);
  const client = await session.connect();
  const { forward, task } = await session.call('lazy/forwards/open', { task: name, port });
  const notice = (message: string): void => session.progress.show({ kind: 'notice', message });

  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    socket.on('error', () => socket.destroy());
    carry(client, forward, socket).catch((error: unknown) => {
      notice(messageOf(error));
      socket.destroy();
    });
  });
  try {
    const localPort = await listen(server, local, port);
    const address = `127.0.0.1:${localPort}`;
    await session.print({ task, port, localPort, address }, () => address);
    const taken = local === null && localPort !== port ? ` (${port} is not free here)` : '';
    notice(`${address} leads to port ${port} of ${task}${taken}. Ctrl-C ends it.`);
    await client.call('lazy/forwards/wait', { forward });
    notice(`${task} has ended.`);
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}

function parsePorts(text: string): { local: number | null; port: number } {
  const [, local, port = '0'] = /^(?:(\d{1,5}):)?(\d{1,5})$/.exec(text) ?? [];
  if (Number(port) < 1 || Math.max(Number(port), Number(local ?? 0)) > 65_535) {
    throw new UsageError(`"${text}" is not a port from 1 to 65535.`, {
      next: 'Give PORT or LOCAL:PORT, such as 5432 or 15432:5432. For a service by its name, use "lazy url TASK SERVICE --direct".',
    });
  }
  return { local: local === undefined ? null : Number(local), port: Number(port) };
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
