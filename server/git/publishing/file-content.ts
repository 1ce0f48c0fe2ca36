import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import type { Readable } from 'node:stream';

const READ_AT_ONCE = 64 * 1024;

/** Whether a file or a link has exactly a blob's bytes, with no conversion. Needs no process. */
export async function holdsBlob(file: Buffer, entry: Stats, blob: string): Promise<boolean> {
  const hash = createHash(blob.length === 40 ? 'sha1' : 'sha256').update(`blob ${entry.size}\0`);
  if (entry.isSymbolicLink()) hash.update(await readlink(file, 'buffer'));
  else if (!entry.isFile()) return false;
  else if (entry.size <= READ_AT_ONCE) hash.update(await readFile(file));
  else for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex') === blob;
}

/** Whether `whole` begins with the first `size` bytes of the file. */
export async function isStartOf(file: Buffer, size: number, whole: Readable): Promise<boolean> {
  const expected = await digestOfStart(whole, size);
  return expected === (await digestOfStart(createReadStream(file), size));
}

async function digestOfStart(content: Readable, size: number): Promise<string> {
  const hash = createHash('sha256');
  let left = size;
  for await (const chunk of content as AsyncIterable<Buffer>) {
    hash.update(chunk.subarray(0, left));
    left -= chunk.length;
    if (left <= 0) break;
  }
  return hash.digest('hex');
}
