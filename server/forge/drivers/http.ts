import { createHash } from 'node:crypto';
import { z } from 'zod';
import { exchange, type Method, type RawReply, type RawRequest, withoutToken } from './exchange';
import { ForgeFailure } from './forge-failure';
import { readTail } from './log-tail';
import { endsOnFullPage, nextPage } from './paging';
import { rateLimitedUntil } from './rate-limit';
import { Reply } from './reply';
import { type ForgeSite, tokenRemedy } from './site';

export type { ForgeSite, Reply };

export type Query = Record<string, string | number | boolean | undefined>;

export interface Asking {
  query?: Query;
  /** Sent as JSON. */
  body?: unknown;
  /** Statuses that the driver reads itself. Any other but a success is thrown, as a rate limit always is. */
  allow?: number[];
}

const USER_AGENT = { 'user-agent': 'lazy' };
const MOST_REDIRECTS = 5;
const MOST_PAGES = 200;
const LOG_TAIL_BYTES = 256 * 1024;

/**
 * A forge's API. A path starts with `/` and is added to `site.apiUrl`, unless it is a whole URL of
 * the same origin. The token goes to that origin and to no other.
 */
export class ForgeHttp {
  private readonly origin: string;
  private readonly account: string;
  private readonly headers: Record<string, string>;

  /** `headers` go with every request, over `authorization: Bearer TOKEN` and `accept`. Lower-case names. */
  constructor(
    private readonly site: ForgeSite,
    headers: Record<string, string> = {},
  ) {
    this.origin = new URL(site.apiUrl).origin;
    this.account = `${this.origin} ${createHash('sha256').update(site.token).digest('hex')}`;
    this.headers = {
      accept: 'application/json',
      authorization: `Bearer ${site.token}`,
      ...USER_AGENT,
      ...headers,
    };
  }

  async get<T>(path: string, schema: z.ZodType<T>, query?: Query): Promise<T> {
    return (await this.ask('GET', path, { query })).parse(schema);
  }

  /** Null for a 404. */
  async find<T>(path: string, schema: z.ZodType<T>, query?: Query): Promise<T | null> {
    const reply = await this.ask('GET', path, { query, allow: [404] });
    return reply.isOk ? reply.parse(schema) : null;
  }

  async send<T>(method: Method, path: string, body: unknown, schema: z.ZodType<T>): Promise<T> {
    return (await this.ask(method, path, { body })).parse(schema);
  }

  /** Every item of a list whose pages are arrays. The page size goes in `query`. */
  list<T>(path: string, item: z.ZodType<T>, query?: Query): Promise<T[]> {
    return this.listIn(path, z.array(item), query);
  }

  /** The same where `page` has to take the items out of an object. */
  async listIn<T>(path: string, page: z.ZodType<T[]>, query?: Query): Promise<T[]> {
    const items: T[] = [];
    for await (const some of this.pages(path, page, query)) items.push(...some);
    return items;
  }

  /** Page by page, for a search that can stop early. */
  async *pages<T>(path: string, page: z.ZodType<T[]>, query?: Query): AsyncGenerator<T[]> {
    let url: URL | null = this.urlOf(path, query);
    for (let count = 0, seen = 0; url !== null; count++) {
      if (count === MOST_PAGES) {
        throw new ForgeFailure(
          'forge_refused',
          `The forge's list at ${url.pathname} has more than ${MOST_PAGES} pages, which is more than lazy reads.`,
          { next: 'Read it on the forge.' },
        );
      }
      const reply = await this.ask('GET', url.href);
      const items = reply.parse(page);
      yield items;
      seen += items.length;
      url = nextPage(url, reply.headers, items.length === 0 ? Infinity : seen);
    }
  }

