import type { IncomingHttpHeaders } from 'node:http2';
import { endToEndHeaders } from '../../shared/link';
import type { Credential } from './credentials';
import { decodedPath, segmentsOf } from './lenient-path';

export type Headers = Record<string, string | string[] | undefined>;

export interface PresentedToken {
  token: string;
  as: 'x-api-key' | 'bearer';
}

const NOT_SENT = ['cookie', 'authorization', 'x-api-key'];

/** Providers manage accounts here, and could be asked for a new, real key. */
const ACCOUNT_SEGMENTS = /^(?:oauth|organizations?)$/i;

export function presentedTokens(headers: IncomingHttpHeaders): PresentedToken[] {
  const key = headers['x-api-key'];
  const bearer = /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  return [
    ...(typeof key === 'string' ? [{ token: key, as: 'x-api-key' as const }] : []),
    ...(bearer === undefined ? [] : [{ token: bearer, as: 'bearer' as const }]),
  ];
}

/** Where a request goes, or null if its path could lead anywhere but to the endpoint's models. */
export function upstreamTarget(
  endpoint: string,
  path: string,
): { origin: string; path: string } | null {
  if (!/^(?:[/?][\x21-\x7e]*)?$/.test(path) || path.startsWith('//')) return null;
  const decoded = decodedPath(path);
  const isForbidden = (segment: string): boolean =>
    /^\.{2,}\s*$|%|\p{Cc}/u.test(segment) || ACCOUNT_SEGMENTS.test(segment);
  if (segmentsOf(decoded).some(isForbidden)) return null;

  const { origin, pathname } = new URL(endpoint);
  const base = path.startsWith('/') ? pathname.replace(/\/+$/, '') : pathname;
  // Agents send the version, and providers' own docs write it into the address too.
  return { origin, path: (path.startsWith('/v1/') ? base.replace(/\/v1$/, '') : base) + path };
}

export function upstreamHeaders(
  incoming: IncomingHttpHeaders,
  presented: PresentedToken,
  credential: Credential | null,
): Headers {
  const headers: Headers = Object.fromEntries(
    Object.entries(endToEndHeaders(incoming)).filter(
      ([name, value]) => !NOT_SENT.includes(name) && !String(value).includes(presented.token),
    ),
  );
  // The answer is searched for the credential, which compression would hide.
  headers['accept-encoding'] = 'identity';
  if (credential === null) return headers;
  if (credential.kind === 'oauth' || presented.as === 'bearer') {
    return { ...headers, authorization: `Bearer ${credential.secret}` };
  }
  return { ...headers, 'x-api-key': credential.secret };
}
