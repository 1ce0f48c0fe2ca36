import { diffArrays } from 'diff';

/** Past this many changed lines, the comparison would hold the editor up. */
const MOST_EDITS = 2000;

/** Where a line of `shown` is in `current`, from 0. One that is gone gives the place that it had. */
export function lineInFile(shown: string, line: number, current: string): number {
  const [before, after] = [shown.split(/\r?\n/), current.split(/\r?\n/)];
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && line < from + count)
      return Math.min(removed ? to : to + line - from, after.length - 1);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return Math.min(line, after.length - 1);
}
