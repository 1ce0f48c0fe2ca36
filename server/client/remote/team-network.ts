// The CLI has this as a bundle of its own, so it shares no class with its callers and makes no
// `Refusal`. Nothing here follows a redirect.
import { readFileSync } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import type { LookupFunction } from 'node:net';
import tls from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { WebSocket } from 'ws';
import { SYSTEM_BUNDLES } from '../../../shared/system-roots';
import { hostProxyFor } from '../../home/host-proxy';
import { isLoopback } from './address';

const PATIENCE_MS = 45_000;
const LONGEST_ANSWER = 64 * 1024;

export interface Answer {
  status: number;
  /** Null unless it is JSON. */
  body: unknown;
}

export interface Approach {
  env: NodeJS.ProcessEnv;
  token?: string;
  signal?: AbortSignal;
}

export function post(url: URL, body: object, approach: Approach): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const options = { ...optionsFor(url, approach), method: 'POST', timeout: PATIENCE_MS };
    const request = (url.protocol === 'https:' ? https : http).request(url, options);
    request.setHeader('Content-Type', 'application/json');
    request.on('timeout', () => request.destroy(new Error('it does not answer')));
    request.on('response', (response) => resolve(answerOf(response))).on('error', reject);
    request.end(JSON.stringify(body));
  });
}

/** The socket comes paused, so that nothing is missed before it has a listener. */
export function openWebSocket(url: URL, approach: Approach): Promise<WebSocket | Answer> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, {
      ...(optionsFor(url, approach) as WebSocket.ClientOptions),
      handshakeTimeout: PATIENCE_MS,
    });
    socket.on('error', reject).once('open', () => {
      socket.pause();
      resolve(socket);
    });
    socket.once('unexpected-response', (_, response) => {
      void answerOf(response)
        .then(resolve, reject)
        .finally(() => socket.terminate());
    });
  });
}

function optionsFor(url: URL, { env, token, signal }: Approach): RequestOptions {
  const headers = {
    'User-Agent': 'lazy',
    ...(token === undefined ? {} : { Authorization: `Bearer ${token}` }),
  };
  // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot send a token to just anyone.
  const trust = url.protocol === 'https:' ? { ca: authorities(env), rejectUnauthorized: true } : {};
  const common = { headers, signal, ...trust };
  if (isLoopback(url)) return { ...common, agent: false, lookup: toLoopback };
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const proxy = hostProxyFor({ host, port: Number(url.port) || 443 }, 'https', env);
  return { ...common, agent: proxy === null ? false : new HttpsProxyAgent(proxy, trust) };
}

/** No resolver is asked about a name under localhost, since it could answer with another machine. */
const toLoopback: LookupFunction = (_, { all }, answer) => {
  if (all)
    answer(null, [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ]);
  else answer(null, '127.0.0.1', 4);
};

function authorities(env: NodeJS.ProcessEnv): string[] {
  // From Node 22.15, which also reads the keychain of macOS.
  const { getCACertificates } = tls as { getCACertificates?: (kind: string) => string[] };
  return [
    ...tls.rootCertificates,
    ...(getCACertificates?.('system') ?? []),
    ...[env.SSL_CERT_FILE, ...SYSTEM_BUNDLES].flatMap(contentOf).slice(0, 1),
    ...contentOf(env.NODE_EXTRA_CA_CERTS),
  ];
}

function contentOf(path: string | undefined): string[] {
  try {
    return path ? [readFileSync(path, 'utf8')] : [];
  } catch {
    // Each is only a place where authorities may be.
    return [];
  }
}

async function answerOf(response: IncomingMessage): Promise<Answer> {
  const status = response.statusCode ?? 0;
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      text += chunk;
      if (text.length > LONGEST_ANSWER) break;
    }
    return { status, body: JSON.parse(text) as unknown };
  } catch {
    // A proxy's own page, which the status says enough about.
    return { status, body: null };
  }
}
