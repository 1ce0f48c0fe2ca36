import { Cell } from '../data/cell';
import type { PlatformHistory } from '../platform/platform';

export { taskHref } from '../../shared/dashboard-address';

export interface Address {
  path: string;
  /** Of the path, decoded. */
  parts: string[];
  query: URLSearchParams;
  /** Decoded, without its `#`. */
  fragment: string;
  /** `link` only if the person followed one: not on a reload, or on Back. */
  cause: 'load' | 'link' | 'history' | 'replace';
}

/** Where the page is. */
export class Router {
  readonly address: Cell<Address>;

  constructor(private readonly history: PlatformHistory) {
    this.address = new Cell(parseAddress(history.current(), 'load'));
    history.onChange(() => this.address.set(parseAddress(history.current(), 'history')));
  }

  go(href: string): void {
    const next = this.resolve(href);
    if (next !== this.history.current()) this.history.push(next);
    this.address.set(parseAddress(next, 'link'));
  }

  /** Changes the address without a step in the history, and without scrolling. */
  replace(href: string): void {
    this.history.replace(this.resolve(href));
    this.address.set(parseAddress(this.history.current(), 'replace'));
  }

  private resolve(href: string): string {
    const { pathname, search, hash } = new URL(href, urlOf(this.history.current()));
    return pathname + search + hash;
  }
}

/** The address with these parameters changed. Null removes one. */
export function withQuery(
  { path, query }: Address,
  changes: Record<string, string | null>,
): string {
  const next = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) next.delete(name);
    else next.set(name, value);
  }
  return next.size === 0 ? path : `${path}?${next.toString()}`;
}

function urlOf(address: string): URL {
  return new URL(`http://lazy.localhost${address}`);
}

function parseAddress(address: string, cause: Address['cause']): Address {
  const { pathname: path, searchParams: query, hash } = urlOf(address);
  const parts = path.split('/').filter(Boolean).map(decoded);
  return { path, parts, query, fragment: decoded(hash.slice(1)), cause };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A stray percent sign stands for itself.
    return text;
  }
}
