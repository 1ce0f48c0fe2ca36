import { fileName } from '../../shared/plain-text';
import type { DraftPlace } from '../../shared/protocol/drafts';
import type { Input } from '../../shared/protocol/methods';
import type { Box } from '../review/drafts';
import { hashOf } from '../review/hash';

const PREFIX = 'web:';
const LONGEST_QUOTE = 10_000;

export interface LinesPlace {
  on: 'lines';
  /** On the old side of a rename, the old name. */
  file: string;
  side: 'old' | 'new';
  line: number;
  endLine: number;
  /** The `from` and `to` of the diff on screen. */
  from: string;
  head: string;
  /** A box on a rendered document or diagram is another than the one on its lines. */
  via?: 'document' | 'diagram';
}

/**
 * What a comment box is about. On the `task`, a comment is a note, and `verifying` is the turn
 * whose steps the box stands under.
 */
export type Place =
  | LinesPlace
  | { on: 'prose'; quote: string; section: string | null }
  | { on: 'thread'; thread: number }
  | { on: 'task'; verifying?: number };

/** The name of the place's draft. A passage's words may not fit, so they go beside it. */
export function boxOf(place: Place): string {
  if (place.on === 'prose')
    return named({ ...place, quote: hashOf(place.quote.slice(0, LONGEST_QUOTE)) });
  return named(place);
}

export function draftPlaceOf(place: Place): DraftPlace {
  if (place.on === 'prose') return { quote: place.quote.slice(0, LONGEST_QUOTE) };
  if (place.on !== 'lines') return place.on === 'thread' ? { thread: place.thread } : {};
  const { file, side, line, endLine } = place;
  return { file, side, line, endLine };
}

/** Null for a box that is not a comment's. */
export function placeOf(name: string, { place: beside }: Box): Place | null {
  if (!name.startsWith(`${PREFIX}{`)) return null;
  const place = JSON.parse(name.slice(PREFIX.length)) as Place;
  return place.on === 'prose' ? { ...place, quote: beside?.quote ?? '' } : place;
}

export function anchorOf(
  place: Place,
): Pick<Input<'lazy/threads/post'>, 'lines' | 'prose' | 'thread'> {
  if (place.on === 'prose')
    return { prose: { quote: place.quote, section: place.section ?? undefined } };
  if (place.on !== 'lines') return place.on === 'thread' ? { thread: place.thread } : {};
  const { file, side, line, endLine, head, from } = place;
  return { lines: { file, side, line, endLine, head, from } };
}

/** Words on the task have no anchor, so those typed under the steps say where they come from. */
export function messageOf(place: Place, body: string): string {
  if (place.on !== 'task' || place.verifying === undefined) return body;
  return `While verifying turn ${place.verifying}:\n\n${body}`;
}

export function linesText({
  file,
  side,
  line,
  endLine,
}: Pick<LinesPlace, 'file' | 'side' | 'line' | 'endLine'>): string {
  return `${fileName(file)}:${line}${endLine > line ? `–${endLine}` : ''}${side === 'old' ? ' (old)' : ''}`;
}

/** The id of a diff's line, which a link to it names. */
export function lineId(file: string, side: 'old' | 'new', line: number): string {
  return `l-${file}-${side}-${line}`;
}

/** The fields in a fixed order, since boxes are compared by name. */
function named(place: Place): string {
  return PREFIX + JSON.stringify(place, Object.keys(place).sort());
}
