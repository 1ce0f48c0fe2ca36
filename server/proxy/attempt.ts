import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { Readable } from 'node:stream';
import type { AgentFailure } from '../agents/harness';
import type { Log } from '../home/log';
import type { DispatcherFor } from './dispatchers-on-demand';
import type { Account, ModelGrant, Upstream } from './grants';
import type { PolicySettings } from './policy/rules';
import { turnJudge } from './policy/turn-judge';
import {
  type ErrorAnswer,
  readErrorAnswer,
  relayAnswer,
  safeHeaders,
  whyUnusable,
} from './relay-answer';
import type { ModelRequestEvent, Observation, Traffic } from './traffic';
import { failureOfConnection } from './upstream-failure';
import type { Headers, PresentedToken } from './upstream-request';
import { AnswerFilter } from './wire/answer-filter';
import type { ModelRequest } from './wire/model-request';

/** A request that has been admitted. */
export interface Exchange {
  request: Http2ServerRequest;
  response: Http2ServerResponse;
  /** As the agent wrote it, with the query. */
  path: string;
  isSideRequest: boolean;
  presented: PresentedToken;
  grant: ModelGrant;
  upstream: Upstream;
  target: Target;
  dispatcherFor: DispatcherFor;
  traffic: Traffic;
  policy: PolicySettings;
  log: Log;
  /** Tells the turn how its last request went. */
  record: (failure: AgentFailure | null) => void;
}

interface Target {
  origin: string;
  path: string;
}

interface Sending {
  to: Account;
  target: Target;
  headers: Headers;
  asked: ModelRequest;
  signal: AbortSignal;
}

/** Of a failure the agent has yet to be told. `answer` is the endpoint's own word on it. */
export type Outcome =
  | { kind: 'relayed' | 'cancelled' }
  | { kind: 'failed'; failure: AgentFailure; answer: ErrorAnswer | null };

type Seen = Pick<ModelRequestEvent, 'status' | 'firstByteMs' | 'headers' | 'failure'>;

export const NOTHING_OBSERVED: Observation = {
  model: null,
  usage: null,
  toolCalls: [],
  toolResults: [],
};

/** An agent that does not read its answer must not keep it out of the accounts. */
const LONGEST_DEPARTURE_MS = 50;

/** Sends a request to one endpoint, relays a good answer, and reports how it went. */
export async function attempt(exchange: Exchange, sending: Sending): Promise<Outcome> {
  const { grant, upstream, isSideRequest, traffic, policy, log } = exchange;
  const { to, target, asked, signal } = sending;
  const filter = new AnswerFilter(asked, policy.enforce ? turnJudge(policy, grant, traffic) : null);
  const seen: Seen = { status: null, firstByteMs: null, headers: {}, failure: null };
  const [startedAt, start] = [Date.now(), performance.now()];
  const elapsed = (): number => performance.now() - start;

  const outcome = await send(exchange, { ...sending, filter }, seen, elapsed).catch(
    (error: unknown): Outcome => {
      if (signal.aborted || exchange.request.aborted) return { kind: 'cancelled' };
      const failure = failureOfConnection(error, target.origin, upstream.timeoutMs);
      return { kind: 'failed', failure, answer: null };
    },
  );
  if (outcome.kind === 'failed') seen.failure = outcome.failure;
  if (seen.failure !== null) log.info(`Model request failed: ${seen.failure.detail}`);
  const totalMs = elapsed();
  // Parsing the request and keeping the accounts would otherwise delay the answer's end.
  if (outcome.kind === 'relayed') await departureOf(exchange.response);
  const observed = isSideRequest ? NOTHING_OBSERVED : filter.reading.observation();
  traffic.report('request', {
    wasCancelled: outcome.kind === 'cancelled',
    ...{ task: grant.task, turn: grant.turn, profile: upstream.profile, isSideRequest },
    ...{ endpoint: to.endpoint, credential: to.credentialName, isFallback: to !== upstream },
    ...{ payer: grant.payer, startedAt, totalMs, ...seen, ...observed },
  });
  return outcome;
}

async function send(
  exchange: Exchange,
  { to, target, headers, asked, signal, filter }: Sending & { filter: AnswerFilter },
  seen: Seen,
  elapsed: () => number,
): Promise<Outcome> {
  const { request, response, grant, upstream } = exchange;
  const dispatcher = await exchange.dispatcherFor(target.origin);
  const answer = await dispatcher.request({
    ...{ ...target, method: request.method, signal },
    // undici takes any iterable, though its types do not say so.
    body: asked.pieces as unknown as Readable | null,
    headers: { ...headers, 'content-length': asked.pieces ? String(asked.size) : undefined },
    headersTimeout: Math.ceil(upstream.timeoutMs),
    bodyTimeout: Math.ceil(upstream.timeoutMs),
  });
  // Whoever reads the body sees its error. One that is cancelled unread must not end the daemon.
  answer.body.on('error', () => undefined);
  grant.onActivity();
  const secret = to.credential?.secret ?? null;
  seen.firstByteMs = elapsed();
  seen.status = answer.statusCode;
  seen.headers = safeHeaders(answer.headers, secret);

  const fault = whyUnusable(answer);
  if (fault !== null) {
    return { kind: 'failed', failure: { kind: 'config', detail: fault }, answer: null };
  }
  if (answer.statusCode >= 400) {
    return { kind: 'failed', ...(await readErrorAnswer(answer, secret)) };
  }
  const record = (failure: AgentFailure | null): void => {
    seen.failure = failure;
    exchange.record(failure);
  };
  await relayAnswer(answer, {
    response,
    headers: seen.headers,
    filter,
    secret,
    framing: upstream.isCursor === true ? 'frames' : 'text',
    signal,
    onActivity: grant.onActivity,
    record,
  });
  return { kind: 'relayed' };
}

function departureOf({ stream }: Http2ServerResponse): Promise<void> {
  if (stream.destroyed) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, LONGEST_DEPARTURE_MS);
    stream.once('close', () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
