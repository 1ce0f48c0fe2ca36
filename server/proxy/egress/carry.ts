import { request as httpRequest, type OutgoingHttpHeaders } from 'node:http';
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { Socket } from 'node:net';
import { endToEndHeaders, STATUS_TEXT_HEADER } from '../../../shared/link';
import { messageOf } from '../../../shared/refusal';

export interface Exchange {
  request: Http2ServerRequest;
  response: Http2ServerResponse;
}

/** Joins a tunnel's stream to its socket. Each direction can end on its own. */
export function carryTunnel({ request, response }: Exchange, socket: Socket): void {
  response.writeHead(200);
  request.pipe(socket);
  socket.pipe(response);
  socket.once('close', () => {
    if (!socket.readableEnded) response.destroy();
    request.unpipe(socket).resume();
  });
  request.stream.once('close', () => {
    // After an orderly close the last of the client's bytes may still be on their way out.
    if (request.stream.rstCode !== 0 || !socket.readableEnded) socket.destroy();
  });
}

/** Sends one request on a connected socket, and streams its answer back. */
export function carryRequest(
  { request, response }: Exchange,
  socket: Socket,
  { target, headers }: { target: string; headers: OutgoingHttpHeaders },
): Promise<void> {
  // Node sends the body of a GET unframed, where a proxy would read it as a second request.
  const isChunked = !request.stream.endAfterHeaders && !('content-length' in request.headers);
  const framing = isChunked ? { 'transfer-encoding': 'chunked' } : {};
  return new Promise((resolve, reject) => {
    const outgoing = httpRequest({
      method: request.method,
      path: target,
      headers: { ...endToEndHeaders(request.headers), ...headers, ...framing },
      createConnection: () => socket,
    });
    outgoing.on('error', reject);
    outgoing.once('close', () => reject(new Error('the connection closed without an answer')));
    outgoing.once('response', (answer) => {
      try {
        response.writeHead(answer.statusCode ?? 502, {
          ...endToEndHeaders(answer.headers),
          [STATUS_TEXT_HEADER]: statusLineText(answer.statusMessage ?? ''),
        });
      } catch (error) {
        for (const name of response.getHeaderNames()) response.removeHeader(name);
        reject(new Error(`its answer is malformed: ${messageOf(error)}`));
        return;
      }
      answer.on('error', () => response.destroy()).pipe(response);
      resolve();
    });
    // First, since an aborted request also ends, and half a body must not pass for a whole one.
    request.stream.prependOnceListener('close', () => outgoing.destroy());
    request.pipe(outgoing);
  });
}

/** Says the same in the status line, which npm shows, and in the body, which git shows. */
export function turnAway({ request, response }: Exchange, status: number, text: string): void {
  request.unpipe().resume();
  if (request.stream.destroyed) return;
  response.writeHead(status, {
    'content-type': 'text/plain; charset=utf-8',
    [STATUS_TEXT_HEADER]: statusLineText(text),
  });
  response.end(`${text}\n`);
}

function statusLineText(text: string): string {
  return text.replace(/[^ -~]+/g, ' ').trim();
}
