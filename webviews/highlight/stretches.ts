import type { Colour, LineColours } from './colours';

export type Offsets = [start: number, end: number];

export interface Stretch {
  text: string;
  colour: Colour;
  isChanged: boolean;
  /** A character that would show nothing or reorder the line. `text` is its escape. */
  isHidden: boolean;
}

/** All but tabs, and the joiners that emoji and some scripts need. */
const HIDDEN = /(?![\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Cuts a line wherever its colour changes, a changed word begins or ends, or a character hides. */
export function stretchesOf(
  text: string,
  colours: LineColours = [],
  changed: readonly Offsets[] = [],
): Stretch[] {
  const hidden = new Map(
    [...text.matchAll(HIDDEN)].map(({ index, 0: found }) => [index, index + found.length]),
  );
  const cuts = [
    text.length,
    ...colours.map(([end]) => end),
    ...changed.flat(),
    ...[...hidden].flat(),
  ];
  const ends = [...new Set(cuts)].filter((end) => end > 0 && end <= text.length);
  return ends
    .sort((one, other) => one - other)
    .map((end, index) => {
      const start = ends[index - 1] ?? 0;
      const isHidden = hidden.has(start);
      return {
        text: isHidden ? escaped(text.codePointAt(start) ?? 0) : text.slice(start, end),
        colour: colours.find(([until]) => until > start)?.[1] ?? 'plain',
        isChanged: changed.some(([from, to]) => from <= start && start < to),
        isHidden,
      };
    });
}

/** The same escapes in a text of several lines. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (found) =>
    found === '\n' ? found : escaped(found.codePointAt(0) ?? 0),
  );
}

function escaped(codePoint: number): string {
  const digits = codePoint.toString(16).padStart(4, '0');
  return digits.length > 4 ? `\\u{${digits}}` : `\\u${digits}`;
}
