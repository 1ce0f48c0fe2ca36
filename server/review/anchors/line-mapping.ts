import type { LineEdit } from '../../git/file-versions';

/** Lines count from 1, and `endLine` is included. */
export interface LineSpan {
  line: number;
  endLine: number;
}

/** Two versions of a file, and the edits that lead from one to the other. */
export interface Revision {
  before: readonly string[];
  after: readonly string[];
  edits: readonly LineEdit[];
}

export type Followed =
  | { kind: 'kept'; span: LineSpan }
  | { kind: 'replaced'; by: readonly string[]; near: number };

/** Without their endings, of either kind. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function linesIn(lines: readonly string[], { line, endLine }: LineSpan): readonly string[] {
  return lines.slice(line - 1, endLine);
}

/** Where a span's lines went. They count as kept only if all are there, together and unchanged. */
export function followSpan(revision: Revision, span: LineSpan): Followed {
  const wanted = linesIn(revision.before, span);
  const region = regionAfter(revision.edits, span);
  const found = linesIn(revision.after, region);
  if (found.length === wanted.length && standsAt(found, wanted, 0)) {
    return { kind: 'kept', span: region };
  }
  const moved = movedWithNeighbour(revision, span);
  if (moved !== null) return { kind: 'kept', span: moved };
  return { kind: 'replaced', by: found, near: Math.max(1, region.endLine) };
}

/** What a span became, widened to the whole of an edit that covers either of its ends. */
function regionAfter(edits: readonly LineEdit[], span: LineSpan): LineSpan {
  return { line: becomes(edits, span.line).line, endLine: becomes(edits, span.endLine).endLine };
}

function becomes(edits: readonly LineEdit[], line: number): LineSpan {
  let shift = 0;
  for (const { oldStart, oldCount, newStart, newCount } of edits) {
    if (line < oldStart) break;
    if (line < oldStart + oldCount) return { line: newStart, endLine: newStart + newCount - 1 };
    shift += newCount - oldCount;
  }
  return { line: line + shift, endLine: line + shift };
}

/**
 * A diff shows a block that moved as deleted. The same text elsewhere proves little, so it has to
 * be the only such text in both versions, and a line beside it has to have come along.
 */
function movedWithNeighbour({ before, after }: Revision, span: LineSpan): LineSpan | null {
  const wanted = linesIn(before, span);
  const index = onlyIndexOf(after, wanted);
  if (index === null || onlyIndexOf(before, wanted) === null) return null;
  const cameAlong = (offset: number): boolean => {
    const neighbour = before[span.line - 1 + offset] ?? '';
    // A blank line or a brace is beside everything.
    return /[\w\x80-\xff]/.test(neighbour) && neighbour === after[index + offset];
  };
  if (!cameAlong(-1) && !cameAlong(wanted.length)) return null;
  return { line: index + 1, endLine: index + wanted.length };
}

function onlyIndexOf(lines: readonly string[], wanted: readonly string[]): number | null {
  let found: number | null = null;
  for (let index = 0; index + wanted.length <= lines.length; index += 1) {
    if (!standsAt(lines, wanted, index)) continue;
    if (found !== null) return null;
    found = index;
  }
  return found;
}

function standsAt(lines: readonly string[], wanted: readonly string[], index: number): boolean {
  return wanted.every((text, offset) => lines[index + offset] === text);
}
