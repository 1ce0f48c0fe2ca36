import { formatMib, LIMITS } from '../../shared/limits';
import type { AgentFailure } from '../agents/harness';
import { attempt, type Exchange, type Outcome } from './attempt';
import { fallbackBody, fallbackHeaders } from './fallback-request';
import { refuse } from './own-errors';
import { withoutProviderTools } from './policy/provider-tools';
import { readUpload } from './request-body';
import { upstreamHeaders, upstreamTarget } from './upstream-request';
import { ModelRequest, MOST_VALUES } from './wire/model-request';

/** Made once, since every request ends in an abort, and an error's stack takes time to collect. */
const CANCELLED = new Error('The request was cancelled.');

const TOO_LARGE: AgentFailure = {
  kind: 'failed',
  detail: `A model request was over the limit of ${formatMib(LIMITS.modelRequest)}.`,
};
const TOO_DENSE: AgentFailure = {
  kind: 'failed',
  detail: `A model request was over the limit of ${MOST_VALUES} JSON values.`,
};
const TOO_MANY: AgentFailure = {
  kind: 'network',
  detail: 'The agent has too many large model requests under way at once.',
};

/** Has the profile's endpoint answer a request, or else one of its fallbacks. */
export async function forward(exchange: Exchange): Promise<void> {
  const { request, response, grant } = exchange;
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort(CANCELLED);
  grant.revoked.addEventListener('abort', cancel);
  request.stream.once('close', cancel);
  try {
    const outcome = await uploadAndAsk(exchange, cancellation.signal);
    if (outcome.kind === 'cancelled') refuse(response, 401, 'This turn has ended.');
    if (outcome.kind !== 'failed') return;
    const { failure, answer } = outcome;
    exchange.record(failure);
    if (answer === null) {
      const retry = failure.kind === 'network' ? 'may' : 'must not';
      refuse(response, [TOO_LARGE, TOO_DENSE].includes(failure) ? 413 : 502, failure.detail, retry);
    } else if (!response.stream.destroyed) {
      // HTTP/2 has no status above 599.
      response.writeHead(Math.min(answer.status, 599), answer.headers).end(answer.body);
    }
  } finally {
    grant.revoked.removeEventListener('abort', cancel);
    cancel();
  }
}

async function uploadAndAsk(exchange: Exchange, signal: AbortSignal): Promise<Outcome> {
  const { request, response, presented, upstream, target, path, grant } = exchange;
  const upload = await readUpload(request, grant);
  if (upload.kind === 'too_large') return { kind: 'failed', failure: TOO_LARGE, answer: null };
  if (upload.kind === 'too_many') return { kind: 'failed', failure: TOO_MANY, answer: null };
  if (upload.kind !== 'whole' || grant.revoked.aborted) return { kind: 'cancelled' };
  const sent = new ModelRequest(upload.pieces);
  if (sent.isTooDense()) return { kind: 'failed', failure: TOO_DENSE, answer: null };

  const { request: asked, denials } = withoutProviderTools(sent, exchange.policy);
  for (const denial of denials) {
    exchange.traffic.report('denial', {
      task: grant.task,
      turn: grant.turn,
      kind: 'tool',
      ...denial,
    });
  }
  const headers = upstreamHeaders(request.headers, presented, upstream.credential);
  const own = await attempt(exchange, { to: upstream, target, headers, asked, signal });
  const isPassing = own.kind === 'failed' && ['overload', 'network'].includes(own.failure.kind);
  if (!isPassing || response.headersSent) return own;

  for (const fallback of upstream.fallbacks) {
    const outcome = await attempt(exchange, {
      to: fallback,
      // The path has passed once, and whether it does is no matter of the endpoint.
      target: upstreamTarget(fallback.endpoint, path) ?? target,
      headers: fallbackHeaders(request.headers, presented, upstream, fallback),
      asked: fallbackBody(asked, fallback),
      signal,
    });
    if (outcome.kind !== 'failed' || exchange.response.headersSent) return outcome;
  }
  // Not a fallback's: its 401 or its limit would be taken for that of the profile's own account.
  return own;
}
