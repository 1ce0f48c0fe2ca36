import type { AnchorSide } from '../../../shared/anchor';
import type { Hunk, HunkLine } from '../../../shared/hunk';

export interface DiffLine extends HunkLine {
  /** Its index among all the lines of the file's diff, shown or not. */
  at: number;
  isAfterGap: boolean;
  /** On the first line of a hunk, the function that it is in. */
  heading?: string;
}

/** From one `at` up to, but without, another. */
export type Span = readonly [start: number, end: number];

export interface Gap {
  kind: 'gap';
  start: number;
  /** Infinite while the file's length is not known. */
  end: number;
  /** How many of its lines are added or removed ones, which an excerpt can leave out. */
  changed: number;
}

/** One line of a unified diff, or the two sides of a split one. */
export interface LineRow {
  kind: 'lines';
  old: DiffLine | null;
  new: DiffLine | null;
}

const CONTEXT = 3;

export function linesOf(hunks: readonly Hunk[]): DiffLine[] {
  const lines: DiffLine[] = [];
  const seen = { added: 0, removed: 0, context: 0 };
  for (const { heading, continued, lines: own } of hunks) {
    own.forEach((line, index) => {
      const at =
        line.newLine === null
          ? (line.oldLine ?? 1) - 1 + seen.added
          : line.newLine - 1 + seen.removed;
      const isAfterGap = at !== (lines.at(-1)?.at ?? -1) + 1;
      lines.push({ ...line, at, isAfterGap, ...(index === 0 && !continued && { heading }) });
      seen[line.kind] += 1;
    });
  }
  return lines;
}

export function numberOn(side: AnchorSide, line: HunkLine): number | null {
  return side === 'old' ? line.oldLine : line.newLine;
}

/** The lines from `line` to `endLine` of one side, with `around` more at each end. */
export function spanOf(
  lines: readonly DiffLine[],
  { side, line, endLine }: { side: AnchorSide; line: number; endLine: number },
  around = 0,
): Span {
  const within = lines.filter((each) => {
    const number = numberOn(side, each) ?? 0;
    return number >= line && number <= endLine;
  });
  const [first, last] = [within[0], within.at(-1)];
  return first && last ? [first.at - around, last.at + 1 + around] : [0, 0];
}

/** Each run of changed lines, with its usual context. */
export function changedSpans(lines: readonly DiffLine[]): Span[] {
  const spans: [number, number][] = [];
  for (const { kind, at } of lines) {
    if (kind === 'context') continue;
    const last = spans.at(-1);
    if (last !== undefined && at - CONTEXT <= last[1]) last[1] = at + 1 + CONTEXT;
    else spans.push([at - CONTEXT, at + 1 + CONTEXT]);
  }
  return spans;
}

/** Whether the file may go on after the last of its hunks. */
export function mayGoOn(lines: readonly DiffLine[]): boolean {
  const tail = lines.slice(-CONTEXT);
  return tail.every(({ kind, ending }) => kind === 'context' && ending !== 'none');
}

/** The lines that lie in `spans`, and a gap for each stretch that does not. */
export function shownOf(
  lines: readonly DiffLine[],
  spans: readonly Span[],
  length: number,
): (DiffLine | Gap)[] {
  const waiting = spans.toSorted(([one], [other]) => other - one);
  const shown: (DiffLine | Gap)[] = [];
  let [next, changed, until] = [0, 0, 0];
  for (const line of lines) {
    while ((waiting.at(-1)?.[0] ?? Infinity) <= line.at)
      until = Math.max(until, waiting.pop()?.[1] ?? 0);
    if (line.at >= until) {
      if (line.kind !== 'context') changed += 1;
      continue;
    }
    if (line.at > next) shown.push({ kind: 'gap', start: next, end: line.at, changed });
    shown.push(line);
    [next, changed] = [line.at + 1, 0];
  }
  return next < length ? [...shown, { kind: 'gap', start: next, end: length, changed }] : shown;
}

export function unifiedRows(shown: readonly (DiffLine | Gap)[]): (LineRow | Gap)[] {
  return shown.map((line) =>
    line.kind === 'gap'
      ? line
      : {
          kind: 'lines',
          old: line.kind === 'added' ? null : line,
          new: line.kind === 'removed' ? null : line,
        },
  );
}

/** Each removed line is beside the added one that took its place. */
export function splitRows(shown: readonly (DiffLine | Gap)[]): (LineRow | Gap)[] {
  const rows: (LineRow | Gap)[] = [];
  let unpaired = 0;
  for (const row of unifiedRows(shown)) {
    const partner = rows[unpaired];
    if (row.kind === 'lines' && row.old === null && partner?.kind === 'lines') {
      partner.new = row.new;
      unpaired += 1;
      continue;
    }
    rows.push(row);
    if (row.kind === 'gap' || row.new !== null) unpaired = rows.length;
  }
  return rows;
}
