import { isIP } from 'node:net';
import { parseAuthority, type Destination } from '../../home/destination';

/** A null port stands for every port. */
export type AllowlistEntry =
  | { kind: 'any'; port: number | null }
  | { kind: 'subdomains' | 'exact'; host: string; port: number | null };

/** `named` is the only standing that opens an address which is not public. */
export type Standing = 'named' | 'covered' | 'unlisted';

/** Parses `*`, `*.domain`, a name or an address, each with an optional port. Null if it is none. */
export function parseAllowlistEntry(text: string): AllowlistEntry | null {
  const entry = text.trim();
  if (/^\*(:\d+)?$/.test(entry)) {
    const authority = parseAuthority(entry.replace('*', 'any'));
    return authority && { kind: 'any', port: authority.port };
  }
  if (entry.startsWith('*.')) {
    const authority = parseAuthority(entry.slice(2));
    return authority && !isIP(authority.host) ? { kind: 'subdomains', ...authority } : null;
  }
  const authority = parseAuthority(entry);
  return authority && { kind: 'exact', ...authority };
}

/** An empty list covers every host. An entry that cannot be parsed covers none. */
export function standingOf({ host, port }: Destination, allowlist: readonly string[]): Standing {
  if (allowlist.length === 0) return 'covered';
  const entries = allowlist
    .flatMap((text) => parseAllowlistEntry(text) ?? [])
    .filter((entry) => entry.port === null || entry.port === port);
  if (entries.some((entry) => entry.kind === 'exact' && entry.host === host)) return 'named';
  const isCovered = entries.some(
    (entry) =>
      entry.kind === 'any' || (entry.kind === 'subdomains' && host.endsWith(`.${entry.host}`)),
  );
  return isCovered ? 'covered' : 'unlisted';
}
