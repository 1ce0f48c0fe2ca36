import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { Readable } from 'node:stream';
import { formatMib, LIMITS } from '../../shared/limits';
import type { AgentFailure } from '../agents/harness';
import type { Log } from '../home/log';
import type { LinkService } from '../runner/environment';
import type { ModelGrant, TurnGrants, Upstream } from './grants';
import { relayAnswer, whyUnusable } from './relay-answer';
import type { ChooseDispatcher } from './upstream-dispatcher';
import { failureOfConnection } from './upstream-failure';
import {
  type PresentedToken,
  presentedTokens,
  upstreamHeaders,
  upstreamTarget,
} from './upstream-request';

export interface ModelProxyOptions {
  grants: TurnGrants;
  /** For the host's proxy settings. */
  env: NodeJS.ProcessEnv;
  log: Log;
}

interface Exchange {
  request: Http2ServerRequest;
  response: Http2ServerResponse;
  presented: PresentedToken;
  grant: ModelGrant;
  upstream: Upstream;
  target: { origin: string; path: string };
  dispatchers: () => Promise<ChooseDispatcher>;
  log: Log;
}

/** The proxy's own errors, as agents know them. None is 400: that makes Claude Code change model. */
const OWN_ERRORS = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  502: 'api_error',
} as const;

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

const TOO_LARGE: AgentFailure = {
  kind: 'failed',
  detail: `A model request was over the limit of ${formatMib(LIMITS.modelRequest)}.`,
};

/** Carries a turn's model traffic to its endpoint, with the real credential for the placeholder. */
export function createModelProxy({ grants, env, log }: ModelProxyOptions): LinkService {
  let loaded: Promise<ChooseDispatcher> | undefined;
  // On first use, since loading the HTTP client would slow the daemon's start.
  const dispatchers = (): Promise<ChooseDispatcher> =>
    (loaded ??= import('./upstream-dispatcher').then((module) => module.upstreamDispatchers(env)));

  return async ({ environment, path, request, response }) => {
    const [caller] = presentedTokens(request.headers).flatMap((presented) => {
      const grant = grants.findModelGrant(environment, presented.token);
      return grant === null ? [] : [{ presented, grant }];
    });
    const upstream = caller?.grant.upstream ?? null;
    const target = upstream && upstreamTarget(upstream.endpoint, path);
    if (caller === undefined) {
      refuse(response, 401, 'This key does not belong to a turn that is running here.');
    } else if (upstream === null) {
      refuse(response, 403, 'This agent profile has no endpoint.');
    } else if (target === null || !METHODS.includes(request.method)) {
      refuse(response, 404, "This is not a request for the profile's model endpoint.");
    } else {
      await forward({ ...caller, request, response, upstream, target, dispatchers, log });
    }
  };
}

async function forward(exchange: Exchange): Promise<void> {
  const { request, response, presented, grant, upstream, target } = exchange;
  // Probes and token counts say nothing of whether the turn can go on.
  const isSideRequest = request.method === 'HEAD' || target.path.includes('/count_tokens');
  const record = (failure: AgentFailure | null): void => {
    if (failure !== null) exchange.log.info(`Model request failed: ${failure.detail}`);
    if (!isSideRequest) grant.record(failure);
  };
  const fail = (status: 413 | 502, failure: AgentFailure): void => {
    record(failure);
    refuse(response, status, failure.detail, failure.kind === 'network' ? 'may' : 'must not');
  };
  if (Number(request.headers['content-length']) > LIMITS.modelRequest) {
    fail(413, TOO_LARGE);
    return;
  }

  const cancellation = new AbortController();
  const { signal } = cancellation;
  const cancel = (): void => cancellation.abort();
  grant.revoked.addEventListener('abort', cancel);
  request.stream.once('close', cancel);
  const upload = { bytes: 0 };
  try {
    const dispatcher = (await exchange.dispatchers())(target.origin);
    const answer = await dispatcher.request({
      ...target,
      method: request.method,
      headers: upstreamHeaders(request.headers, presented, upstream.credential),
      body: hasBody(request) ? Readable.from(limitedBody(request, upload)) : null,
      headersTimeout: Math.ceil(upstream.timeoutMs),
      bodyTimeout: Math.ceil(upstream.timeoutMs),
      signal,
    });
    // Whoever reads the body sees its error. One that is cancelled unread must not end the daemon.
    answer.body.on('error', () => undefined);
    grant.onActivity();
    const fault = whyUnusable(answer);
    if (fault !== null) {
      fail(502, { kind: 'config', detail: fault });
      return;
    }
    const secret = upstream.credential?.secret ?? null;
    await relayAnswer(answer, { response, secret, signal, onActivity: grant.onActivity, record });
  } catch (error) {
    if (signal.aborted || request.aborted) refuse(response, 401, 'This turn has ended.');
    else if (upload.bytes > LIMITS.modelRequest) fail(413, TOO_LARGE);
    else fail(502, failureOfConnection(error, target.origin, upstream.timeoutMs));
  } finally {
    grant.revoked.removeEventListener('abort', cancel);
    cancel();
  }
}

function hasBody(request: Http2ServerRequest): boolean {
  return request.method !== 'GET' && request.method !== 'HEAD' && !request.stream.endAfterHeaders;
}

async function* limitedBody(
  request: Http2ServerRequest,
  upload: { bytes: number },
): AsyncGenerator<Buffer> {
  try {
    // The request has to outlive a failed upload, or the agent could not be told why.
    const chunks = request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
    for await (const chunk of chunks) {
      upload.bytes += chunk.length;
      if (upload.bytes > LIMITS.modelRequest) throw new Error(TOO_LARGE.detail);
      yield chunk;
    }
    if (request.aborted) throw new Error('The agent gave up its request.');
  } finally {
    request.resume();
  }
}

function refuse(
  response: Http2ServerResponse,
  status: keyof typeof OWN_ERRORS,
  message: string,
  retry: 'may' | 'must not' = 'must not',
): void {
  if (response.stream.destroyed) return;
  if (response.headersSent) {
    // A clean end would pass half an answer off as the whole.
    response.destroy(new Error(message));
    return;
  }
  // Unread, the rest of an upload would hold the link's flow-control window.
  response.req.resume();
  const error = { type: OWN_ERRORS[status], message: `lazy: ${message}` };
  response
    .writeHead(status, {
      'content-type': 'application/json',
      ...(retry === 'must not' && { 'x-should-retry': 'false' }),
    })
    .end(JSON.stringify({ type: 'error', error }));
}
