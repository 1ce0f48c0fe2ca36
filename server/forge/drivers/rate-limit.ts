import type { RawReply } from './exchange';

/** GitHub's advice for a limit that names no time. */
const DEFAULT_WAIT_MS = 60_000;
const SHORTEST_WAIT_MS = 1000;
/** No forge counts over more than an hour, so a later time comes from a wrong clock. */
const LONGEST_WAIT_MS = 3600_000;

/** When to ask again, if the reply turns a request away for coming too often. */
export function rateLimitedUntil({ status, headers, text }: RawReply, now: number): number | null {
  const isSpent = (headers['x-ratelimit-remaining'] ?? headers['ratelimit-remaining']) === '0';
  const isLimit =
    status === 429 ||
    (status === 403 && (isSpent || 'retry-after' in headers || /rate limit/i.test(text)));
  if (!isLimit) return null;
  // GitHub names the end of its hour in every reply, also when another limit was reached.
  const reset = isSpent ? headers['x-ratelimit-reset'] : undefined;
  const wait =
    waitFor(headers['retry-after'], headers, now) ??
    waitFor(reset ?? headers['ratelimit-reset'], headers, now) ??
    DEFAULT_WAIT_MS;
  return now + bounded(wait);
}

/** When a forge that is down says that it will be back. */
export function retryAfter({ headers }: RawReply, now: number): number | null {
  const wait = waitFor(headers['retry-after'], headers, now);
  return wait === null ? null : now + bounded(wait);
}

/** From seconds to wait, seconds since the epoch, or a date. */
function waitFor(
  value: string | undefined,
  headers: RawReply['headers'],
  now: number,
): number | null {
  if (value === undefined) return null;
  if (/^\d{1,8}$/.test(value)) return Number(value) * 1000;
  const time = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value);
  if (Number.isNaN(time)) return null;
  // The time is by the forge's clock, which this machine's need not agree with.
  const forgesNow = Date.parse(headers.date ?? '');
  return time - (Math.abs(forgesNow - now) > 5000 ? forgesNow : now);
}

function bounded(wait: number): number {
  return Math.min(Math.max(wait, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}
