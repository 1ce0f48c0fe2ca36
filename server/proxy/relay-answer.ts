import { once } from 'node:events';
import type { Http2ServerResponse } from 'node:http2';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { endToEndHeaders } from '../../shared/link';
import type { AgentFailure } from '../agents/harness';
import { type Framing, Redactor } from './redactor';
import { failureOfAnswer, failureOfStream, isForLazyToHandle } from './upstream-failure';
import type { Headers } from './upstream-request';
import type { AnswerFilter } from './wire/answer-filter';

export interface Answer {
  statusCode: number;
  headers: Headers;
  body: Readable;
}

export interface ErrorAnswer {
  status: number;
  headers: Headers;
  body: Buffer;
}

export interface Relay {
  response: Http2ServerResponse;
  /** The answer's, made safe. */
  headers: Headers;
  filter: AnswerFilter;
  secret: string | null;
  framing: Framing;
  signal: AbortSignal;
  onActivity: () => void;
  /** Called before the agent can know the outcome. */
  record(failure: AgentFailure | null): void;
}

const NOT_RETURNED = ['content-length', 'content-encoding', 'set-cookie'];
const MOST_ERROR_BYTES = 256 * 1024;
/** A model can write one call for minutes, and agents give up on a stream that stays silent. */
const LONGEST_HELD_SILENCE_MS = 10_000;
/** A local server's stand-in key, such as "ollama", is also a word that a model may write. */
const SHORTEST_REAL_SECRET = 12;

const DECODERS = new Map<string, (() => Transform) | null>([
  ['identity', null],
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Why an answer cannot be passed on, or null if it can. */
export function whyUnusable({ statusCode, headers }: Answer): string | null {
  if (statusCode >= 300 && statusCode < 400 && statusCode !== 304) {
    return `The model endpoint answered with a redirect (${statusCode}), which lazy does not follow. Give the profile's endpoint its final address.`;
  }
  if (DECODERS.has(encodingOf(headers))) return null;
  return 'The model endpoint answered in a compression that lazy did not ask for and cannot read.';
}

/** For a status below 400. Rejects if the answer breaks off; the response is then left open. */
export async function relayAnswer(answer: Answer, relay: Relay): Promise<void> {
  const { response, filter, secret, framing, signal } = relay;
  const isReal = (secret ?? '').length >= SHORTEST_REAL_SECRET;
  const redactor = new Redactor(isReal ? secret : null, framing);
  // Now, because an agent may hang up as soon as it has read the last event.
  relay.record(null);
  response.writeHead(answer.statusCode, relay.headers);

  const { course } = filter.reading;
  let lastWrite = performance.now();
  for await (const chunk of decodedBody(answer)) {
    relay.onActivity();
    let safe = filter.push(redactor.push(chunk));
    const isOverdue = performance.now() - lastWrite > LONGEST_HELD_SILENCE_MS;
    if (safe.length === 0 && isOverdue) safe = filter.keepAlive();
    if (course.error !== null) relay.record(failureOfStream(course));
    if (safe.length === 0) continue;
    lastWrite = performance.now();
    if (!response.write(safe)) await once(response, 'drain', { signal });
  }
  const rest = Buffer.concat([filter.push(redactor.end()), filter.end()]);
  const failure = failureOfStream(course);
  if (failure !== null) relay.record(failure);
  response.end(rest);
}

/** Reads an answer of 400 or above, which is passed on only if no fallback does better. */
export async function readErrorAnswer(
  answer: Answer,
  secret: string | null,
): Promise<{ failure: AgentFailure; answer: ErrorAnswer }> {
  const redactor = new Redactor(secret);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decodedBody(answer)) {
    chunks.push(redactor.push(chunk));
    size += chunk.length;
    if (size > MOST_ERROR_BYTES) break;
  }
  // What is held back at a cut may be most of the secret.
  if (size <= MOST_ERROR_BYTES) chunks.push(redactor.end());

  const body = Buffer.concat(chunks);
  const headers = safeHeaders(answer.headers, secret);
  const [status, now] = [answer.statusCode, Date.now()];
  const failure = failureOfAnswer({ status, headers, body: body.toString() }, now);
  if (isForLazyToHandle(failure, headers, now)) headers['x-should-retry'] = 'false';
  return { failure, answer: { status, headers, body } };
}

export function safeHeaders(headers: Headers, secret: string | null): Headers {
  const redactor = new Redactor(secret);
  return Object.fromEntries(
    Object.entries(endToEndHeaders(headers))
      .filter(([name]) => !NOT_RETURNED.includes(name))
      .map(([name, value = '']) => [name, redactor.text([value].flat().join(', '))]),
  );
}

export function decodedBody({ headers, body }: Answer): AsyncIterable<Buffer> {
  const createDecoder = DECODERS.get(encodingOf(headers));
  // An error reaches the reader through the decoder, so the callback has nothing to do.
  return createDecoder ? pipeline(body, createDecoder(), () => undefined) : body;
}

function encodingOf(headers: Headers): string {
  return String(headers['content-encoding'] ?? 'identity').toLowerCase();
}
