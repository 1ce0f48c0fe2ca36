import type { Socket } from 'node:net';

/** The connections made for tasks, by which the daemon's own ports tell a task from a person. */
export class TaskSockets {
  private readonly open = new Set<string>();

  add(socket: Socket): void {
    const ends = `${socket.localPort ?? ''} ${socket.remotePort ?? ''}`;
    this.open.add(ends);
    socket.once('close', () => this.open.delete(ends));
  }

  /** Whether a connection that the daemon accepted is the other end of one of them. */
  leadsTo(accepted: Socket): boolean {
    return this.open.has(`${accepted.remotePort ?? ''} ${accepted.localPort ?? ''}`);
  }
}
