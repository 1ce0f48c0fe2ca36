import { expect, test } from 'vitest';
import { prose } from '../../server/cli/browse/card-text';
import {
  type Card,
  changedSpan,
  type DiffLine,
  fitted,
  split,
} from '../../server/cli/browse/cards';

const KINDS = { ' ': 'context', '+': 'added', '-': 'removed' } as const;

/** A hunk with one line for each sign. */
function hunk(signs: string): DiffLine[] {
  let [oldLine, newLine] = [0, 0];
  return [...signs].map((sign) => ({
    kind: KINDS[sign],
    text: sign,
    oldLine: sign === '+' ? null : (oldLine += 1),
    newLine: sign === '-' ? null : (newLine += 1),
  }));
}

const signsOf = (lines: DiffLine[]) => lines.map(({ text }) => text).join('');

test.each([
  [' -+  + ', [' -+  ', '  + ']],
  ['+ - +', ['+ ', ' - ', ' +']],
  [' --++ ', [' --', '++ ']],
  [' + ', [' + ']],
  ['', ['']],
])('the hunk "%s" splits into %j', (signs, parts) => {
  const cards = split({ kind: 'file', lines: hunk(signs) } as Card);
  expect(cards.map((card) => card.kind === 'file' && signsOf(card.lines))).toEqual(parts);
});

test.each([
  [' -++ ', { side: 'new', line: 2, endLine: 3 }],
  ['  -- ', { side: 'old', line: 3, endLine: 4 }],
  ['', null],
])('words about the hunk "%s" are pinned to %j', (signs, span) => {
  expect(changedSpan(hunk(signs))).toEqual(span);
});

test('a long hunk is cut into even pieces that fit the screen', () => {
  expect(fitted(hunk('+++++++'), 5).map(signsOf)).toEqual(['++++', '+++']);
});

test('prose splits between paragraphs, and keeps a code block whole', () => {
  const cards = split({ kind: 'prose', title: 'T', text: 'One\n\n```\na\n\nb\n```' });
  expect(cards).toMatchObject([{ text: 'One' }, { text: '```\na\n\nb\n```' }]);
});

test('prose wraps between words under its bullet, without control sequences', () => {
  expect(prose('- alpha beta \x1b[8mgamma delta epsilon', 24)).toBe(
    '  - alpha beta gamma\n    delta epsilon',
  );
});
