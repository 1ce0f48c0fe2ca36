import { isIP } from 'node:net';
import { classifyAddress } from './address-rules';
import { standingOf } from './allowlist';
import { formatDestination, type Destination } from '../../home/destination';

const SETTING = 'proxy.policy.egress_allowlist in lazy.toml';

export type Route =
  | { kind: 'direct'; addresses: string[] }
  | { kind: 'proxy'; proxy: URL }
  | { kind: 'refused'; reason: string; remedy: string };

export interface Surroundings {
  allowlist: readonly string[];
  hostProxy: () => URL | null;
  lookup: (host: string) => Promise<string[]>;
  /** This machine's own addresses, which lead to its services even when they are public. */
  ownAddresses: () => string[];
}

/** Decides whether and how to reach a destination. Rejects if its name does not resolve. */
export async function chooseRoute(destination: Destination, around: Surroundings): Promise<Route> {
  const { host } = destination;
  const standing = standingOf(destination, around.allowlist);
  // Before DNS, since a look-up alone can carry data out.
  if (standing === 'unlisted') {
    // Without its port, an entry for this machine or its network would open every service there.
    const entry = isIP(host) || isLocalName(host) ? formatDestination(destination) : host;
    return { kind: 'refused', reason: 'it is not listed', remedy: `Add "${entry}" to ${SETTING}.` };
  }

  let addresses: string[];
  try {
    addresses = await resolve(host, around);
  } catch (error) {
    // On some networks only the proxy can resolve outside names, and those have a dot.
    const proxy = standing === 'named' || host.includes('.') ? around.hostProxy() : null;
    if (proxy === null) throw error;
    return { kind: 'proxy', proxy };
  }

  const objections = standing === 'named' ? [] : objectionsTo(addresses, around.ownAddresses());
  const allowed = addresses.filter((_, index) => objections[index] === undefined);
  // Loopback means this machine, and to a proxy it would mean the proxy's.
  const isLocal = allowed.every((address) => classifyAddress(address) === 'loopback');
  const proxy = isLocal ? null : around.hostProxy();
  // A proxy picks among the addresses by itself, so all of them have to pass.
  const objection = objections.find((text) => text !== undefined);
  if (objection !== undefined && (allowed.length === 0 || proxy !== null)) {
    const keepOpen = around.allowlist.length === 0 ? ', with "*" to keep public hosts open' : '';
    return {
      kind: 'refused',
      reason: `it ${isIP(host) ? 'is' : 'resolves to'} ${objection}`,
      remedy: `Add "${formatDestination(destination)}" to ${SETTING}${keepOpen}.`,
    };
  }
  return proxy === null ? { kind: 'direct', addresses: allowed } : { kind: 'proxy', proxy };
}

function isLocalName(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost');
}

async function resolve(host: string, { lookup }: Surroundings): Promise<string[]> {
  if (isIP(host)) return [host];
  if (isLocalName(host)) return ['127.0.0.1', '::1'];
  const addresses = await lookup(host);
  if (addresses.length === 0) throw new Error('its name has no address');
  return addresses;
}

function objectionsTo(addresses: string[], own: string[]): (string | undefined)[] {
  const ownForms = own.flatMap((address) => [address, ...mappedForms(address)]);
  return addresses.map((address) => {
    const kind = classifyAddress(address);
    if (kind !== 'public') return `${kind === 'unspecified' ? 'an' : 'a'} ${kind} address`;
    return ownForms.includes(address) ? "one of this machine's own addresses" : undefined;
  });
}

/** An IPv4 address within IPv6, as DNS gives it and as a URL does. */
function mappedForms(address: string): string[] {
  if (isIP(address) !== 4) return [];
  const dotted = `::ffff:${address}`;
  return [dotted, new URL(`http://[${dotted}]`).hostname.slice(1, -1)];
}
