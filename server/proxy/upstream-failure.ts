import { z } from 'zod';
import { oneLine } from '../../shared/plain-text';
import { messageOf, Refusal } from '../../shared/refusal';
import type { AgentFailure } from '../agents/harness';
import { errorCode } from '../home/error-code';
import type { Headers } from './upstream-request';

/** Anthropic's and OpenAI's form, and that of the servers that imitate them loosely. */
const errorBody = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

/** An agent that waits longer than this looks hung, so lazy does the waiting. */
const LONGEST_AGENT_WAIT_MS = 30_000;

export interface FailedAnswer {
  status: number;
  headers: Headers;
  body: string;
}

export function failureOfAnswer(
  { status, headers, body }: FailedAnswer,
  now: number,
): AgentFailure {
  const said = messageIn(body);
  const detail = `The model endpoint answered ${status}${said === '' ? '.' : `: ${said}`}`;
  if (status === 401 || status === 402 || status === 403) return { kind: 'auth', detail };
  if (status === 404) return { kind: 'config', detail };
  const resetsAt = status === 429 ? resetTime(headers, now) : null;
  if (resetsAt !== null) return { kind: 'usage_limit', detail, resetsAt };
  const isPassing = status === 408 || status === 429 || status >= 500;
  return { kind: isPassing ? 'overload' : 'failed', detail };
}

/** Whether lazy, and not the agent, should do the waiting or the stopping. */
export function isForLazyToHandle(failure: AgentFailure, headers: Headers, now: number): boolean {
  if (failure.kind === 'auth' || failure.kind === 'usage_limit') return true;
  return (retryAfter(headers, now) ?? now) - now > LONGEST_AGENT_WAIT_MS;
}

/** How an event stream went, in any of the wire formats. */
export interface StreamCourse {
  hasBegun: boolean;
  /** With the event that its format ends on. */
  hasEnded: boolean;
  /** The data of the event that reported an error. */
  error: string | null;
}

/** What became of an answer that began well. */
export function failureOfStream({ hasBegun, hasEnded, error }: StreamCourse): AgentFailure | null {
  if (error !== null) {
    const detail = `The model endpoint broke off: ${messageIn(error)}`;
    // OpenAI reports in the stream what others refuse with a status, and waiting cures neither.
    if (/"(?:insufficient_quota|invalid_api_key)"/.test(error)) return { kind: 'auth', detail };
    const isFinal = /"(?:context_length_exceeded|invalid_prompt)"/.test(error);
    return { kind: isFinal ? 'failed' : 'overload', detail };
  }
  if (!hasBegun || hasEnded) return null;
  return { kind: 'network', detail: 'The model endpoint ended its answer early.' };
}

export function failureOfConnection(
  error: unknown,
  origin: string,
  timeoutMs: number,
): AgentFailure {
  const code = errorCode(error) ?? '';
  if (code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT') {
    const detail = `${origin} sent nothing for ${timeoutMs / 1000} s (proxy.upstream_timeout).`;
    return { kind: 'network', detail };
  }
  const { detail, isLasting } = describeConnectionError(error, origin);
  return { kind: isLasting ? 'config' : 'network', detail };
}

/** One that is lasting needs a person, and no retry will help. */
export function describeConnectionError(
  error: unknown,
  origin: string,
): { detail: string; isLasting: boolean } {
  if (error instanceof Refusal) return { detail: error.message, isLasting: true };
  const code = errorCode(error) ?? '';
  const cause = oneLine(messageOf(error)) || code;
  if (!/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return { detail: `The connection to ${origin} failed: ${cause}`, isLasting: false };
  }
  const detail = `The certificate of ${origin} is not trusted: ${cause}. For a company's own authority, set proxy.ca_file in lazy.toml.`;
  return { detail, isLasting: true };
}

function resetTime(headers: Headers, now: number): number | null {
  const times = [retryAfter(headers, now)];
  // A subscription has one limit; an API key has several, and reports those not yet reached too.
  const status = headers['anthropic-ratelimit-unified-status'] ?? 'rejected';
  if (status === 'rejected') times.push(instant(headers['anthropic-ratelimit-unified-reset']));
  if (!times.some((time) => time !== null)) {
    for (const [name, value] of Object.entries(headers)) {
      const limit = /^(anthropic-ratelimit-(?!unified).+)-reset$/.exec(name)?.[1];
      if (limit && Number(headers[`${limit}-remaining`] ?? 0) === 0) times.push(instant(value));
    }
  }
  const known = times.filter((time) => time !== null);
  return known.length === 0 ? null : Math.max(now, ...known);
}

function retryAfter(headers: Headers, now: number): number | null {
  const value = headers['retry-after'];
  const isSeconds = typeof value === 'string' && /^\d{1,8}(?:\.\d+)?$/.test(value);
  return isSeconds ? now + Math.ceil(Number(value) * 1000) : instant(value);
}

/** From a date, or from seconds since the epoch. */
function instant(value: Headers[string]): number | null {
  if (typeof value !== 'string') return null;
  if (/^\d{1,10}$/.test(value)) return Number(value) * 1000;
  const time = /\d\d:\d\d/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? null : time;
}

function messageIn(body: string): string {
  let message: string;
  try {
    message = errorBody.parse(JSON.parse(body));
  } catch {
    // A gateway's own error page is HTML or plain text.
    message = body.slice(0, 4000).replace(/<[^>]*>/g, ' ');
  }
  return oneLine(message).slice(0, 500);
}
