import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { ENDED } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { Environments } from '../../runner/environments';
import type { Task } from '../../store/task-table';

/** A server that was told "localhost" may have taken either. */
const LOOPBACKS = ['127.0.0.1', '::1'];

export interface ReachCollaborators {
  configFile: ConfigFile;
  environments: Environments;
}

/** Connects to a port of a task, and starts nothing. Null if nothing listens. It emits no error. */
export async function reachPort(
  { configFile, environments }: ReachCollaborators,
  task: Task,
  port: number,
): Promise<Duplex | null> {
  if (ENDED.includes(task.status)) return null;
  if (configFile.read().config.runner.type === 'host') return dialMachine(port);
  const environment = environments.running(task.id);
  const stream = (await environment?.connect(port)) ?? null;
  if (stream === null || environments.running(task.id) !== environment) return stream;
  // Only now, or a tab that keeps trying a dead service would keep its container for ever.
  const lease = await environments.join(task.id, new AbortController().signal);
  if (stream.destroyed) lease?.release();
  else stream.once('close', () => lease?.release());
  return stream;
}

export async function dialMachine(port: number): Promise<Socket | null> {
  for (const host of LOOPBACKS) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    socket.on('error', () => {
      // It closes next, which is all that its user needs to know.
    });
    const isConnected = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    if (isConnected) return socket;
  }
  return null;
}
