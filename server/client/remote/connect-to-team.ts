import { Refusal } from '../../../shared/refusal';
import { PROTOCOL_VERSION } from '../../../shared/wire';
import type { OpenChannel } from '../channel';
import type { Connected } from '../connect';
import { type Carrier, DaemonClient } from '../daemon-client';
import { teamUrl } from './address';
import { Logins } from './logins';
import { loginEnded, refusalOf, unreachable } from './problems';
import { webSocketCarrier } from './web-socket-carrier';

export interface TeamOptions {
  /** lazy's home on this machine. */
  home: string;
  env: NodeJS.ProcessEnv;
  channel?: OpenChannel;
  /** Ends the attempt, which then rejects, or the connection that it has made. */
  signal?: AbortSignal;
}

/** Connects as the member who logged in to `origin`. It never starts, stops or replaces a daemon. */
export async function connectToTeam(origin: string, options: TeamOptions): Promise<Connected> {
  const { channel, signal } = options;
  const client = new DaemonClient(await openTeamCarrier(origin, options), channel);
  client.closeOnAbort(signal);
  try {
    signal?.throwIfAborted();
    const daemon = await client.initialize();
    if (daemon.protocol >= PROTOCOL_VERSION) return { client, daemon };
    throw new Refusal(
      'daemon_outdated',
      `${origin} runs lazy ${daemon.version}, which speaks protocol ${daemon.protocol}, and this lazy needs ${PROTOCOL_VERSION}.`,
      {
        next: `Ask an admin to update lazy on the server, or install lazy ${daemon.version} here.`,
      },
    );
  } catch (error) {
    client.close();
    signal?.throwIfAborted();
    throw error;
  }
}

/** The authenticated WebSocket, on which nothing has been said yet. */
export async function openTeamCarrier(
  origin: string,
  { home, env, signal }: TeamOptions,
): Promise<Carrier> {
  const url = new URL('/rpc', teamUrl(origin));
  const token = await new Logins(home, env).token(url.origin);
  const { openWebSocket } = await import('./team-network');
  const socket = await openWebSocket(url, { env, token, signal }).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw unreachable(origin, error);
  });
  if ('status' in socket) {
    const isRevoked = socket.status === 401 && socket.body !== null;
    throw isRevoked ? Refusal.from(loginEnded(origin)) : refusalOf(origin, socket);
  }
  return webSocketCarrier(socket, origin);
}
