import { Refusal } from './refusal';

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const SPAN = /^(\d{1,6}(?:\.\d+)?)([smhdw])$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/;

export const SINCE_FORMS = 'a span such as 30m, 2h or 7d, or a date such as 2026-03-14';

/**
 * The moment that a span reaches back to or a date names, in milliseconds since the epoch. A date
 * without a zone is local.
 */
export function parseSince(text: string, now = Date.now()): number {
  const moment = momentOf(text.trim(), now);
  if (moment === null || moment > now) {
    const fault = moment === null ? 'is neither a span of time nor a date' : 'is in the future';
    throw new Refusal('invalid_since', `"${text}" ${fault}.`, { next: `Give ${SINCE_FORMS}.` });
  }
  return moment;
}

/** The same for any date, in the future too. Null for what is neither a span nor a date. */
export function momentOf(text: string, now: number): number | null {
  return spanStart(text, now) ?? dateStart(text);
}

/** The same for the end of a period: a date without a time includes its day. It is never after now. */
export function parseUntil(text: string, now = Date.now()): number {
  const start = dateStart(text.trim());
  if (start === null) return parseSince(text, now);
  const end = new Date(start);
  if (DATE.exec(text.trim())?.[2] === undefined) end.setHours(23, 59, 59, 999);
  return Math.min(end.getTime(), now);
}

function spanStart(text: string, now: number): number | null {
  const [, amount, unit] = SPAN.exec(text) ?? [];
  if (unit === undefined) return null;
  return Math.max(0, now - Math.round(Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]));
}

function dateStart(text: string): number | null {
  const [, day, clock = '00:00'] = DATE.exec(text) ?? [];
  const moment = Date.parse(`${day ?? ''}T${clock}`);
  if (day === undefined || Number.isNaN(moment)) return null;
  // Date.parse takes 30 February for a day in March.
  return new Date(day).toISOString().startsWith(day) ? Math.max(0, moment) : null;
}
