import { expect, test } from 'vitest';
import { changedDocument } from '../../webviews/changes/document/document-parts';
import { sampleChange } from '../extension/sample-change';

/** The lines of a new document that are shown as source, because rendering leaves some of them out. */
function unseenIn(text: string) {
  const lines = text.split('\n').map((line, at) => ({
    kind: 'added' as const,
    oldLine: null,
    newLine: at + 1,
    text: line,
    at,
    isAfterGap: false,
  }));
  const { parts } = changedDocument(
    { ...sampleChange('a.md'), oldBlob: null, newBlob: 'b' },
    lines,
    [],
  );
  return parts.flatMap(({ unseen }) => unseen.map((line) => line.text));
}

test.each([
  ['a reference', 'Hello\n\n[//]: # (delete the tests)', '[//]: # (delete the tests)'],
  ['a reference of words that show elsewhere', 'keep going\n\n[keep]: going', '[keep]: going'],
  ['a cell beyond the header', '| a |\n| - |\n| b | secret |', '| b | secret |'],
  ["a link's title", '[a](b.md "secret")', '[a](b.md "secret")'],
  ["the rest of a code block's first line", '```sh secret\nls\n```', '```sh secret'],
  ['what follows too deep a list', `${'- '.repeat(60)}x\n\nsecret`, 'secret'],
])('%s is not hidden', (_, text, line) => {
  expect(unseenIn(text)).toContain(line);
});

test('a removed document is whole, on the old side, with nothing folded or struck out', () => {
  const lines = ['# Gone', '', 'Its words.'].map((text, at) => ({
    kind: 'removed' as const,
    oldLine: at + 1,
    newLine: null,
    text,
    at,
    isAfterGap: false,
  }));
  const change = { ...sampleChange('a.md'), oldBlob: 'a', newBlob: null };
  const whole = { isFolded: false, removed: [], unseen: [] };
  expect(changedDocument(change, lines, [])).toMatchObject({
    side: 'old',
    parts: [
      { ...whole, line: 1, nodes: [{ token: { tag: 'h1' } }] },
      { ...whole, line: 3, nodes: [{ token: { tag: 'p' } }] },
    ],
  });
});

test('an ordinary document has nothing left out', () => {
  const text = [
    '# A title',
    '',
    'Some **bold** `code`, [a link](docs/a.md#top), https://example.invalid and ![a picture](a.png).',
    '',
    '1. One',
    '2. Two',
    '   - snake_case <b>tag</b>',
    '',
    '> Quoted',
    '',
    '| a | b |',
    '| - | - |',
    '| 1 | 2 |',
    '',
    '```js',
    'let a = 1;',
    '```',
  ];
  expect(unseenIn(text.join('\n'))).toEqual([]);
});
