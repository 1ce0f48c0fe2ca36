import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { AttachedStream } from '../../../server/runner/docker/attached-stream';

function frame(channel: number, text: string) {
  const header = Buffer.from([channel, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(Buffer.byteLength(text), 4);
  return Buffer.concat([header, Buffer.from(text)]);
}

it('separates stdout from stderr wherever the bytes are cut', async () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(1, 2), fc.string({ unit: 'grapheme' })));
  await fc.assert(
    fc.asyncProperty(frames, fc.integer({ min: 1, max: 40 }), async (parts, size) => {
      const socket = new PassThrough();
      const stream = new AttachedStream(socket);
      const bytes = Buffer.concat(parts.map(([channel, text]) => frame(channel, text)));
      for (let at = 0; at < bytes.length; at += size) socket.write(bytes.subarray(at, at + size));
      socket.end();
      const on = (wanted: number) =>
        parts.map(([channel, text]) => (channel === wanted ? text : ''));
      expect(String(await buffer(stream))).toBe(on(1).join(''));
      expect(stream.stderrTail()).toBe(on(2).join(''));
    }),
    { seed: 1 },
  );
});

it('stops reading the socket while nobody reads it', async () => {
  const socket = new PassThrough();
  const stream = new AttachedStream(socket);
  const paused = once(socket, 'pause');
  for (let count = 0; count < 100; count++) socket.write(frame(1, 'x'.repeat(100_000)));
  socket.end();
  await paused;
  expect(stream.readableLength).toBe(100_000);
  expect((await buffer(stream)).length).toBe(10_000_000);
});

it('ends without an error when the connection breaks', async () => {
  const socket = new PassThrough();
  const stream = new AttachedStream(socket);
  socket.destroy(new Error('reset'));
  expect((await buffer(stream)).length).toBe(0);
});

it('closes when the container has gone, although its reader has stopped', async () => {
  const socket = new PassThrough();
  const stream = new AttachedStream(socket).pause();
  socket.end(Buffer.from([1, 0, 0, 0, 0, 0, 0, 1, 0xff]));
  await once(stream, 'close');
  expect(stream.readableEnded).toBe(false);
});
