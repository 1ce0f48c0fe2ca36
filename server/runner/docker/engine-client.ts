import type Docker from 'dockerode';
import { messageOf } from '../../../shared/refusal';

/** A client for a `unix://` or `tcp://` host. Making one opens no connection. */
export async function engineClient(host: string, timeoutMs?: number): Promise<Docker> {
  // Loaded on first use, because it would slow the start of every daemon.
  const { default: Client } = await import('dockerode');
  // Whatever is left out here, dockerode takes from this process's own environment.
  const common = { protocol: 'http', timeout: timeoutMs, ca: undefined } as const;
  if (host.startsWith('unix://')) {
    return new Client({ ...common, host: undefined, socketPath: host.slice('unix://'.length) });
  }
  const { hostname, port } = new URL(host);
  return new Client({ ...common, host: hostname, port: port || 2375 });
}

/** The HTTP status with which the engine refused a call; undefined for any other error. */
export function engineStatus(error: unknown): number | undefined {
  if (typeof error !== 'object' || error === null || !('statusCode' in error)) return undefined;
  return typeof error.statusCode === 'number' ? error.statusCode : undefined;
}

/** The engine's own words, without dockerode's guess at what the status means. */
export function engineMessage(error: unknown): string {
  return messageOf(error)
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .trim();
}
