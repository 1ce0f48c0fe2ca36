import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedReader } from '../../server/api/rpc/bounded-reader';

function read(bytes: Buffer, cuts: number[], limit = 10_000) {
  const source = new PassThrough();
  const heard: unknown[] = [];
  new BoundedReader(source, limit, (cause) => heard.push(cause)).listen((message) =>
    heard.push(message),
  );
  const edges = [
    0,
    ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b),
    bytes.length,
  ];
  edges.slice(1).forEach((end, index) => source.emit('data', bytes.subarray(edges[index], end)));
  return heard;
}

const frame = (body: string) =>
  `Content-Length: ${Buffer.byteLength(body)}\r\nContent-Type: x\r\n\r\n${body}`;

test('messages arrive whole, however the bytes are cut', () => {
  const messages = fc.array(
    fc.record({ text: fc.string({ unit: 'grapheme', size: 'medium' }) }, { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(messages, fc.array(fc.nat()), (sent, cuts) => {
      const bytes = Buffer.from(sent.map((message) => frame(JSON.stringify(message))).join(''));
      expect(read(bytes, cuts)).toEqual(sent);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('bad JSON costs one message, and a bad length the rest of the connection', () => {
  const good = frame('{"a":1}');
  expect(read(Buffer.from(frame('{') + good), [])).toEqual(['bad_json', { a: 1 }]);
  expect(read(Buffer.from(good + frame('{"a":12}') + good), [], 7)).toEqual([
    { a: 1 },
    'too_large',
  ]);
  expect(read(Buffer.from('x'.repeat(2000) + good), [600])).toEqual(['bad_header']);
});
