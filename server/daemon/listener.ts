import { once } from 'node:events';
import { chmodSync, existsSync, type FSWatcher, rmSync, watch } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';

/** Lets an `rm -r` of the whole state folder finish before the daemon judges what happened. */
const SETTLE_MS = 200;

/** The daemon's socket. It comes back if someone deletes it. Only the lock's holder makes one. */
export class Listener {
  private readonly sockets = new Set<Socket>();
  private server: Server | null = null;
  private watcher: FSWatcher | null = null;
  private check: NodeJS.Timeout | undefined;

  constructor(
    private readonly layout: ProjectLayout,
    private readonly log: Log,
    private readonly events: { onConnection(socket: Socket): void; onStateDeleted(): void },
  ) {}

  async listen(): Promise<void> {
    const path = this.layout.socket;
    this.stopListening();
    this.layout.prepareSocketFolder();
    rmSync(path, { force: true });
    this.server = createServer((socket) => {
      this.sockets.add(socket);
      socket.once('close', () => this.sockets.delete(socket));
      this.events.onConnection(socket);
    });
    await once(this.server.listen(path), 'listening');
    chmodSync(path, 0o600);
    this.watchFolder();
  }

  /** New clients find no daemon, and those that are connected stay so. */
  stopListening(): void {
    clearTimeout(this.check);
    this.watcher?.close();
    this.server?.close();
    this.watcher = null;
    this.server = null;
  }

  disconnectAll(): void {
    for (const socket of this.sockets) socket.destroySoon();
  }

  private watchFolder(): void {
    const failed = (error: unknown): void => this.log.error('The socket cannot be watched', error);
    try {
      this.watcher = watch(dirname(this.layout.socket), () => {
        clearTimeout(this.check);
        this.check = setTimeout(() => this.heal(), SETTLE_MS);
      }).on('error', failed);
    } catch (error) {
      failed(error);
    }
  }

  private heal(): void {
    if (existsSync(this.layout.socket)) return;
    if (!existsSync(this.layout.record)) return this.events.onStateDeleted();
    this.log.info('The socket was deleted; making it again.');
    this.listen().catch((error: unknown) =>
      this.log.error('The socket cannot be made again', error),
    );
  }
}
