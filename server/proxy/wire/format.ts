import type { Fields } from './json';
import type { Piece, Raw } from './server-sent-events';

/** What the agent gets for an event, or null while a call that it is part of is not whole. */
export type Release = () => Raw | null;

/** The reader of one wire format, for one answer. */
export interface Format {
  /** What its clients take for a sign of life, and otherwise ignore. */
  readonly keepAlive: Raw;
  claims(event: Piece): boolean;
  take(event: Piece): Release;
  /** For an answer that is not streamed. Returns its argument if nothing has to change. */
  whole(answer: Fields): Fields;
}

/** A streamed call whose events are its own. */
export interface HeldCall {
  /** Undefined until it is judged, and null if it is allowed. */
  replacement?: Raw | null;
}

/** A denied call's whole replacement takes the place of its first event. */
export function partOf(call: HeldCall, event: Piece, place: 'first' | 'later'): Release {
  return () => {
    if (call.replacement === undefined) return null;
    if (call.replacement === null) return event.raw;
    return place === 'first' ? call.replacement : '';
  };
}

/** Maps a list, and gives null if no entry changed. */
export function changedList(list: Fields[], change: (entry: Fields) => Fields): Fields[] | null {
  const changed = list.map(change);
  return changed.some((entry, index) => entry !== list[index]) ? changed : null;
}
