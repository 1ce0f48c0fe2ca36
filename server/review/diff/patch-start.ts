import { patchStream } from '../../git/diff';
import type { Repository } from '../../git/repository';
import type { ChangeRange } from '../../tasks/change-range';

/** As much of a change's patch as a prompt has room for. */
export async function patchStart(
  repository: Repository,
  { from, to }: ChangeRange,
  maxBytes: number,
): Promise<{ text: string; isCut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop early destroys the stream, which ends git.
  for await (const chunk of patchStream(repository, from, to) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { text: Buffer.concat(chunks).toString('utf8', 0, maxBytes), isCut: size > maxBytes };
}