  async ask(method: Method, path: string, { query, body, allow }: Asking = {}): Promise<Reply> {
    const url = this.urlOf(path, query);
    const request: RawRequest = { method, url, headers: this.headers };
    if (body !== undefined) {
      request.body = JSON.stringify(body);
      request.headers = { ...this.headers, 'content-type': 'application/json' };
    }
    let raw = await this.exchangeWithForge(request);
    for (let count = 0; count < MOST_REDIRECTS; count++) {
      const target = redirectOf(raw, request.url);
      // A renamed repository redirects. A 303 alone asks for another method.
      if (target?.origin !== this.origin || (raw.status === 303 && method !== 'GET')) break;
      request.url = target;
      raw = await this.exchangeWithForge(request);
    }
    const reply = new Reply(raw, `${method} ${url.pathname}`, this.site);
    if (reply.isOk || allow?.includes(reply.status)) return reply;
    throw reply.failure();
  }

  /** The end of a log, from wherever the forge keeps it. Null if it is gone, empty or not for this token. */
  async tail(path: string, limit = LOG_TAIL_BYTES): Promise<string | null> {
    const first = this.urlOf(path);
    let url = first;
    let isAway = false;
    let range: Record<string, string> = { range: `bytes=-${limit}` };
    for (let count = 0; ; count++) {
      const request: RawRequest = {
        method: 'GET',
        url,
        headers: { ...(isAway ? USER_AGENT : this.headers), ...range },
        read: (body) => readTail(body, limit),
      };
      const raw = await (isAway ? exchange(this.site, request) : this.exchangeWithForge(request));
      // A sign-in page is no log.
      if (raw.status < 300 && raw.headers['content-type']?.startsWith('text/html')) return null;
      if (raw.status < 300) return withoutToken(raw.text, this.site.token) || null;
      const target = redirectOf(raw, url);
      const mayFollow = target?.protocol === 'https:' || target?.protocol === url.protocol;
      if (target && mayFollow && count < MOST_REDIRECTS) {
        url = target;
        isAway ||= target.origin !== this.origin;
      } else if ('range' in range && [400, 416].includes(raw.status)) {
        // Not every store can count from the end.
        range = {};
      } else if ([403, 404, 410].includes(raw.status) || (isAway && raw.status < 500)) {
        return null;
      } else {
        throw new Reply(raw, `GET ${first.pathname}`, this.site).failure();
      }
    }
  }

  private async exchangeWithForge(request: RawRequest): Promise<RawReply> {
    const { replies, limitedUntil } = this.site.network;
    if (/[^!-~]/.test(this.site.token)) {
      throw new ForgeFailure(
        'forge_token_rejected',
        'The forge token has a space or another character that no token has.',
        tokenRemedy(this.site),
      );
    }
    const waitingUntil = limitedUntil.get(this.account) ?? 0;
    if (waitingUntil > this.site.network.now()) throw this.rateLimited(waitingUntil);
    limitedUntil.delete(this.account);

    const key = request.method === 'GET' && !request.read && `${this.account} ${request.url.href}`;
    const known = key ? replies.get(key) : undefined;
    const headers = known ? { ...request.headers, 'if-none-match': known.etag } : request.headers;
    const raw = await exchange(this.site, { ...request, headers });

    const until = rateLimitedUntil(raw, this.site.network.now());
    if (until !== null) {
      limitedUntil.set(this.account, until);
      throw this.rateLimited(until);
    }
    if (known && raw.status === 304) {
      return { status: 200, headers: { ...known.headers, ...raw.headers }, text: known.text };
    }
    const { etag } = raw.headers;
    if (key && raw.status === 200) {
      if (etag && !endsOnFullPage(request.url, raw)) replies.set(key, { ...raw, etag });
      else replies.delete(key);
    }
    return raw;
  }

  private rateLimited(until: number): ForgeFailure {
    const time = new Date(until).toISOString().replace(/\.\d+/, '');
    return new ForgeFailure(
      'forge_rate_limited',
      `${new URL(this.origin).host} takes no more requests with this token until ${time}.`,
      { next: 'Wait until then, and try again.' },
      until,
    );
  }

  private urlOf(path: string, query: Query = {}): URL {
    const url = new URL(path.startsWith('/') ? this.site.apiUrl.replace(/\/+$/, '') + path : path);
    if (url.origin !== this.origin) throw new Error(`${url.origin} is not the forge's address.`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }
}

function redirectOf({ status, headers: { location } }: RawReply, from: URL): URL | null {
  const isRedirect = [301, 302, 303, 307, 308].includes(status) && location !== undefined;
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : null;
}
