import { z } from 'zod';

/** Of JSON. A model pays for each byte, and agent CLIs cut or file away results of 20 KB and up. */
export const PAGE_BYTES = 16_000;

export const NEXT_OF_LAST = 'The "next" of the last answer, with the other arguments unchanged.';

/** The source's own cursor, then a count of its items, then a place inside an item. */
export const pageCursor = z
  .string()
  .regex(/^\d{1,15}(\.\d{1,15}){0,2}$/, 'must be the "next" of an earlier answer')
  .optional()
  .describe(NEXT_OF_LAST);

export interface Onward {
  next: string | null;
  more?: string;
}

type Source = (cursor: string | undefined) => Listing | Promise<Listing>;

interface Listing {
  items: object[];
  next?: string | null;
}

/** The end of every paged answer. */
export function onward(next: string | null): Onward {
  return next === null
    ? { next }
    : { next, more: `There is more. Repeat the call with "cursor": "${next}".` };
}

/** As many whole items as fit. One that is too long for a page comes in parts, marked `isPart`. */
export async function pageOf(
  source: Source,
  cursor: string | undefined,
): Promise<{ items: object[] } & Onward> {
  const [from = 0, skipped = 0, inside = 0] = cursor?.split('.').map(Number) ?? [];
  const { items, next = null } = await source(from === 0 ? undefined : String(from));
  const after = (count: number): string | null =>
    skipped + count < items.length ? `${from}.${skipped + count}` : next;
  const rest = items.slice(skipped);
  const whole = inside === 0 ? fitting(rest) : [];
  const [first] = rest;
  if (first === undefined || whole.length > 0)
    return { items: whole, ...onward(after(whole.length)) };

  const { part, end } = partOf(first, inside);
  const onwards = onward(end === null ? after(1) : `${from}.${skipped}.${end}`);
  return { items: [{ ...part, isPart: true }], ...onwards };
}

/** One object, in parts if it is too long for a page. */
export function inParts(value: object, cursor: string | undefined): object & Onward {
  const { part, end } = partOf(value, parseInt(cursor ?? '0'));
  return { ...part, ...onward(end === null ? null : String(end)) };
}

/** The first items that fit in `room` bytes. */
export function fitting<Item>(items: readonly Item[], room = PAGE_BYTES): Item[] {
  let size = 0;
  const end = items.findIndex((item) => (size += sizeOf(item) + 1) > room);
  return items.slice(0, end === -1 ? undefined : end);
}

/** The start of a text that fits in `room` bytes, never ending inside a character. */
export function startOf(text: string, room = PAGE_BYTES): string {
  let start = text.slice(0, Math.max(room, 0));
  for (let size; (size = sizeOf(start) - 2) > room && start !== '';) {
    start = start.slice(0, Math.floor((start.length * room) / size));
  }
  return start.length < text.length ? start.replace(/[\ud800-\udbff]$/, '') : start;
}

/** For an overview. `where` tells the reader how to get the whole text. */
export function clipped(text: string, room: number, where = ''): string {
  const start = startOf(text, room);
  if (start === text) return text;
  return `${start}\n[${text.length - start.length} more characters. ${where}`.trimEnd() + ']';
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/**
 * The fields that fit, in their own shape. A place counts the characters of texts, and one more for
 * each value, so that a part can begin in the middle of a text.
 */
function partOf(whole: object, start: number): { part: object; end: number | null } {
  const state = { place: 0, room: PAGE_BYTES, end: null as number | null };

  function takeLeaf(value: unknown): unknown {
    const text = typeof value === 'string' ? value : '';
    const { place } = state;
    state.place += text.length + 1;
    if (state.place <= start) return undefined;
    const skipped = Math.max(0, start - place);
    const rest = text.slice(skipped);
    const taken = startOf(rest, state.room);
    const isFull = state.room <= 0 || (taken === '' && rest !== '');
    if (isFull || taken !== rest) state.end = place + skipped + taken.length;
    if (isFull) return undefined;
    const leaf = typeof value === 'string' ? taken : value;
    state.room -= sizeOf(leaf);
    return leaf;
  }

  function take(value: unknown): unknown {
    if (state.end !== null || value === undefined) return undefined;
    const fields = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    if (fields.length === 0) return takeLeaf(value);
    const kept = fields.flatMap(([key, field]) => {
      const taken = take(field);
      if (taken === undefined) return [];
      state.room -= key.length + 4;
      return [[key, taken] as const];
    });
    if (kept.length === 0) return undefined;
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }

  const part = take(whole) ?? {};
  return { part, end: state.end };
}
