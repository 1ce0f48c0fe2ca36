import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import type { Lease } from '../../runner/environments';
import type { Task } from '../../store/task-table';
import { clearanceProblem } from '../../tasks/clearance';
import { findTask } from '../../tasks/find-task';
import { enterTask, type EntryCollaborators, requireEntry } from '../enter-task';
import { CookieGuard } from './cookie-guard';
import { onTaskEnd } from './task-end';

type Opener = Call['actor']['member'];

interface Connection {
  member: Opener;
  stream: Duplex;
  guard: CookieGuard;
}

interface Forward {
  /** Who opened it. For anyone else it does not exist. */
  member: Opener;
  task: Task;
  port: number;
  lease: Lease;
  streams: Set<Duplex>;
  closed: Promise<void>;
  close: () => void;
}

/** The daemon's half of `lazy forward`. The client listens, so the port is on the client's machine. */
export class Forwards {
  private readonly open = new Map<string, Forward>();
  private readonly connections = new Map<string, Connection>();

  constructor(private readonly collaborators: EntryCollaborators) {}

  async start(
    { task: name, port }: Params<'lazy/forwards/open'>,
    call: Call,
  ): Promise<{ forward: string; task: string }> {
    const { store, configFile } = this.collaborators;
    const task = requireEntry(findTask(store, name));
    if (configFile.require().runner.type === 'host') {
      const message = `${task.code} has no container, because runner.type is "host".`;
      throw new Refusal('no_container', message, {
        next:
          call.actor.member === undefined
            ? `Its ports are this machine's own: use 127.0.0.1:${port}.`
            : "Its ports are the server's own. Ask whoever runs that for a way to them.",
      });
    }
    const lease = await enterTask(this.collaborators, task.id, call);
    const id = randomUUID();
    let onClosed = (): void => undefined;
    const forward: Forward = {
      ...{ task, port, lease, member: call.actor.member },
      streams: new Set(),
      closed: new Promise((resolve) => (onClosed = resolve)),
      close: () => {
        this.open.delete(id);
        stopWatching();
        stopChecking();
        for (const stream of forward.streams) stream.destroy();
        forward.lease.release();
        onClosed();
      },
    };
    const stopWatching = onTaskEnd(store, task.id, forward.close);
    const closeIfUncleared = (): void => {
      if (clearanceProblem(store, call.actor, 'member', 'A forward') !== null) forward.close();
    };
    const stopChecking = store.onChange((changes) => {
      if (changes.some(({ area }) => area === 'team')) closeIfUncleared();
    });
    this.open.set(id, forward);
    // The role may have changed while the container started.
    closeIfUncleared();
    return { forward: id, task: task.code };
  }

  close(id: string): void {
    this.open.get(id)?.close();
  }

  async whenClosed(id: string, call: Call): Promise<void> {
    await ownIn(this.open, id, call)?.closed;
  }

  async connect(id: string, call: Call): Promise<{ connection: string; stream: Duplex }> {
    const forward = this.get(id, call);
    const { task, port, member } = forward;
    // A turn under changed settings replaces the container, and a container can die.
    if (this.collaborators.environments.running(task.id) !== forward.lease.environment) {
      const lease = await enterTask(this.collaborators, task.id, call);
      forward.lease.release();
      forward.lease = lease;
      if (!this.open.has(id)) lease.release();
    }
    const stream = await forward.lease.environment.connect(port);
    if (stream === null) {
      // A member's shell is in another container, which no forward reaches.
      const remedy =
        member === undefined
          ? { next: 'Start the server in its container.', command: `lazy shell ${task.code}` }
          : { next: 'Ask the agent to start the server and leave it running.' };
      throw new Refusal(
        'nothing_listening',
        `Nothing listens on port ${port} in ${task.code}.`,
        remedy,
      );
    }
    const connection = randomUUID();
    if (stream.destroyed || !this.open.has(id)) return { connection, stream: stream.destroy() };
    this.connections.set(connection, { member, stream, guard: new CookieGuard() });
    forward.streams.add(stream);
    stream.once('close', () => {
      this.connections.delete(connection);
      forward.streams.delete(stream);
    });
    return { connection, stream };
  }

  /** Resolves when there is room for more. */
  async write(connection: string, bytes: Buffer, then: 'more' | 'end', call: Call): Promise<void> {
    const { stream, guard } = ownIn(this.connections, connection, call) ?? {};
    if (guard?.allows(bytes) === false) stream?.destroy();
    if (stream?.writable !== true) {
      throw new Refusal('connection_closed', 'That connection has closed.', {
        next: 'Make a new one.',
      });
    }
    if (bytes.length > 0 && !stream.write(bytes)) await drained(stream);
    if (then === 'end') stream.end();
  }

  disconnect(connection: string, call: Call): void {
    ownIn(this.connections, connection, call)?.stream.destroy();
  }

  private get(id: string, call: Call): Forward {
    const forward = ownIn(this.open, id, call);
    if (forward !== undefined) return forward;
    throw new Refusal('forward_gone', 'That forward has ended, with its task or its connection.', {
      next: 'Open a new one.',
    });
  }
}

function ownIn<Owned extends { member: Opener }>(
  all: ReadonlyMap<string, Owned>,
  id: string,
  { actor }: Call,
): Owned | undefined {
  const found = all.get(id);
  return found?.member === actor.member ? found : undefined;
}

function drained(stream: Duplex): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off('drain', done).off('close', done);
      resolve();
    };
    stream.on('drain', done).on('close', done);
  });
}
