import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/**
 * Whom a request is counted against. A proxy appends its own peer to `X-Forwarded-For`, and
 * whatever stands before that is the client's own claim.
 */
export function clientAddress(
  peer: string | undefined,
  forwardedFor: string | string[] | undefined,
  trustedProxies: readonly string[],
): string {
  const direct = parse(peer ?? '');
  if (direct === null) return 'unknown';
  const isProxy = direct.range() === 'loopback' || isAmong(direct, trustedProxies);
  const last = [forwardedFor ?? []].flat().join().split(',').at(-1) ?? '';
  const client = (isProxy ? parse(last) : null) ?? direct;
  if (client instanceof ipaddr.IPv4) return client.toString();
  // One subscriber has a whole /64 to choose from.
  return `${new ipaddr.IPv6([...client.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`;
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
