import type { Readable } from 'node:stream';
import { describeConnectionError } from '../../proxy/upstream-failure';
import { ForgeFailure } from './forge-failure';
import type { ForgeSite } from './site';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface RawRequest {
  method: Method;
  url: URL;
  headers: Record<string, string>;
  body?: string;
  /** Reads a successful reply. */
  read?: (body: Readable) => Promise<string>;
}

export interface RawReply {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string>;
  text: string;
}

const LARGEST_REPLY_MIB = 16;

/** One request and its reply, whatever the status. It follows no redirect. */
export async function exchange(
  { network, signal, token }: ForgeSite,
  { method, url, headers, body, read = readWhole }: RawRequest,
): Promise<RawReply> {
  signal?.throwIfAborted();
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, network.timeoutMs);
  signal?.addEventListener('abort', end);
  try {
    const dispatcher = await network.dispatcherFor(url.origin);
    const sent = dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers,
      body,
      signal: ending.signal,
    });
    // undici notices an abort only once it has connected.
    const reply = await Promise.race([sent, rejectionOn(ending.signal)]);
    return {
      status: reply.statusCode,
      headers: Object.fromEntries(
        Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
      ),
      text: await (reply.statusCode < 300 ? read : readWhole)(reply.body),
    };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ForgeFailure) throw error;
    const detail = ending.signal.aborted
      ? `${url.origin} did not answer within ${network.timeoutMs / 1000} s.`
      : describeConnectionError(error, url.origin).detail;
    throw new ForgeFailure('forge_unreachable', withoutToken(detail, token), {
      next: 'Check the network, and remote.api_url in lazy.toml. Then try again.',
      command: 'lazy doctor',
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  }
}

/** A gateway's error page may quote the request's headers. */
export function withoutToken(text: string, token: string): string {
  return token === '' ? text : text.replaceAll(token, '[token]');
}

async function readWhole(body: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LARGEST_REPLY_MIB * 1024 * 1024) {
      throw new ForgeFailure(
        'forge_refused',
        `The forge's answer is larger than ${LARGEST_REPLY_MIB} MiB, which is more than lazy reads.`,
        { next: "Check that remote.api_url in lazy.toml is the forge's API." },
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function rejectionOn(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    const abort = (): void => reject(new Error('aborted'));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
  });
}
