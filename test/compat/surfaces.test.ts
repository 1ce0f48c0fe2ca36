import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { BUNDLES } from '../support/project';
import { temporaryFolder } from '../support/sandbox';
import { openStore } from '../support/store';
import { breakingChanges, type Schema } from './breaking-changes';
import { writeEveryRecord } from './every-record';
import { readSnapshot, writeSnapshot } from './snapshot-file';
import { SURFACES } from './surfaces';

// These are no snapshots of vitest's, so that `-u` cannot make a breaking change pass.
test.each(Object.entries(SURFACES))('the %s keeps all that was released', async (name, read) => {
  const store = openStore();
  writeEveryRecord(store);
  const released = readSnapshot(join(import.meta.dirname, 'released', `${name}.json`));

  expect(Object.keys(released).length).toBeGreaterThan(10);
  expect(
    breakingChanges(released, await read({ bundles: BUNDLES, store })),
    'docs/compatibility.md has the rules',
  ).toEqual([]);
});

const text = z.string();
const one = (field: z.ZodType) => z.object({ a: field });
const tagged = (kind: string, shape = {}) => z.object({ kind: z.literal(kind), ...shape });

type Case = [change: string, before: z.ZodType, after: z.ZodType, breaks?: string];

const INPUTS: Case[] = [
  ['an optional field more', one(text), one(text).extend({ b: text.optional() })],
  ['a field that becomes optional', one(text), one(text.optional())],
  ['a value more', z.enum(['x']), z.enum(['x', 'y'])],
  ['any text for a choice', z.enum(['x']), text],
  ['wider bounds', z.int().min(1).max(5), z.number().min(0).max(6)],
  ['a field less', one(text.optional()), z.object({}), '.a is gone'],
  ['a required field more', z.object({}), one(text), '.a is now required'],
  ['a value less', z.enum(['x', 'y']), z.enum(['x']), ' can no longer be "y"'],
  ['a choice for any text', text, z.enum(['x']), ' can no longer be string'],
  ['another type', z.array(text), z.array(z.number()), '[] can no longer be string'],
  ['a new limit', text, text.max(5), ' now has the maxLength 5'],
  ['a higher floor', z.number().min(0), z.number().min(1), ' now has the minimum 1'],
  ['a pattern', text, text.regex(/x/), ' now has the pattern x'],
  ['a closed object', z.object({}), z.strictObject({}), ' now refuses unknown fields'],
  [
    'another default',
    one(text.default('x')),
    one(text.default('y')),
    '.a no longer defaults to "x"',
  ],
];

const RESULTS: Case[] = [
  ['a field more', one(text), one(text).extend({ b: text })],
  ['a value more', z.enum(['x']), z.enum(['x', 'y'])],
  ['a case more', tagged('x'), z.union([tagged('y'), tagged('x')])],
  ['a field less', one(text), z.object({}), '.a is gone'],
  ['a field that becomes optional', one(text), one(text.optional()), '.a can now be missing'],
  ['a field that becomes nullable', one(text), one(text.nullable()), '.a can now be null'],
  ['a renamed value', z.enum(['x']), z.enum(['y']), ' can no longer be "x"'],
  ['less in a map', z.record(text, one(text)), z.record(text, z.object({})), '.*.a is gone'],
  [
    'a field less in one case',
    z.union([tagged('x', { a: text }), tagged('y')]),
    z.union([tagged('x'), tagged('y')]),
    '.a is gone',
  ],
];

/** The earlier side goes through a file, as a released one does. */
function check(flow: 'input' | 'output', before: z.ZodType, after: z.ZodType) {
  const [released, current] = [before, after].map((type) => {
    const schema = z.toJSONSchema(type, { io: flow }) as Schema;
    return { m: flow === 'input' ? { takes: schema } : { takes: {}, gives: schema } };
  });
  const path = join(temporaryFolder(), 'snapshot.json');
  writeSnapshot(path, released!);
  return breakingChanges(readSnapshot(path), current!);
}

test.for(INPUTS)('judges %s in an input', ([, before, after, breaks]) => {
  expect(check('input', before, after)).toEqual(breaks ? [`m: input${breaks}`] : []);
});

test.for(RESULTS)('judges %s in a result', ([, before, after, breaks]) => {
  expect(check('output', before, after)).toEqual(breaks ? [`m: result${breaks}`] : []);
});

test('a shape that the file holds once is checked in each place', () => {
  const large = z.object(Object.fromEntries([...'abcdefghijklmnop'].map((key) => [key, text])));
  const before = z.object({ first: large, second: large });
  const after = before.extend({ second: large.omit({ p: true }) });
  expect(check('output', before, after)).toEqual(['m: result.second.p is gone']);
});

test('an entry or a promise may be added, and not taken away', () => {
  const small = { a: { takes: {}, promises: ['reads'] } };
  const large = { a: { takes: {}, promises: ['reads', 'writes'] }, b: { takes: {} } };
  expect(breakingChanges(small, large)).toEqual([]);
  expect(breakingChanges(large, small)).toEqual(['a no longer writes', 'b is gone']);
});
