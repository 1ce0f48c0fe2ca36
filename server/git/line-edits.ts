import type { LineEdit } from './file-versions';

/** Each level reads its lines again, so this bounds the work on any input. */
const MAX_DEPTH = 8;

/** Indexes into the two versions. */
type Pair = readonly [before: number, after: number];

/** A patience diff, for an editor's text, which git has never seen. In order. */
export function editsBetween(before: readonly string[], after: readonly string[]): LineEdit[] {
  const edits: LineEdit[] = [];

  function compare([oldStart, newStart]: Pair, [oldEnd, newEnd]: Pair, depth: number): void {
    const hasBoth = (): boolean => oldStart < oldEnd && newStart < newEnd;
    while (hasBoth() && before[oldStart] === after[newStart]) {
      oldStart += 1;
      newStart += 1;
    }
    while (hasBoth() && before[oldEnd - 1] === after[newEnd - 1]) {
      oldEnd -= 1;
      newEnd -= 1;
    }
    const [oldCount, newCount] = [oldEnd - oldStart, newEnd - newStart];
    if (oldCount === 0 && newCount === 0) return;

    const kept = longestRun(
      depth < MAX_DEPTH
        ? uniquePairs(onceIn(before, oldStart, oldEnd), onceIn(after, newStart, newEnd))
        : [],
    );
    if (kept.length === 0) {
      edits.push({ oldStart: oldStart + 1, oldCount, newStart: newStart + 1, newCount });
      return;
    }
    let start: Pair = [oldStart, newStart];
    for (const end of [...kept, [oldEnd, newEnd] as const]) {
      compare(start, end, depth + 1);
      start = [end[0] + 1, end[1] + 1];
    }
  }

  compare([0, 0], [before.length, after.length], 0);
  return edits;
}

/** The index of each line of a stretch, in order, or null for one that is repeated. */
function onceIn(lines: readonly string[], start: number, end: number): Map<string, number | null> {
  const places = new Map<string, number | null>();
  for (const [offset, line] of lines.slice(start, end).entries()) {
    places.set(line, places.has(line) ? null : start + offset);
  }
  return places;
}

function uniquePairs(
  before: ReadonlyMap<string, number | null>,
  after: ReadonlyMap<string, number | null>,
): Pair[] {
  const pairs: Pair[] = [];
  for (const [line, index] of before) {
    const other = after.get(line) ?? null;
    if (index !== null && other !== null) pairs.push([index, other]);
  }
  return pairs;
}

interface Run {
  last: Pair;
  rest: Run | undefined;
}

/** The most pairs that are in order in both versions. They come in the order of the first. */
function longestRun(pairs: readonly Pair[]): Pair[] {
  // For each length, the run that ends earliest.
  const runs: Run[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((runs[middle]?.last[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    runs[low] = { last: pair, rest: runs[low - 1] };
  }
  const longest: Pair[] = [];
  for (let run = runs.at(-1); run !== undefined; run = run.rest) longest.push(run.last);
  return longest.reverse();
}
