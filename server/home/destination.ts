import { isIPv6 } from 'node:net';

export interface Destination {
  /** A lower-case ASCII name without a final dot, or an address in its one canonical form. */
  host: string;
  port: number;
}

/**
 * Parses `host`, `host:port`, `[v6]:port` or a bare IPv6 address. Every spelling of a host, such
 * as `0x7f.1` for 127.0.0.1, comes out the same, so that what is judged is what is dialled.
 */
export function parseAuthority(text: string): { host: string; port: number | null } | null {
  const [, name, digits] =
    /^(\[[\da-f:.]+\]|[^\s:/?#@\\[\]]+)(?::(\d{1,5}))?$/i.exec(isIPv6(text) ? `[${text}]` : text) ??
    [];
  if (name === undefined || !URL.canParse(`http://${name}`)) return null;
  const host = new URL(`http://${name}`).hostname.replace(/^\[|\]$|\.$/g, '');
  if (!isIPv6(host) && !/^(?=.{1,253}$)[\w-]+(\.[\w-]+)*$/.test(host)) return null;
  const port = digits === undefined ? null : Number(digits);
  return port === null || (port >= 1 && port <= 65535) ? { host, port } : null;
}

export function formatDestination({ host, port }: Destination): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** For an http or https URL. */
export function destinationOf({ hostname, port, protocol }: URL): Destination {
  const usualPort = protocol === 'https:' ? 443 : 80;
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || usualPort) };
}
