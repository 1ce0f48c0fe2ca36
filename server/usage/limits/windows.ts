import type { ModelRequestEvent } from '../../proxy/traffic';
import type { UsageWindow } from '../../store/account-table';

type Headers = ModelRequestEvent['headers'];

/** Not `overage` or a single model's window, neither of which stops the whole account. */
const ANTHROPIC_WINDOW = /^anthropic-ratelimit-unified-(\d{1,3}[hd])-utilization$/;
const LONGEST_WINDOW_MS = 400 * 86_400_000;
const MOST_WINDOWS = 8;
const REFRESH_MS = 60_000;
/** A reset that is given as a delay comes out a little different with each answer. */
const JITTER_MS = 5000;

/** The subscription windows in an answer's headers. An API key's limits per minute are not read. */
export function windowsIn(headers: Headers, now: number): UsageWindow[] {
  const window = (name: string, percent: number | null, reset: number | null): UsageWindow[] => {
    if (percent === null) return [];
    const resetsAt = reset !== null && reset > 0 && reset < now + LONGEST_WINDOW_MS ? reset : null;
    return [{ name, usedPercent: Math.round(percent * 100) / 100, resetsAt, seenAt: now }];
  };
  const anthropic = Object.keys(headers).flatMap((header) => {
    const name = ANTHROPIC_WINDOW.exec(header)?.[1];
    const fraction = numberIn(headers[header]);
    if (name === undefined || fraction === null) return [];
    const reset = instantIn(headers[`anthropic-ratelimit-unified-${name}-reset`]);
    return window(name, fraction * 100, reset);
  });
  const codex = ['primary', 'secondary'].flatMap((slot) => {
    const field = (name: string): Headers[string] => headers[`x-codex-${slot}-${name}`];
    const minutes = numberIn(field('window-minutes'));
    // A plan that lacks the window sends it with zeros.
    if (minutes === 0) return [];
    const delay = numberIn(field('reset-after-seconds'));
    const reset = instantIn(field('reset-at')) ?? (delay ? now + Math.ceil(delay * 1000) : null);
    return window(
      minutes === null ? slot : spanName(minutes),
      numberIn(field('used-percent')),
      reset,
    );
  });
  return [...anthropic, ...codex].slice(0, MOST_WINDOWS);
}

/** `known` with what has been `seen` since, or null if that is not worth a write. */
export function withNews(known: UsageWindow[], seen: UsageWindow[]): UsageWindow[] | null {
  const isNews = ({ name, usedPercent, resetsAt, seenAt }: UsageWindow): boolean => {
    const last = known.find((each) => each.name === name);
    return (
      last?.usedPercent !== usedPercent ||
      Math.abs((last.resetsAt ?? 0) - (resetsAt ?? 0)) > JITTER_MS ||
      (last.resetsAt !== resetsAt && (last.resetsAt ?? Infinity) <= seenAt) ||
      seenAt - last.seenAt > REFRESH_MS
    );
  };
  if (!seen.some(isNews)) return null;
  const kept = known.filter(({ name }) => seen.every((each) => each.name !== name));
  return [...seen, ...kept].slice(0, MOST_WINDOWS);
}

function spanName(minutes: number): string {
  if (minutes % 1440 === 0) return `${minutes / 1440}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}

function numberIn(value: Headers[string]): number | null {
  return typeof value === 'string' && /^\d{1,12}(\.\d+)?$/.test(value) ? Number(value) : null;
}

/** From seconds since the epoch, or from a date. */
function instantIn(value: Headers[string]): number | null {
  const seconds = numberIn(value);
  if (seconds !== null) return seconds === 0 ? null : Math.ceil(seconds * 1000);
  const time = typeof value === 'string' && /\d\d:\d\d/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? null : time;
}
