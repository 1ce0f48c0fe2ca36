import type { RawReply } from './exchange';

type Headers = RawReply['headers'];

/**
 * The page after `url`, once `seen` items have been read. Only the query is taken from a link: a
 * forge behind a proxy often names an address that is not the one that it is reached at.
 */
export function nextPage(url: URL, headers: Headers, seen: number): URL | null {
  const next = new URL(url);
  const link = nextLink(headers);
  if (link !== undefined && URL.canParse(link, url.href)) {
    next.search = new URL(link, url).search;
  } else if (headers['x-next-page']) {
    next.searchParams.set('page', headers['x-next-page']);
  } else if (Number(headers['x-total-count']) > seen) {
    // Some of Gitea's lists say only how long they are.
    next.searchParams.set('page', String(Number(url.searchParams.get('page') ?? 1) + 1));
  } else {
    return null;
  }
  return next;
}

/** Such a page keeps its ETag when the list grows, and a 304 need not tell of the page after it. */
export function endsOnFullPage(url: URL, { headers, text }: RawReply): boolean {
  if (nextLink(headers) !== undefined || headers['x-next-page'] || !text.startsWith('[')) {
    return false;
  }
  const size = url.searchParams.get('per_page') ?? url.searchParams.get('limit');
  try {
    return size !== null && (JSON.parse(text) as unknown[]).length >= Number(size);
  } catch {
    // Whoever reads the reply reports that.
    return false;
  }
}

function nextLink(headers: Headers): string | undefined {
  return /<([^<>]*)>[^<]*?;\s*rel="?next\b/.exec(headers.link ?? '')?.[1];
}
