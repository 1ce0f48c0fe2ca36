import type Docker from 'dockerode';
import { Refusal } from '../../../shared/refusal';
import { errorCode } from '../../home/error-code';
import { engineClient, engineMessage, engineStatus } from './engine-client';
import { ENGINE_VARIABLES, findEngine, type Engine, type EngineQuery } from './find-engine';

export interface Connection {
  engine: Engine;
  docker: Docker;
}

/** Kept for the life of the process, because a runner is made anew for every turn. */
const connections = new Map<string, Promise<Connection>>();

/**
 * Runs `work` on the engine, which is looked for only once. When the engine has gone away it is
 * looked for again: that gives a refusal with the cause, or another engine for a second try.
 */
export async function withEngine<T>(
  query: EngineQuery,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  try {
    return await work(await connect(query));
  } catch (error) {
    if (!isUnreachable(error)) throw explained(query, error);
  }
  connections.delete(keyOf(query));
  try {
    return await work(await connect(query));
  } catch (error) {
    throw explained(query, error);
  }
}

/** Turns a failure of the engine into a refusal, and leaves any other error as it is. */
export function explained(query: EngineQuery, error: unknown): unknown {
  const isLost = isUnreachable(error) || ['ECONNRESET', 'EPIPE'].includes(errorCode(error) ?? '');
  if (!isLost && engineStatus(error) === undefined) return error;
  // What was learnt about the engine may be what went wrong.
  connections.delete(keyOf(query));
  const what = isLost ? 'stopped answering' : 'refused';
  return new Refusal(
    isLost ? 'engine_not_running' : 'engine_failed',
    `The container engine ${what}: ${engineMessage(error)}`,
    { next: 'Check that the engine is running and has disk space.', command: 'lazy doctor' },
  );
}

function connect(query: EngineQuery): Promise<Connection> {
  const key = keyOf(query);
  let connection = connections.get(key);
  if (connection === undefined) {
    connection = findEngine(query).then(async (engine) => ({
      engine,
      docker: await engineClient(engine.host),
    }));
    connections.set(key, connection);
    // Callers get the error. It is not kept, so that an engine started later is found.
    connection.catch(() => connections.delete(key));
  }
  return connection;
}

function keyOf({ type, env }: EngineQuery): string {
  return JSON.stringify([type, ...ENGINE_VARIABLES.map((name) => env[name])]);
}

/** No connection was made, so the call that failed had no effect. */
function isUnreachable(error: unknown): boolean {
  return error instanceof Error && 'syscall' in error && error.syscall === 'connect';
}
