import { STATUS_CODES, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { constants, type ClientHttp2Stream, type IncomingHttpHeaders } from 'node:http2';
import type { Duplex, Writable } from 'node:stream';
import {
  COMPLETE_TRAILER,
  endToEndHeaders,
  LINK_LIMITS,
  STATUS_TEXT_HEADER,
  type LinkRoute,
} from '../../shared/link';
import { messageOf } from '../../shared/refusal';
import type { LinkClient } from './link-client';

type LinkPath = `/${LinkRoute}${string}`;

/** Carries one HTTP/1 request over the link. If either side breaks off, so does the other. */
export function relayRequest(
  link: LinkClient,
  path: LinkPath,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
  let stream: ClientHttp2Stream;
  try {
    stream = link.open(
      path,
      {
        ...endToEndHeaders(request.headers),
        ':method': request.method,
        ':authority': `127.0.0.1:${request.socket.localPort ?? 0}`,
      },
      { endStream: !hasBody },
    );
  } catch (error) {
    answerPlainly(response, 502, `lazy cannot pass this request on: ${messageOf(error)}`);
    return;
  }
  const stopSending = hasBody ? send(request, stream) : null;
  if (!hasBody) request.resume();

  const onUnanswered = (): void =>
    answerPlainly(response, 502, "lazy's daemon did not answer this request.");
  stream.once('close', onUnanswered);
  stream.once('response', (headers, flags) => {
    stream.off('close', onUnanswered);
    try {
      response.writeHead(Number(headers[':status']), statusText(headers), endToEndHeaders(headers));
    } catch {
      // HTTP/1 cannot express these headers, and a cut connection is how to say so.
      response.destroy();
      return;
    }
    // What came in one read goes on in one write. Node 22 loses the body of a response that ends
    // while it is corked itself.
    const { socket } = response;
    socket?.cork();
    setImmediate(() => socket?.uncork());
    // An event stream's headers must not wait for its first event.
    if (headers['content-length'] === undefined) response.flushHeaders();
    relayBody(stream, flags, response, () => response.socket?.destroySoon());
  });

  response.once('close', () => {
    stopSending?.();
    // A client that was answered early reads the answer only once it has finished sending.
    request.resume();
    if (!response.writableEnded || !request.readableEnded) link.reset(stream);
  });
}

/** Like `pipe`, which would wait for the link after every piece, but up to a window ahead. */
function send(request: IncomingMessage, stream: ClientHttp2Stream): () => void {
  const take = (chunk: Buffer): void => {
    stream.write(chunk);
    if (stream.writableLength > LINK_LIMITS.daemonWindow) request.pause();
  };
  const end = (): void => void stream.end();
  const stop = (): void => void request.off('data', take).off('end', end);
  request.pause().on('data', take).on('end', end);
  // The headers leave first, so that the daemon admits the request while its body is read.
  setImmediate(() => request.resume());
  stream.on('drain', () => request.resume()).once('close', stop);
  return stop;
}

/** Carries a CONNECT over the link. */
export function relayTunnel(link: LinkClient, path: LinkPath, socket: Duplex): void {
  const stream = link.open(path);
  const onUnanswered = (): void => void socket.destroy();
  stream.once('close', onUnanswered);
  socket.on('error', () => {
    // The socket closes next, which is handled below.
  });
  socket.once('close', () => {
    if (!stream.readableEnded || !stream.writableEnded) link.reset(stream);
  });

  stream.once('response', (headers, flags) => {
    stream.off('close', onUnanswered);
    if (headers[':status'] === 200) {
      socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      socket.pipe(stream);
      relayBody(stream, flags, socket, () => socket.destroy());
    } else {
      refuseTunnel(stream, headers, socket);
    }
  });
}

/** A client may be paused for any length of time, in the middle of a request or between two. */
export function patient(server: Server): Server {
  server.requestTimeout = 0;
  server.headersTimeout = 0;
  server.keepAliveTimeout = 0;
  return server;
}

export function answerPlainly(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

function relayBody(
  stream: ClientHttp2Stream,
  flags: number,
  sink: Writable,
  cut: () => void,
): void {
  let isWhole = (flags & constants.NGHTTP2_FLAG_END_STREAM) !== 0;
  stream.once('trailers', (trailers: IncomingHttpHeaders) => {
    isWhole = COMPLETE_TRAILER in trailers;
  });
  const finish = (): void => {
    stream.off('end', finish).off('close', finish).unpipe(sink);
    if (isWhole && stream.readableEnded) sink.end();
    else cut();
  };
  stream.on('end', finish).on('close', finish).pipe(sink, { end: false });
}

/** In one write, since npm shows only as much of a refusal as arrived with its first line. */
function refuseTunnel(
  stream: ClientHttp2Stream,
  headers: IncomingHttpHeaders,
  socket: Duplex,
): void {
  const chunks: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => chunks.push(chunk)).end();
  stream.once('close', () => {
    const body = Buffer.concat(chunks);
    const head = [
      `HTTP/1.1 ${String(headers[':status'])} ${statusText(headers)}`,
      'content-type: text/plain; charset=utf-8',
      `content-length: ${body.length}`,
      'connection: close',
    ];
    socket.resume().end(Buffer.concat([Buffer.from(`${head.join('\r\n')}\r\n\r\n`), body]));
  });
}

function statusText(headers: IncomingHttpHeaders): string {
  return String(headers[STATUS_TEXT_HEADER] ?? STATUS_CODES[String(headers[':status'])] ?? '');
}
