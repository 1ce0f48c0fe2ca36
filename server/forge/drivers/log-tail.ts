import type { Readable } from 'node:stream';

/** The last `limit` bytes of a stream, and never much more than that in memory. */
export async function readTail(body: Readable, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    while (chunks[0] && size - chunks[0].length >= limit) {
      size -= chunks[0].length;
      chunks.shift();
    }
  }
  const text = Buffer.concat(chunks).subarray(-limit).toString();
  // What was cut, here or by the server, begins in the middle of a line or of a character.
  const firstBreak = text.indexOf('\n');
  return size < limit || firstBreak === text.length - 1 ? text : text.slice(firstBreak + 1);
}
