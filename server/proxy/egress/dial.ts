import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import type { Trust } from '../trust';
import { type Destination, destinationOf, formatDestination } from '../../home/destination';
import type { Route } from './route';

export type OpenRoute = Exclude<Route, { kind: 'refused' }>;

/** A byte stream to the destination: to the addresses that were judged, or through the proxy. */
export async function dial(
  destination: Destination,
  route: OpenRoute,
  signal: AbortSignal,
  trust?: Trust,
): Promise<Socket> {
  if (route.kind === 'proxy') return tunnelThrough(route.proxy, destination, signal, trust);
  const addresses = route.addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    ...destination,
    allowHalfOpen: true,
    noDelay: true,
    autoSelectFamily: true,
    // Node's own 250 ms abandons a good address on a slow network.
    autoSelectFamilyAttemptTimeout: 1000,
    // Asking DNS a second time could give another answer than the one that was judged.
    lookup: (_host, _options, answer) => process.nextTick(answer, null, addresses),
  });
  return established(socket, 'connect', signal);
}

export async function dialProxy(proxy: URL, signal: AbortSignal, trust?: Trust): Promise<Socket> {
  const { host, port } = destinationOf(proxy);
  const socket = await established(connect({ host, port, noDelay: true }), 'connect', signal);
  return proxy.protocol === 'https:' ? secure(socket, host, signal, trust) : socket;
}

export async function secure(
  socket: Socket,
  host: string,
  signal: AbortSignal,
  trust?: Trust,
): Promise<Socket> {
  const servername = isIP(host) ? undefined : host;
  try {
    const secured = connectTls({ socket, host, servername, secureContext: trust?.() });
    return await established(secured, 'secureConnect', signal);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export function proxyCredentials({ username, password }: URL): OutgoingHttpHeaders {
  if (username === '' && password === '') return {};
  const pair = `${unescape(username)}:${unescape(password)}`;
  return { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` };
}

async function tunnelThrough(
  proxy: URL,
  destination: Destination,
  signal: AbortSignal,
  trust?: Trust,
): Promise<Socket> {
  const socket = await dialProxy(proxy, signal, trust);
  const authority = formatDestination(destination);
  try {
    const asking = request({
      method: 'CONNECT',
      path: authority,
      headers: { host: authority, connection: 'keep-alive', ...proxyCredentials(proxy) },
      createConnection: () => socket,
    });
    asking.on('error', () => {
      // `once` reports one that comes in time, and a later one follows from giving up.
    });
    const [answer, , head] = (await once(asking.end(), 'connect', { signal })) as [
      IncomingMessage,
      Socket,
      Buffer,
    ];
    if (answer.statusCode !== 200) {
      throw new Error(`the host's own proxy answered ${answer.statusCode ?? 0}`);
    }
    if (head.length > 0) socket.unshift(head);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function established(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  socket.on('error', () => {
    // Whoever has the socket at that moment sees it close; without a listener Node would throw.
  });
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
