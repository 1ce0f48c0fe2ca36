import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { AttachedStream } from '../../../server/runner/docker/attached-stream';

test('closes when the container has gone, although its reader has stopped', async () => {
  const socket = new PassThrough();
  const stream = new AttachedStream(socket).pause();
  socket.end(Buffer.from([1, 0, 0, 0, 0, 0, 0, 1, 0xff]));
  await once(stream, 'close');
  expect(stream.readableEnded).toBe(false);
});
