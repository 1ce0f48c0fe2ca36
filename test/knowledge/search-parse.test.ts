import { expect, test } from 'vitest';
import { parseQuery } from '../../server/knowledge/search/parse';
import type { Query } from '../../server/knowledge/search/query';
import { markedPlace } from '../../shared/marked-place';
import { problemOf } from '../../shared/refusal';

const NOW = new Date(2026, 5, 15).getTime();

function shapeOf(query: Query): string {
  if ('parts' in query) return `${query.is}[${query.parts.map(shapeOf).join(', ')}]`;
  if (query.is === 'not') return `not ${shapeOf(query.part)}`;
  return query.is === 'term' ? query.text : `<${query.is}>`;
}

function problemWith(text: string) {
  try {
    parseQuery(text, NOW);
    return null;
  } catch (error) {
    return problemOf(error);
  }
}

test.each([
  ['a b OR c AND NOT d', 'or[and[a, b], and[c, not d]]'],
  ['NOT(a OR b)c', 'and[not or[a, b], c]'],
  ['NOT NOT a', 'a'],
  ['this or that', 'and[this, or, that]'],
  ['ORDER NOTE "AND"', 'and[ORDER, NOTE, AND]'],
  ['(f(x) OR g())', 'or[f(x), g()]'],
  [
    'https://a.test TypeError: task::spawn "task:a"',
    'and[https://a.test, TypeError:, task::spawn, task:a]',
  ],
  ['#bug # #!/bin/sh Goal:"a b"', 'and[<tag>, #, #!/bin/sh, <goal>]'],
  ['" a \n \\"b\\" C:\\dir\\\\ "', 'a "b" C:\\dir\\'],
])('%s is read as %s', (text, shape) => {
  expect(shapeOf(parseQuery(text, NOW))).toBe(shape);
});

test.each([
  ['«»', 'is empty'],
  ['a «"b c»', 'never closed'],
  ['a «""»', 'is empty'],
  ['«(»a (b)', 'never closed'],
  ['a «(»', 'never closed'],
  ['a«)»', 'closes nothing'],
  ['«)» a', 'closes nothing'],
  ['a «( )»', 'are empty'],
  ['«OR» a', 'before it'],
  ['(«AND» a)', 'before it'],
  ['a «AND» OR b', 'after it'],
  ['(a «NOT»)', 'after it'],
  ['«status:» blocked', 'no value'],
  ['a «in:nowhere»', 'does not take'],
  ['«has:wings»', 'does not take'],
  ['«created:>2026-02-30»', 'needs a date'],
  [`${'('.repeat(32)}«(»a${')'.repeat(33)}`, 'limit of 32 levels'],
])('%s is refused at that place', (sample, words) => {
  const text = sample.replace(/[«»]/g, '');

  expect(problemWith(text)).toMatchObject({
    code: 'invalid_query',
    message: expect.stringContaining(words),
    remedy: { place: { text, start: sample.indexOf('«'), end: sample.indexOf('»') - 1 } },
  });
});

test('takes 2,000 characters and 32 levels', () => {
  expect(problemWith('😀'.repeat(2000))).toBeNull();
  expect(problemWith(`${'NOT ('.repeat(32)}a${')'.repeat(32)}`)).toBeNull();
  expect(problemWith('a'.repeat(2001))?.message).toContain('limit of 2,000 characters');
});

const march = (day: number) => new Date(2026, 2, day).getTime();

test.each([
  ['2026-03-14', march(14), march(15)],
  ['>2026-03-14', march(15), Infinity],
  ['>=2026-03-14', march(14), Infinity],
  ['<2026-03-14', -Infinity, march(14)],
  ['<=2026-03-14', -Infinity, march(15)],
  ['<2026-03-14t10:00z', -Infinity, Date.UTC(2026, 2, 14, 10)],
  ['2H', NOW - 7_200_000, Infinity],
])('created:%s is a period', (value, from, until) => {
  expect(parseQuery(`created:${value}`, NOW)).toEqual({ is: 'created', from, until });
});

test('a place in a long query is shown with a little on each side', () => {
  const text = `${'a'.repeat(500)} ) ${'b'.repeat(500)}`;

  expect(markedPlace({ text, start: 501, end: 502 })).toEqual([
    `…${'a'.repeat(29)} ) ${'b'.repeat(29)}…`,
    `${' '.repeat(31)}^`,
  ]);
});
