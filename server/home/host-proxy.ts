import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { parseAuthority, type Destination } from './destination';

/** The proxy that the host's own settings name for a destination, or null to go directly. */
export function hostProxyFor(
  destination: Destination,
  scheme: 'http' | 'https',
  env: NodeJS.ProcessEnv,
): URL | null {
  const setting = (name: string): string | undefined =>
    [env[name], env[name.toUpperCase()]].map((value) => value?.trim()).find(Boolean);
  const proxy = setting(`${scheme}_proxy`) ?? setting('all_proxy');
  const exceptions = (setting('no_proxy') ?? '').split(/[\s,]+/);
  if (proxy === undefined || exceptions.some((entry) => excepts(entry, destination))) return null;

  const text = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(text) || !URL.canParse(text)) {
    // The value stays out of the message, since it may hold a password.
    throw new Error("the host's proxy setting is not an http or https URL");
  }
  return new URL(text);
}

function excepts(entry: string, { host, port }: Destination): boolean {
  if (entry === '*') return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = isIP(host) ? ipaddr.parse(host) : null;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const exception = parseAuthority(entry.replace(/^\*?\./, ''));
  if (exception === null || (exception.port ?? port) !== port) return false;
  return host === exception.host || host.endsWith(`.${exception.host}`);
}
