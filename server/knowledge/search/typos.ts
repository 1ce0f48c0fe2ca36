import {
  exactFinder,
  type Finder,
  foldCharacter,
  isBoundary,
  type Occurrence,
  patternOf,
} from './occurrences';

/** Finds what `exactFinder` does, and then the words that begin nearly as `term` is written. */
export function fuzzyFinder(term: string): Finder {
  const exact = exactFinder(term);
  const allowed = typosAllowed(term);
  if (allowed === 0) return exact;
  const wanted = term.split('').map(foldCharacter);
  const pieces = piecesOf(term, allowed + 1);
  return {
    clues: pieces.map(({ text }) => [text]),
    *find(text) {
      yield* exact.find(text);
      const tried = new Set<number>();
      for (const { pattern, offset } of pieces) {
        for (const { index } of text.matchAll(pattern)) {
          const last = Math.min(index, index - offset + allowed);
          for (let start = Math.max(0, index - offset - allowed); start <= last; start++) {
            if (!isBoundary(text, start) || tried.has(start)) continue;
            tried.add(start);
            const near = nearestAt(text, start, wanted, allowed);
            if (near !== null && near.typos > 0) yield near;
          }
        }
      }
    },
  };
}

/** A short word is a slip away from too many others. */
function typosAllowed(term: string): number {
  if (term.length < 4 || term.length > 64 || /[\u{10000}-\u{10ffff}]/u.test(term)) return 0;
  return term.length < 8 ? 1 : 2;
}

/**
 * With more pieces than mistakes, one piece is intact. A character lies between each two, so that a
 * swap of neighbours cannot break both. A piece's pattern finds overlapping places too.
 */
function piecesOf(
  term: string,
  count: number,
): { text: string; offset: number; pattern: RegExp }[] {
  const edge = (piece: number): number => Math.ceil((piece * (term.length + 1)) / count);
  return Array.from({ length: count }, (_, piece) => {
    const text = term.slice(edge(piece), edge(piece + 1) - 1);
    const pattern = new RegExp(`(?=${patternOf(text).source})`, 'giu');
    return { text, offset: edge(piece), pattern };
  });
}

/** A mistake is a character added, left out or replaced, or two neighbours swapped. */
function nearestAt(
  text: string,
  start: number,
  wanted: readonly string[],
  allowed: number,
): Occurrence | null {
  const [word = ''] = text.slice(start, start + wanted.length + allowed).split(/\s/, 1);
  const rows = [Array.from({ length: wanted.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Infinity;
  let nearest: Occurrence | null = null;
  let previous = '';
  for (let length = 1; length <= word.length; length++) {
    const character = foldCharacter(word.charAt(length - 1));
    const row = [length];
    rows.push(row);
    for (let column = 1; column <= wanted.length; column++) {
      const isSwap = character === wanted[column - 2] && previous === wanted[column - 1];
      row.push(
        Math.min(
          at(length - 1, column) + 1,
          at(length, column - 1) + 1,
          at(length - 1, column - 1) + (character === wanted[column - 1] ? 0 : 1),
          isSwap ? at(length - 2, column - 2) + 1 : Infinity,
        ),
      );
    }
    if (Math.min(...row) > allowed) break;
    const typos = at(length, wanted.length);
    if (typos <= (nearest?.typos ?? allowed)) nearest = { start, end: start + length, typos };
    previous = character;
  }
  return nearest;
}
