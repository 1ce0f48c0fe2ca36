import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { ModelGrant } from '../grants';
import { refuse } from '../own-errors';
import { readUpload } from '../request-body';
import { fieldsOf, parseJson, textOf } from '../wire/json';
import type { Judge } from './turn-judge';

/** Far above what a model writes in one call. A larger one is not read, and so is denied. */
const LARGEST_CALL = 2 * 1024 ** 2;

/** Whatever is under `/.lazy` is lazy's own, and never goes to an endpoint. */
export function isOwnRoute(path: string): boolean {
  return /^\/+\.lazy(?:[/?]|$)/i.test(path);
}

/** Judges a call that the proxy cannot see, for a hook in the agent's CLI. */
export async function serveJudge(
  {
    path,
    request,
    response,
  }: { path: string; request: Http2ServerRequest; response: Http2ServerResponse },
  grant: ModelGrant,
  judge: Judge,
): Promise<void> {
  if (request.method !== 'POST' || path.split('?')[0] !== '/.lazy/judge') {
    refuse(response, 404, 'Only POST /.lazy/judge is served here.');
    return;
  }
  const upload = await readUpload(request, grant);
  if (response.stream.destroyed) return;
  grant.onActivity();
  const body = upload.kind === 'whole' ? upload.pieces && Buffer.concat(upload.pieces) : null;
  const call = fieldsOf(body !== null && body.length <= LARGEST_CALL && parseJson(body.toString()));
  const name = textOf(call.name);
  const reason = judge({ name, input: call.input === undefined ? {} : call.input });
  // Unread, the rest of an upload would hold the link's flow-control window.
  request.resume();
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify(reason === null ? { allowed: true } : { allowed: false, reason }));
}
