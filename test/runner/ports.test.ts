import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { LINK_LIMITS } from '../../shared/link';
import { hostEnvironment } from './pool';

async function serve(onSocket: (socket: Socket) => void, host = '127.0.0.1') {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    onSocket(socket.on('error', () => undefined));
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, host), 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

const closed = (stream: Duplex) =>
  stream.closed ? Promise.resolve() : new Promise((done) => stream.once('close', done));
const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

/** Unlike `toArray`, it leaves the other direction open. */
async function readAll(stream: Duplex) {
  const pieces: Buffer[] = [];
  for await (const piece of stream.iterator({ destroyOnReturn: false })) pieces.push(piece);
  return Buffer.concat(pieces);
}

test('either side can stop sending and go on receiving', async () => {
  const { environment } = await hostEnvironment();
  const answering = await serve(async (socket) => socket.end(`got ${await readAll(socket)}`));
  const asking = (await environment.connect(answering.port))!;
  asking.end('all of it');
  expect(String(await readAll(asking))).toBe('got all of it');
  await closed(asking);

  let heard = Promise.resolve(Buffer.alloc(0));
  const greeting = await serve((socket) => (heard = readAll(socket.end('hello'))));
  const listening = (await environment.connect(greeting.port))!;
  expect(String(await readAll(listening))).toBe('hello');
  listening.end('a late word');
  expect(String(await heard)).toBe('a late word');
  await closed(listening);
});

test('carries 40 MB both ways at once, unchanged', async () => {
  const { environment } = await hostEnvironment();
  const { port } = await serve((socket) => socket.pipe(socket));
  const bytes = randomBytes(40 * 1024 * 1024);
  const stream = (await environment.connect(port))!;
  stream.end(bytes);
  expect(digest(await readAll(stream))).toBe(digest(bytes));
});

test('delivers all that a server sent before it hung up, to a reader that comes late', async () => {
  const { environment } = await hostEnvironment();
  const bytes = randomBytes(200_000);
  let gone: Promise<unknown> | undefined;
  const { port } = await serve((socket) => (gone = closed(socket.resume().end(bytes))));
  const stream = (await environment.connect(port))!.end();
  await expect.poll(() => gone !== undefined).toBe(true);
  await gone;
  expect(digest(await readAll(stream))).toBe(digest(bytes));
});

test.each([
  ['resets', (socket: Socket) => socket.resetAndDestroy()],
  ['hangs up', (socket: Socket) => socket.destroy()],
])('a writer is cut off when the server %s', async (_name, leave) => {
  const { environment } = await hostEnvironment();
  const { port } = await serve((socket) => socket.once('data', () => leave(socket)));
  const stream = (await environment.connect(port))!.resume();
  const writing = setInterval(() => stream.write('more'), 5);
  onTestFinished(() => clearInterval(writing));
  await expect.poll(() => stream.closed).toBe(true);
});

test('cutting a connection reaches the server, however often and however full it is', async () => {
  const { environment } = await hostEnvironment();
  const open = new Set<Socket>();
  const { port } = await serve((socket) => {
    open.add(socket.once('close', () => open.delete(socket)));
    socket.resume().once('end', () => socket.destroy());
    socket.write(Buffer.alloc(open.size === 1 ? 400_000 : 1));
  });
  // More than the link has streams, so that none may be left behind.
  for (let made = 0; made <= LINK_LIMITS.streams; made += 20) {
    const cut = async (_: unknown, index: number) => {
      const stream = (await environment.connect(port))!;
      if (index % 2 === 0) await once(stream, 'readable');
      stream.destroy();
    };
    await Promise.all(Array.from({ length: 20 }, cut));
  }
  await expect.poll(() => open.size).toBe(0);
  expect(await environment.connect(port)).not.toBeNull();
});

test.runIf(process.platform === 'linux')('sees a port listen, without connecting', async () => {
  const { environment } = await hostEnvironment();
  let connections = 0;
  const { server, port } = await serve(() => connections++);
  // A connection to the loopback would not reach this one.
  const aside = await serve(() => connections++, '127.0.0.2');
  const ports = [port, aside.port];
  expect(await environment.listening(ports, 'anyone')).toEqual([port]);

  const change = environment.listeningChange(ports, [port]);
  server.close();
  expect(await change).toEqual([]);
  expect(await environment.connect(port)).toBeNull();
  expect(connections).toBe(0);
});
