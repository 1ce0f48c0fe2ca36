import fc from 'fast-check';

const piece = fc.oneof(
  fc.constantFrom('(', ')', '"', '\\', 'AND', 'OR', 'NOT', 'NEAR(', '#', ':', '*', '^', '-', '+'),
  fc.constantFrom('task:', 'goal:', 'status:', 'tag:', 'in:', 'has:', 'created:', 'updated:'),
  fc.constantFrom(
    'turns',
    'open',
    'commits',
    '>',
    '<=',
    '7d',
    '2026-02-30',
    '9999-12-31',
    '0000-01-01',
  ),
  fc.constantFrom(
    'the',
    'sea',
    'a',
    'th',
    '连',
    'İ',
    'ß',
    '😀',
    '\ud83d',
    '\0',
    '%',
    "'",
    '__proto__',
  ),
  fc.string({ unit: 'binary', maxLength: 6 }),
);
const word = fc.oneof(
  fc.constantFrom('the', 'a', '"a b"', 'in:turns', 'has:commits', '#x', 'a"b', '连', '[', '.*'),
  fc.stringMatching(/^[a-z*^{}'-]{1,9}$/),
);
const operator = fc.constantFrom(' ', ' AND ', ' OR ', ' NOT ', ' OR NOT ');

/** Whatever may be typed or pasted: noise, and well-formed queries up to the limits and past them. */
export const anyTyping = fc.oneof(
  fc.array(fc.tuple(piece, fc.constantFrom('', ' '))).map((pieces) => pieces.flat().join('')),
  fc.string({ unit: 'binary', maxLength: 2100, size: 'max' }),
  fc.tuple(piece, fc.constantFrom('', ' '), fc.nat(1100)).map(([a, b, n]) => (a + b).repeat(n)),
  fc.tuple(piece, fc.nat(990)).map(([a, n]) => `"${`${a} `.repeat(n)}"`),
  fc
    .array(fc.tuple(word, operator), { maxLength: 250, size: 'max' })
    .map((terms) => `${terms.flat().join('')}the`),
  fc
    .array(fc.tuple(word, operator, word, operator), { maxLength: 35, size: 'max' })
    .map((levels) => levels.reduce((inner, level) => `${level.join('')}(${inner})`, 'the')),
);
