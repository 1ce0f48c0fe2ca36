import { plainText } from '../../../shared/plain-text';
import type { SearchHit } from '../../../shared/protocol/search';
import { isBoundary, type Occurrence } from './occurrences';

const CHARACTERS = 200;
const LEAD_CHARACTERS = 50;
/** How far an end is moved to spare a word. */
const SLACK = 15;
/** A term of up to so many characters is inside many words by chance. */
const SHORT_TERM = 2;

export interface Found {
  text: string;
  /** A list for each term. */
  occurrences: readonly (readonly Occurrence[])[];
}

/** Leaves out a short term inside a word, unless there would be nothing to mark. */
export function worthMarking(
  text: string,
  occurrences: Found['occurrences'],
): Found['occurrences'] {
  const isTelling = ({ start, end }: Occurrence): boolean =>
    end - start > SHORT_TERM || (isBoundary(text, start) && isBoundary(text, end));
  const telling = occurrences.map((some) => some.filter(isTelling));
  return telling.some((some) => some.length > 0) ? telling : occurrences;
}

/** A commit's text ends in a line with its id, which is shown only for a term that nothing else has. */
export function withoutCommitId({ text, occurrences }: Found): Found {
  const message = text.slice(0, text.lastIndexOf('\n'));
  const isInMessage = ({ end }: Occurrence): boolean => end <= message.length;
  if (occurrences.some((some) => some.length > 0 && !some.some(isInMessage)))
    return { text, occurrences };
  return { text: message, occurrences: occurrences.map((some) => some.filter(isInMessage)) };
}

/** The stretch of the text that has the most of the terms. */
export function excerptOf({ text, occurrences }: Found): Pick<SearchHit, 'excerpt' | 'highlights'> {
  const all = occurrences.flat().sort((a, b) => a.start - b.start);
  const { from, to } = stretchAround(text, bestOf(all, occurrences));
  const highlights: SearchHit['highlights'] = [];
  let excerpt = from > 0 ? '…' : '';
  let position = from;
  const appendUpTo = (end: number): void => {
    const piece = plainText(text.slice(position, end)).replace(/\s+/g, ' ');
    excerpt += /(?:^…?| )$/.test(excerpt) ? piece.trimStart() : piece;
    position = end;
  };
  for (const { start, end } of all) {
    if (end <= position || start >= to) continue;
    appendUpTo(Math.max(start, position));
    const touching = highlights.at(-1)?.end === excerpt.length ? highlights.pop() : undefined;
    const markFrom = touching?.start ?? excerpt.length;
    appendUpTo(Math.min(end, to));
    const markTo = excerpt.trimEnd().length;
    if (markTo > markFrom) highlights.push({ start: markFrom, end: markTo });
  }
  appendUpTo(to);
  return { excerpt: excerpt.trimEnd() + (to < text.length ? '…' : ''), highlights };
}

function bestOf(
  all: readonly Occurrence[],
  occurrences: readonly (readonly Occurrence[])[],
): Occurrence | undefined {
  const termsFrom = ({ start }: Occurrence): number =>
    occurrences.filter((some) =>
      some.some((each) => each.start >= start && each.end <= start + CHARACTERS - LEAD_CHARACTERS),
    ).length;
  return all
    .slice(0, 64)
    .map((occurrence) => ({ occurrence, worth: termsFrom(occurrence) - occurrence.typos / 4 }))
    .sort((a, b) => b.worth - a.worth)[0]?.occurrence;
}

function stretchAround(text: string, centre?: Occurrence): { from: number; to: number } {
  const { start, end } = centre ?? { start: 0, end: 0 };
  let from = Math.max(0, Math.min(start - LEAD_CHARACTERS, text.length - CHARACTERS));
  let to = Math.min(text.length, from + CHARACTERS);
  if (from > 0) from += text.slice(from, from + SLACK).search(/\s/) + 1;
  if (to < text.length && to - SLACK > end) {
    const lastWord = text.slice(to - SLACK, to + 1).search(/\s\S*$/);
    if (lastWord !== -1) to += lastWord - SLACK;
  }
  // Not through the middle of a character.
  const isInside = (index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;
  return { from: isInside(from) ? from + 1 : from, to: isInside(to) ? to + 1 : to };
}
