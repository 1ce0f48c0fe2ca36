import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Transcript } from '../../server/agents/claude-code/transcript';
import { MaskedStream, Masker } from '../../shared/masker';

const ODD = 'pa"ss/wörd\\<1>';
const masker = new Masker([
  ['ODD', ODD],
  ['KEY', 'made-up-key'],
  ['LONGER', 'made-up-key-and-more'],
  ['PEM', 'first-line-of-it\nsecond-line-of-it\n'],
  ['SHORT', '1234567'],
]);

test.each([
  ['as it is', `a ${ODD} b ${ODD}`, 'a [masked:ODD] b [masked:ODD]'],
  ['in JSON', JSON.stringify(ODD), '"[masked:ODD]"'],
  ['in JSON twice', JSON.stringify(JSON.stringify(ODD)), '"\\"[masked:ODD]\\""'],
  ["in Python's JSON", String.raw`pa\"ss/w\u00f6rd\\<1>`, '[masked:ODD]'],
  ['in a URL', `?k=${encodeURIComponent(ODD)}`, '?k=[masked:ODD]'],
  ['that begins with another', 'made-up-key-and-more made-up-key', '[masked:LONGER] [masked:KEY]'],
  ['of several lines', 'first-line-of-it\nsecond-line-of-it', '[masked:PEM]'],
  ['whose lines were joined', 'first-line-of-it second-line-of-it', '[masked:PEM] [masked:PEM]'],
  ['with a coloured part', '\x1b[31mmade\x1b[0m-up-key', '[masked:KEY]'],
  ['unless it is short', '\x1b[31m1234567', '\x1b[31m1234567'],
])('masks a value %s', (_name, text, expected) => {
  expect(masker.text(text)).toBe(expected);
});

test('a stream comes out as the whole text would, however it is cut', () => {
  const word = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'b'), minLength, maxLength });
  const values = fc.array(word(8, 11), { maxLength: 4 });
  fc.assert(
    fc.property(values, fc.array(word(0, 14), { maxLength: 30 }), (secrets, pieces) => {
      const some = new Masker(secrets.map((value, index) => [`V${index}`, value]));
      let out = '';
      const stream = new MaskedStream(
        () => some,
        (text) => (out += text),
      );
      for (const piece of pieces) stream.write(piece);
      stream.end();
      expect(out).toBe(some.text(pieces.join('')));
      for (const secret of secrets) expect(out).not.toContain(secret);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a stream holds back only what could begin a value', () => {
  expect(masker.part('all is well: made-')).toEqual({ masked: 'all is well: ', held: 'made-' });
});

test("Claude Code's tool lines are masked before they are cut short", () => {
  const token = 'made-up-'.repeat(60) + 'end';
  const long = new Masker([['TOKEN', token]]);
  const content = [{ type: 'tool_use', name: 'Bash', input: { command: `login ${token}` } }];
  const line = `${JSON.stringify({ type: 'assistant', message: { content } })}\n`;
  expect(new Transcript(null, (text) => long.text(text)).read(line)).toEqual([
    { kind: 'output', text: '> Bash login [masked:TOKEN]\n' },
  ]);
});
