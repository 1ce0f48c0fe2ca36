const NEWLINE = 0x0a;

/** The lines of a stream. One of more than `limit` bytes is not kept, and comes as null. */
export async function* boundedLines(
  input: AsyncIterable<Buffer>,
  limit: number,
): AsyncGenerator<string | null> {
  let parts: Buffer[] = [];
  let size = 0;
  const add = (part: Buffer): void => {
    size += part.length;
    if (size <= limit) parts.push(part);
  };
  const take = (): string | null => {
    const line = size <= limit ? Buffer.concat(parts).toString() : null;
    [parts, size] = [[], 0];
    return line;
  };

  for await (const chunk of input) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      add(chunk.subarray(start, end));
      yield take();
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
