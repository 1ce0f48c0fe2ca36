import { lookup as lookUpInDns } from 'node:dns/promises';
import type { Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { OwnerId } from '../../../shared/owner';
import type { EgressKind } from '../../../shared/link';
import { messageOf } from '../../../shared/refusal';
import { errorCode } from '../../home/error-code';
import type { Trust } from '../trust';
import { carryRequest, carryTunnel, turnAway, type Exchange } from './carry';
import { formatDestination, parseAuthority, type Destination } from '../../home/destination';
import { dial, dialProxy, proxyCredentials, secure, type OpenRoute } from './dial';
import { hostProxyFor } from '../../home/host-proxy';
import { chooseRoute } from './route';

const DEFAULT_PORTS = { tunnel: 443, http: 80, https: 443 };
const CONNECT_TIMEOUT_MS = 30_000;

/** Answers what a task asked of its proxy. `authority` and `path` are as the task wrote them. */
export type EgressService = (call: EgressCall) => Promise<void>;

export interface EgressCall extends Exchange {
  task: OwnerId;
  kind: EgressKind;
  authority: string;
  path: string;
}

/** One connection or request. It has no URL, since those can hold secrets. */
export interface EgressAuditEntry extends Destination {
  task: OwnerId;
  /** `failed` was allowed, but could not be reached. */
  outcome: 'allowed' | 'refused' | 'failed';
  /** Null when allowed. */
  reason: string | null;
  /** For a refusal that the allowlist can lift. */
  remedy?: string;
}

export interface EgressOptions {
  /** Read for every connection, so that an edit applies at once. If it throws, nothing passes. */
  allowlist: () => readonly string[];
  /** Holds the host's own proxy settings. */
  env: NodeJS.ProcessEnv;
  /** For the host's proxy, and for requests whose TLS is the daemon's to do. */
  trust?: Trust;
  audit: (entry: EgressAuditEntry) => void;
  /** Told of each connection before anything is sent on it. */
  onConnect?: (socket: Socket) => void;
  /** A name's addresses; the system's resolver by default. */
  lookup?: (host: string) => Promise<string[]>;
}

/** The way out of a `proxied` environment. */
export function createEgress(options: EgressOptions): EgressService {
  return async (call) => {
    const authority = parseAuthority(call.authority);
    if (authority === null) {
      turnAway(call, 400, "lazy's proxy cannot read the host and port of this request.");
      return;
    }
    const destination = { host: authority.host, port: authority.port ?? DEFAULT_PORTS[call.kind] };
    const verdict = await attempt(call, destination, options);
    options.audit({ task: call.task, ...destination, ...verdict });
  };
}

async function attempt(
  call: EgressCall,
  destination: Destination,
  { allowlist, env, trust, onConnect, lookup = systemLookup }: EgressOptions,
): Promise<Pick<EgressAuditEntry, 'outcome' | 'reason' | 'remedy'>> {
  const name = formatDestination(destination);
  try {
    const route = await chooseRoute(destination, {
      allowlist: allowlist(),
      hostProxy: () => hostProxyFor(destination, call.kind === 'http' ? 'http' : 'https', env),
      lookup,
      ownAddresses,
    });
    if (route.kind === 'refused') {
      turnAway(call, 403, `lazy refused ${name} because ${route.reason}. ${route.remedy}`);
      return { outcome: 'refused', reason: route.reason, remedy: route.remedy };
    }
    await pass(call, destination, route, { trust, onConnect });
    return { outcome: 'allowed', reason: null };
  } catch (error) {
    const reason = describeFailure(error);
    turnAway(call, 502, `lazy could not reach ${name}: ${reason}`);
    return { outcome: 'failed', reason };
  }
}

async function pass(
  call: EgressCall,
  destination: Destination,
  route: OpenRoute,
  { trust, onConnect }: Pick<EgressOptions, 'trust' | 'onConnect'>,
): Promise<void> {
  // Proxies commonly allow CONNECT only to port 443, so plain HTTP goes to them as a request.
  const proxy = call.kind === 'http' && route.kind === 'proxy' ? route.proxy : null;
  const socket = await whileWanted(call, async (signal) => {
    if (proxy !== null) return dialProxy(proxy, signal, trust);
    const plain = await dial(destination, route, signal, trust);
    onConnect?.(plain);
    return call.kind === 'https' ? secure(plain, destination.host, signal, trust) : plain;
  });
  try {
    if (call.kind === 'tunnel') {
      carryTunnel(call, socket);
      return;
    }
    const host = formatDestination(destination).replace(
      RegExp(`:${DEFAULT_PORTS[call.kind]}$`),
      '',
    );
    await carryRequest(call, socket, {
      target: proxy === null ? call.path : `http://${host}${call.path}`,
      headers: { host, ...(proxy && proxyCredentials(proxy)) },
    });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Connects, unless that takes too long or the task stops waiting. */
async function whileWanted(
  { request: { stream } }: Exchange,
  connect: (signal: AbortSignal) => Promise<Socket>,
): Promise<Socket> {
  const giveUp = new AbortController();
  const onGone = (): void => giveUp.abort(new Error('the task stopped waiting'));
  const timer = setTimeout(() => giveUp.abort(new Error('it timed out')), CONNECT_TIMEOUT_MS);
  if (stream.destroyed) onGone();
  stream.once('close', onGone);
  try {
    giveUp.signal.throwIfAborted();
    return await connect(giveUp.signal);
  } catch (error) {
    throw giveUp.signal.aborted ? giveUp.signal.reason : error;
  } finally {
    clearTimeout(timer);
    stream.off('close', onGone);
  }
}

async function systemLookup(host: string): Promise<string[]> {
  return (await lookUpInDns(host, { all: true })).map(({ address }) => address);
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((list = []) => list.map((i) => i.address));
}

/** When every address of a host fails, the error has a code and no message. */
function describeFailure(error: unknown): string {
  return messageOf(error) || (errorCode(error) ?? 'the connection failed');
}
