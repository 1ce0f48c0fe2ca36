import type { Http2ServerResponse } from 'node:http2';
import { pipeline, type Readable } from 'node:stream';
import { pipeline as pipeAll } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { Redactor } from '../redactor';
import { AddressRewriter } from './address-rewriter';

export interface Relaying {
  response: Http2ServerResponse;
  hasBody: boolean;
  /** What was asked for, in full. */
  address: string;
  secrets: string[];
  /** The registry's url and its address on loopback, for a request that came to the latter. */
  rewrite: { from: string; to: string } | null;
}

interface Filter {
  push(chunk: Buffer): Buffer;
  end(): Buffer;
}

/** Not cookies, which could stand for the token, nor a length, which the filters may change. */
const PASSED = [
  ...['content-type', 'content-disposition', 'etag', 'last-modified', 'date'],
  ...['cache-control', 'expires', 'vary', 'retry-after'],
];
const METADATA = /json|html|xml|^text\//i;

/** Streams a registry's answer. A redirect is the client's to follow, so no token goes with it. */
export async function relayDownload(
  answer: Dispatcher.ResponseData,
  { response, hasBody, address, secrets, rewrite }: Relaying,
): Promise<void> {
  const redactors = secrets.map((secret) => new Redactor(secret));
  const redacted = (value: unknown): string =>
    redactors.reduce((text, redactor) => redactor.text(text), String(value));
  const headers: Record<string, string> = {};
  for (const name of hasBody ? PASSED : [...PASSED, 'content-length']) {
    if (name in answer.headers) headers[name] = redacted(answer.headers[name]);
  }
  const { location } = answer.headers;
  if (typeof location === 'string' && URL.canParse(redacted(location), address)) {
    const { href } = new URL(redacted(location), address);
    const isInside = rewrite !== null && href.startsWith(rewrite.from);
    headers.location = isInside ? rewrite.to + href.slice(rewrite.from.length) : href;
  }

  const filters: Filter[] = [...redactors];
  if (rewrite !== null && METADATA.test(headers['content-type'] ?? '')) {
    const inJson = (text: string): string => text.replaceAll('/', '\\/');
    filters.push(new AddressRewriter(rewrite.from, rewrite.to));
    filters.push(new AddressRewriter(inJson(rewrite.from), inJson(rewrite.to)));
  }
  if (!hasBody || [204, 205, 304].includes(answer.statusCode)) {
    await answer.body.dump();
    response.writeHead(answer.statusCode, headers).end();
    return;
  }
  const body = decoded(answer);
  response.writeHead(answer.statusCode, headers);
  await pipeAll(filtered(body, filters), response);
}

/** Some servers compress unasked, which would hide the token from the filters. */
function decoded({ headers, body }: Dispatcher.ResponseData): Readable {
  const encoding = String(headers['content-encoding'] ?? 'identity').toLowerCase();
  if (encoding === 'identity') return body;
  if (!['br', 'gzip', 'x-gzip', 'deflate'].includes(encoding)) {
    throw new Error('its answer is compressed in a way that lazy cannot read');
  }
  // Whoever reads the decoder sees an error of either.
  return pipeline(body, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => null);
}

async function* filtered(body: AsyncIterable<Buffer>, filters: Filter[]): AsyncGenerator<Buffer> {
  for await (const chunk of body) yield filters.reduce((bytes, each) => each.push(bytes), chunk);
  yield filters.reduce<Buffer>(
    (bytes, each) => Buffer.concat([each.push(bytes), each.end()]),
    Buffer.alloc(0),
  );
}
