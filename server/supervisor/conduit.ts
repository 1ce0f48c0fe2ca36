import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Writable } from 'node:stream';
import type { LinkClient } from './link-client';

/** A server that was told "localhost" may have taken either. */
const LOOPBACKS = ['127.0.0.1', '::1'];

/** Joins a conduit to a port of the environment. */
export async function connectPort(
  link: LinkClient,
  { conduit, port }: { conduit: number; port: number },
): Promise<{ isConnected: boolean }> {
  const socket = await dial(port);
  if (socket === null) return { isConnected: false };
  const stream = link.open(`/conduit/${conduit}`);
  socket.pipe(stream).pipe(socket);
  socket.on('error', () => {
    // The socket closes next, which is handled below.
  });
  socket.once('close', () => {
    // What the server said before it hung up still has to arrive.
    if (!stream.writableEnded) stream.end();
    // As in TCP, writing to a server that has gone cuts the connection.
    const cut = (): void => link.reset(stream);
    stream.unpipe(socket);
    stream.once('data', () => (stream.writableFinished ? cut() : stream.once('finish', cut)));
    stream.resume();
  });
  stream.once('close', () => (stream.readableEnded ? socket.destroySoon() : socket.destroy()));
  return { isConnected: true };
}

/** Copies a conduit to a process's input. The function that it returns ends both. */
export function feedInput(link: LinkClient, conduit: number, input: Writable): () => void {
  const stream = link.open(`/conduit/${conduit}`);
  input.on('error', () => {
    // The process has stopped reading, as `head` does.
    stream.unpipe(input).resume();
  });
  stream.pipe(input);
  return () => {
    input.destroy();
    link.reset(stream);
  };
}

async function dial(port: number): Promise<Socket | null> {
  for (const host of LOOPBACKS) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    const isConnected = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    if (isConnected) return socket;
  }
  return null;
}
