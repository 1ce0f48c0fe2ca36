import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/**
 * Whom a request is counted against. A proxy appends its own peer to `X-Forwarded-For`, and
 * whatever stands before the last proxy's entry is the client's own claim.
 */
export function clientAddress(
  peer: string | undefined,
  forwardedFor: string | string[] | undefined,
  trustedProxies: readonly string[],
): string {
  const direct = parse(peer ?? '');
  if (direct === null) return 'unknown';
  const hops = isTrustedProxy(peer, trustedProxies) ? String(forwardedFor ?? '').split(',') : [];
  let client = direct;
  for (const hop of hops.reverse().map(parse)) {
    client = hop ?? client;
    if (hop === null || !isAmong(hop, trustedProxies)) break;
  }
  if (client instanceof ipaddr.IPv4) return client.toString();
  // One subscriber has a whole /64 to choose from.
  return `${new ipaddr.IPv6([...client.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`;
}

export function isTrustedProxy(peer: string | undefined, trusted: readonly string[]): boolean {
  const address = parse(peer ?? '');
  return address !== null && (address.range() === 'loopback' || isAmong(address, trusted));
}

/** Some proxies add the client's port. */
function parse(text: string): Address | null {
  const address = text.trim().replace(/^(?:\[(.*)\]|([\d.]+))(?::\d+)?$/, '$1$2');
  return isIP(address) !== 0 && ipaddr.isValid(address) ? ipaddr.process(address) : null;
}

function isAmong(address: Address, ranges: readonly string[]): boolean {
  return ranges.some((range) => {
    if (!range.includes('/')) return parse(range)?.toString() === address.toString();
    const [network, bits] = ipaddr.parseCIDR(range);
    return network.kind() === address.kind() && address.match(network, bits);
  });
}
