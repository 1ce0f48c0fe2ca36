import type { AgentFailure } from '../agents/harness';
import { type Exchange, NOTHING_OBSERVED } from './attempt';
import type { Credential } from './credentials';
import { forward } from './forward';
import type { ModelGrant } from './grants';
import { refuse } from './own-errors';
import { type Answer, decodedBody, readErrorAnswer, whyUnusable } from './relay-answer';
import { failureOfConnection } from './upstream-failure';
import { upstreamTarget } from './upstream-request';
import { fieldsOf, parseJson, textOf } from './wire/json';

const TRADE = '/auth/exchange_user_api_key';
/** A token is said to last an hour. */
const TOKEN_LIFE_MS = 30 * 60_000;
const MOST_TRADE_BYTES = 64 * 1024;

/** The token opens the whole account, where an agent could make itself a key or start cloud agents. */
const ALLOWED_CALL =
  /^\/(?:agent\.v1\.AgentService\/|aiserver\.v1\.(?:(?:Ai|Bidi|ServerConfig|Analytics)Service\/|DashboardService\/Get))\w+$/;
const HANDS_OUT_SECRETS = /key|token|secret|credential|auth|login/i;
/** Any other path is a URL of the agent's making, which the audit trail must not have. */
const CALL_NAME = /^\/(\w+(?:\.\w+)+\/\w+)(?:\?|$)/;
const NOT_NEEDED = "This is not among the calls that Cursor's agent needs.";
const MODEL_CALL = /^\/agent\.v1\.AgentService\/Run/;

type Trade = Credential | AgentFailure;

const trades = new WeakMap<ModelGrant, { at: number; outcome: Promise<Trade> }>();

/**
 * Cursor's CLI trades its key for an access token, which is as good as the key. So the daemon makes
 * that trade and keeps the token, and the CLI gets its placeholder back.
 */
export async function forwardToCursor(exchange: Exchange): Promise<void> {
  const { path, request, response, grant, upstream, presented } = exchange;
  if (path !== TRADE && (!ALLOWED_CALL.test(path) || HANDS_OUT_SECRETS.test(path))) {
    exchange.traffic.report('denial', {
      ...{ task: grant.task, turn: grant.turn, kind: 'tool', setting: null, remedy: null },
      subject: `Cursor ${CALL_NAME.exec(path)?.[1] ?? ''}`.trim(),
      reason: NOT_NEEDED,
    });
    refuse(response, 404, NOT_NEEDED);
    return;
  }
  const outcome = upstream.credential && (await accessToken(exchange, upstream.credential));
  if (outcome !== null && 'detail' in outcome) {
    grant.record(outcome);
    refuse(response, outcome.kind === 'auth' ? 401 : 502, outcome.detail);
    return;
  }
  if (request.stream.destroyed) return;
  if (path === TRADE) {
    request.resume();
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ accessToken: presented.token, refreshToken: presented.token }));
    return;
  }
  const isSideRequest = !MODEL_CALL.test(path);
  await forward({
    ...{ ...exchange, isSideRequest, record: isSideRequest ? () => undefined : exchange.record },
    upstream: { ...upstream, credential: outcome, fallbacks: [] },
    // The answers are binary frames, which the policy would hold while it waits for an event's end.
    policy: { ...exchange.policy, enforce: false },
  });
}

async function accessToken(exchange: Exchange, key: Credential): Promise<Trade> {
  const { grant } = exchange;
  let latest = trades.get(grant);
  if (latest === undefined || Date.now() - latest.at > TOKEN_LIFE_MS) {
    latest = { at: Date.now(), outcome: trade(exchange, key) };
    trades.set(grant, latest);
  }
  const outcome = await latest.outcome;
  if ('detail' in outcome) trades.delete(grant);
  return outcome;
}

async function trade(exchange: Exchange, key: Credential): Promise<Trade> {
  const { upstream, grant, dispatcherFor, traffic } = exchange;
  const { origin } = new URL(upstream.endpoint);
  const [startedAt, start] = [Date.now(), performance.now()];
  let began: { status: number; firstByteMs: number } | null = null;
  let outcome: Trade;
  try {
    const dispatcher = await dispatcherFor(origin);
    const answer = await dispatcher.request({
      ...{ origin, path: upstreamTarget(upstream.endpoint, TRADE)?.path ?? TRADE },
      ...{ method: 'POST', body: '{}', signal: grant.revoked },
      headers: { authorization: `Bearer ${key.secret}`, 'content-type': 'application/json' },
      headersTimeout: Math.ceil(upstream.timeoutMs),
      bodyTimeout: Math.ceil(upstream.timeoutMs),
    });
    began = { status: answer.statusCode, firstByteMs: performance.now() - start };
    // Whoever reads the body sees its error. One that is left unread must not end the daemon.
    answer.body.on('error', () => undefined);
    outcome = await readTrade(answer, key, origin).finally(() => answer.body.destroy());
  } catch (error) {
    outcome = failureOfConnection(error, origin, upstream.timeoutMs);
  }
  const wasCancelled = grant.revoked.aborted;
  traffic.report('request', {
    ...{ task: grant.task, turn: grant.turn, profile: upstream.profile, isSideRequest: true },
    ...{ endpoint: upstream.endpoint, credential: upstream.credentialName, isFallback: false },
    ...{ startedAt, totalMs: performance.now() - start, wasCancelled, ...NOTHING_OBSERVED },
    payer: grant.payer,
    ...(began ?? { status: null, firstByteMs: null }),
    failure: 'detail' in outcome && !wasCancelled ? outcome : null,
    // They may repeat the token.
    headers: {},
  });
  return outcome;
}

async function readTrade(answer: Answer, key: Credential, origin: string): Promise<Trade> {
  const fault = whyUnusable(answer);
  if (fault !== null) return { kind: 'config', detail: fault };
  if (answer.statusCode >= 400) return (await readErrorAnswer(answer, key.secret)).failure;
  const noToken = {
    kind: 'config',
    detail: `${origin} gave no access token for the key.`,
  } as const;
  let body = '';
  for await (const chunk of decodedBody(answer)) {
    body += chunk.toString('latin1');
    if (body.length > MOST_TRADE_BYTES) return noToken;
  }
  const secret = textOf(fieldsOf(parseJson(body)).accessToken);
  return /^[!-~]+$/.test(secret) ? { kind: 'oauth', secret } : noToken;
}
