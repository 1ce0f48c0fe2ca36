import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { TaskId } from '../../../shared/ids';
import type { Params, Result } from '../../../shared/protocol/methods';
import { ENDED } from '../../../shared/task-status';
import type { TaskSockets } from '../../proxy/egress/task-sockets';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { requireEntry } from '../enter-task';
import { CookieGuard } from './cookie-guard';
import { findService, requireService } from './declared';
import { type ReachCollaborators, reachPort } from './reach';
import { splice } from './splice';
import { onTaskEnd } from './task-end';

interface Collaborators extends ReachCollaborators {
  store: Store;
  taskSockets: TaskSockets;
}

/** Plain ports on 127.0.0.1, for clients that cannot resolve a service's name or do not speak HTTP. */
export class DirectPorts {
  private readonly byService = new Map<string, Promise<number>>();

  constructor(private readonly collaborators: Collaborators) {}

  async give(params: Params<'lazy/services/direct'>): Promise<Result<'lazy/services/direct'>> {
    const { store, configFile } = this.collaborators;
    const task = findTask(store, params.task);
    const { name } = requireService(configFile, params.service);
    if (ENDED.includes(task.status)) requireEntry(task);
    const key = `${task.id} ${name}`;
    const opening = this.byService.get(key) ?? this.open(task.id, name, key);
    this.byService.set(key, opening);
    const port = await opening;
    return { port, url: `http://127.0.0.1:${port}` };
  }

  private async open(task: TaskId, service: string, key: string): Promise<number> {
    const sockets = new Set<Socket>();
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      sockets.add(socket.once('close', () => sockets.delete(socket)));
      socket.on('error', () => socket.destroy());
      // A container that is lost, or has too many connections, looks like a server that is down.
      this.carry(socket, task, service).catch(() => socket.destroy());
    });
    const stopWatching = onTaskEnd(this.collaborators.store, task, () => {
      this.byService.delete(key);
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    try {
      await once(server.listen(0, '127.0.0.1'), 'listening');
    } catch (error) {
      stopWatching();
      this.byService.delete(key);
      throw error;
    }
    return (server.address() as AddressInfo).port;
  }

  private async carry(socket: Socket, id: TaskId, name: string): Promise<void> {
    const { store, configFile, taskSockets } = this.collaborators;
    const service = findService(configFile, name);
    const app = service && (await reachPort(this.collaborators, store.tasks.get(id), service.port));
    if (app === null || taskSockets.leadsTo(socket)) {
      app?.destroy();
      socket.destroy();
      return;
    }
    const guard = new CookieGuard();
    // Before the pipe's own listener, which then finds nothing to write to.
    socket.on('data', (piece: Buffer) => guard.allows(piece) || app.destroy());
    splice(socket, app);
  }
}
