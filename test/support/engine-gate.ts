import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createConnection, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** A way to the real engine that a test can shut for a while, to catch a container as it starts. */
export async function engineGate(engineHost: string) {
  const folder = mkdtempSync(join(tmpdir(), 'lazy-gate-'));
  const path = join(folder, 'engine.sock');
  const { protocol, pathname, hostname, port } = new URL(engineHost);
  const address =
    protocol === 'unix:' ? { path: pathname } : { host: hostname, port: Number(port) };
  let shut: { at: RegExp; opened: Promise<void>; reached: () => void } | null = null;

  async function* held(requests: AsyncIterable<Buffer>) {
    for await (const bytes of requests) {
      if (shut?.at.test(bytes.toString('latin1'))) {
        shut.reached();
        await shut.opened;
      }
      yield bytes;
    }
  }

  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (client) => {
    const engine = createConnection({ ...address, allowHalfOpen: true });
    for (const socket of [client, engine]) {
      sockets.add(socket.once('close', () => sockets.delete(socket)));
    }
    const requests = client.iterator({ destroyOnReturn: false });
    Promise.all([pipeline(held(requests), engine), pipeline(engine, client)]).catch(() => {
      client.destroy();
      engine.destroy();
    });
  }).unref();
  await once(server.listen(path), 'listening');

  return {
    host: `unix://${path}`,

    /** Holds back the requests that match, until `open`. */
    shutAt(at: RegExp) {
      let open = () => {};
      const opened = new Promise<void>((resolve) => (open = resolve));
      const reached = new Promise<void>((resolve) => (shut = { at, opened, reached: resolve }));
      return { reached, open };
    },

    /** As when the engine stops: its socket goes, and every connection with it. */
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
      return { restore: () => once(server.listen(path), 'listening') };
    },

    stop() {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
