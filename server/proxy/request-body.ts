import type { Http2ServerRequest } from 'node:http2';
import { LIMITS } from '../../shared/limits';

/** A turn may send any number of requests at once, and each is held until it is answered. */
const MOST_HELD_FOR_A_TURN = 2 * LIMITS.modelRequest;

export type Upload =
  | { kind: 'whole'; pieces: Buffer[] | null }
  | { kind: 'too_large' | 'too_many' | 'abandoned' };

/** Reads a request whole, since a fallback needs it again. Its bytes count in `turn` until it closes. */
export function readUpload(
  request: Http2ServerRequest,
  turn: { heldBytes: number; revoked: AbortSignal },
): Promise<Upload> {
  const { method, stream } = request;
  if (method === 'GET' || method === 'HEAD' || stream.endAfterHeaders) {
    return Promise.resolve({ kind: 'whole', pieces: null });
  }
  if (Number(request.headers['content-length']) > LIMITS.modelRequest) {
    return Promise.resolve({ kind: 'too_large' });
  }

  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const letGo = (upload: Upload): void => {
      request.off('data', take);
      turn.revoked.removeEventListener('abort', abandon);
      chunks.length = 0;
      turn.heldBytes -= size;
      size = 0;
      resolve(upload);
    };
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      turn.heldBytes += chunk.length;
      if (size > LIMITS.modelRequest) letGo({ kind: 'too_large' });
      else if (turn.heldBytes > MOST_HELD_FOR_A_TURN) letGo({ kind: 'too_many' });
    };
    const abandon = (): void => letGo({ kind: 'abandoned' });
    stream.once('close', abandon);
    // A process that outlives its turn could leave one open, and each turn has a limit of its own.
    turn.revoked.addEventListener('abort', abandon);
    request.on('data', take).once('end', () => {
      if (request.aborted) letGo({ kind: 'abandoned' });
      else resolve({ kind: 'whole', pieces: chunks.splice(0) });
    });
  });
}
