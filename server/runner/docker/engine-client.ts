import type { Duplex } from 'node:stream';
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

/** Makes a call whose connection then becomes a plain byte stream. */
export function upgradedCall(
  docker: Docker,
  path: string,
  { query, headers }: { query?: Record<string, boolean>; headers?: Record<string, string> },
): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    // Without this empty body dockerode sends one of its own, which could be taken for input.
    const file = Buffer.alloc(0);
    const call = { method: 'POST', path: `${path}?`, options: query, headers, hijack: true, file };
    docker.modem.dial({ ...call, statusCodes: {} }, (error, socket) => {
      if (error) reject(error);
      else resolve(socket as Duplex);
    });
  });
}

/** The HTTP status with which the engine refused a call; undefined for any other error. */
export function engineStatus(error: unknown): number | undefined {
  if (typeof error !== 'object' || error === null || !('statusCode' in error)) return undefined;
  return typeof error.statusCode === 'number' ? error.statusCode : undefined;
}

/** For `.catch`: null when the engine has no such image or container. */
export function nullIfNotFound(error: unknown): null {
  if (engineStatus(error) === 404) return null;
  throw error;
}

/** The engine's own words, without dockerode's guess at what the status means. */
export function engineMessage(error: unknown): string {
  return messageOf(error)
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .trim();
}
