import { Refusal } from '../../../shared/refusal';
import type { ForgeLocation } from '../connection/locate';

export interface RequestAddress {
  number: number;
  /** Its repository, as `host/owner/name` in lower case. Null for a bare number. */
  place: string | null;
}

const HAS_SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
const STARTS_WITH_HOST = /^[\w-]+(?:(?:\.[\w-]+)+(?::\d+)?|:\d+)\//;
/** GitLab's own pages follow `/-/`, and its groups may be called anything. */
const GITLAB_PAGE = /^((?:\/[^/]+){2,}?)\/-\/merge_requests\/(\d{1,9})(?:[/.]|$)/;
const OTHER_PAGE = /^((?:\/[^/]+){2,}?)\/(?:pulls?|merge_requests)\/(\d{1,9})(?:[/.]|$)/;

/** Null for what may be a branch. The address is only read, and never dialled. */
export function parseRequestAddress(text: string): RequestAddress | null {
  if (/^[#!]\d{1,9}$/.test(text)) return { number: Number(text.slice(1)), place: null };
  const hasScheme = HAS_SCHEME.test(text);
  if (!hasScheme && !STARTS_WITH_HOST.test(text)) return null;

  const whole = hasScheme ? text : `https://${text}`;
  const { host = '', pathname = '' } = URL.canParse(whole) ? new URL(whole) : {};
  const [, path, number] = GITLAB_PAGE.exec(pathname) ?? OTHER_PAGE.exec(pathname) ?? [];
  if (path !== undefined) {
    return { number: Number(number), place: `${host.replace(/^www\./, '')}${path}`.toLowerCase() };
  }
  if (!hasScheme) return null;
  // The text is left out, since an address can hold a password.
  throw new Refusal('not_a_request', 'That address is not the page of a pull request.', {
    next: 'Give one that ends in /pull/NUMBER, /pulls/NUMBER or /merge_requests/NUMBER, or the name of a branch.',
  });
}

/** The `place` of the project's own requests, going by its API's address. */
export function placeOf({ host, apiUrl, repository }: ForgeLocation): string {
  const root = new URL(apiUrl).pathname.replace(/(?:\/api\/v\d+)?\/*$/, '');
  return `${host}${root}/${repository}`.toLowerCase();
}
