import { expect, test } from 'vitest';
import { changedWords } from '../../webviews/changes/lines/changed-words';
import { diagramFences } from '../../webviews/changes/lines/diagram-fences';
import {
  changedSpans,
  type DiffLine,
  linesOf,
  shownOf,
  spanOf,
  splitRows,
} from '../../webviews/changes/lines/diff-lines';

/** Each hunk is where it starts on either side, then its lines with their signs. */
function diff(...hunks: [oldStart: number, newStart: number, ...lines: string[]][]) {
  return linesOf(
    hunks.map(([oldLine, newLine, ...lines]) => ({
      ...{
        oldStart: oldLine,
        newStart: newLine,
        oldLines: 0,
        newLines: 0,
        heading: '',
        continued: false,
      },
      lines: lines.map((line) => ({
        kind: line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : 'context',
        oldLine: line[0] === '+' ? null : oldLine++,
        newLine: line[0] === '-' ? null : newLine++,
        text: line.slice(1),
      })),
    })),
  );
}

const words = (shown: ReturnType<typeof shownOf>) =>
  shown.map((each) =>
    each.kind === 'gap' ? `${each.end - each.start} hidden, ${each.changed} changed` : each.text,
  );

test('a line has the same index in the hunks as in the whole file', () => {
  const whole = diff([1, 1, ' a', '-b', '-c', '+d', ' e', ' f', '-g', '+h', '+i', ' j']);
  const hunks = diff([2, 2, '-b', '-c', '+d'], [6, 5, '-g', '+h', '+i']);
  expect(whole.map(({ at }) => at)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(hunks.map(({ at }) => whole[at].text)).toEqual(hunks.map(({ text }) => text));
});

test('a gap says how many lines it hides, and how many of them are changes', () => {
  const lines = diff([1, 1, ...' a, b, c, d, e,+f, g, h, i, j'.split(',')]);
  expect(words(shownOf(lines, changedSpans(lines), 10))).toEqual([
    '2 hidden, 0 changed',
    ...'cdefghi',
    '1 hidden, 0 changed',
  ]);
  const excerpt = spanOf(lines, { side: 'new', line: 1, endLine: 2 });
  expect(words(shownOf(lines, [excerpt], 10))).toEqual(['a', 'b', '8 hidden, 1 changed']);
});

test('split pairs each removed line with the added one in its place, and no other', () => {
  const lines = diff([1, 1, '-a', '-b', '+c', ' d', '+e', '-f', '+g', '+h']);
  const side = (line: DiffLine | null) => line?.text ?? '.';
  const rows = splitRows(lines).map((row) =>
    row.kind === 'lines' ? side(row.old) + side(row.new) : '',
  );
  expect(rows).toEqual(['ac', 'b.', 'dd', '.e', 'fg', '.h']);
});

test.each([
  ['return sum;', 'return round(sum);', [], ['round(', ')']],
  ['let a = one two;', 'let a = three four;', ['one two'], ['three four']],
  ['größe = 1', 'größte = 1', [], []],
  ['const größe = width;', 'const größte = width;', ['größe'], ['größte']],
  ['all of this goes', 'something new came', [], []],
])('between “%s” and “%s” the marks are on %j and %j', (before, after, removed, added) => {
  const marks = changedWords(before, after);
  expect(marks.old.map((range) => before.slice(...range))).toEqual(removed);
  expect(marks.new.map((range) => after.slice(...range))).toEqual(added);
});

test('only a complete Mermaid block of the new side is a diagram', () => {
  const fences = (lines: DiffLine[]) => [...diagramFences(lines).values()];
  expect(fences(diff([1, 1, ' // ```mermaid', '-// old', '+// new', ' // ```']))).toEqual([
    { source: ' new', line: 1, endLine: 3 },
  ]);
  expect(fences(diff([1, 1, '+```mermaid', '+graph TD']))).toEqual([]);
  expect(fences(diff([1, 1, '+```mermaid'], [9, 10, '+```']))).toEqual([]);
});
