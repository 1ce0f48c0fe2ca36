import { expect, test } from 'vitest';
import { lineInFile } from '../../extension/editing/line-in-file';

test.each([
  ['that has not moved', 'a\nb\nc', 1, 'a\r\nb\r\nc', 1],
  ['below new lines', 'a\nb\nc', 1, 'x\ny\na\nb\nc', 3],
  ['below deleted lines', 'a\nb\nc', 2, 'c', 0],
  ['that was rewritten', 'a\nb\nc', 1, 'x\na\nB\nc', 2],
  ['that was deleted from the end', 'a\nb\nc', 2, 'a', 0],
])('finds the place of a line %s', (_name, shown, line, current, expected) => {
  expect(lineInFile(shown, line, current)).toBe(expected);
});
