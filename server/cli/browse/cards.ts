import type { FileChange } from '../../../shared/file-change';
import type { Result } from '../../../shared/protocol/methods';
import type { RaisedItem } from '../../../shared/protocol/raised';

export type Hunk = Result<'lazy/diff/hunks'>['items'][number];
export type DiffLine = Hunk['lines'][number];

/** A passage of the agent's own words. */
export interface ProseCard {
  kind: 'prose';
  title: string;
  /** The kind of the report's section that it is from. */
  section?: string;
  /** Set for a verification step, which can be ticked. */
  step?: string;
  /** Set for a raised item, which can be decided. */
  raised?: RaisedItem;
  text: string;
}

/** Some of a file's lines. It has none while the file is folded, or if it is not text. */
export interface FileCard {
  kind: 'file';
  region: string | null;
  file: FileChange;
  lines: DiffLine[];
  /** Whether the file's hunks have been read. */
  isOpen: boolean;
}

export type Card = ProseCard | FileCard;

/** Smaller cards with the same content, or the card alone if it cannot be split. */
export function split(card: Card): Card[] {
  if (card.kind === 'file') return splitLines(card.lines).map((lines) => ({ ...card, lines }));
  const paragraphs = paragraphsOf(card.text);
  const parts = paragraphs.length > 1 ? paragraphs : card.text.split('\n');
  return parts.filter((text) => text.trim() !== '').map((text) => ({ ...card, text }));
}

/** A hunk in pieces of at most `height` lines, each with a change in it. */
export function fitted(lines: readonly DiffLine[], height: number): DiffLine[][] {
  const size = Math.ceil(lines.length / Math.ceil(lines.length / height));
  const pieces: DiffLine[][] = [];
  for (let start = 0; start < lines.length; start += size) {
    pieces.push(lines.slice(start, start + size));
  }
  return pieces.filter((piece) => piece.some(isChanged));
}

/** The changed lines that words about a card are pinned to: the new ones, if it has any. */
export function changedSpan(
  lines: readonly DiffLine[],
): { side: 'old' | 'new'; line: number; endLine: number } | null {
  const side = lines.some(({ kind }) => kind === 'added') ? 'new' : 'old';
  const numbers = lines
    .filter(isChanged)
    .flatMap((line) => (side === 'new' ? line.newLine : line.oldLine) ?? []);
  const [line] = numbers;
  return line === undefined ? null : { side, line, endLine: numbers.at(-1) ?? line };
}

/** At the unchanged lines between changes, like `git add -p`, and where there are none, in half. */
function splitLines(lines: DiffLine[]): DiffLine[][] {
  const changed = lines.flatMap((line, index) => (isChanged(line) ? [index] : []));
  const gaps = changed.slice(1).flatMap((index, position) => {
    const from = (changed[position] ?? 0) + 1;
    return from < index ? [{ from, to: index }] : [];
  });
  if (gaps.length > 0) {
    const starts = [0, ...gaps.map(({ from }) => from)];
    return starts.map((start, position) => lines.slice(start, gaps[position]?.to));
  }
  const middle = changed.length > 1 ? changed[Math.floor(changed.length / 2)] : undefined;
  return middle === undefined ? [lines] : [lines.slice(0, middle), lines.slice(middle)];
}

/** A blank line inside a code fence does not end a paragraph. */
function paragraphsOf(text: string): string[] {
  const paragraphs: string[][] = [[]];
  let isFenced = false;
  for (const line of text.split('\n')) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    if (line.trim() === '' && !isFenced) paragraphs.push([]);
    else paragraphs.at(-1)?.push(line);
  }
  return paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
}

function isChanged({ kind }: DiffLine): boolean {
  return kind !== 'context';
}
