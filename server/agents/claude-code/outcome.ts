import { plainText } from '../../../shared/plain-text';
import type { Usage } from '../../../shared/turn';
import { exitDetail } from '../exit-detail';
import type { AgentFailure, RunEnd, RunResult } from '../harness';
import { withinReplyLimit } from '../reply-buffer';
import type { RunFacts } from './transcript';

/** The CLI cannot find or load the session. */
const SESSION_GONE = /No conversation found|Failed to resume|--resume requires a valid session/i;
/** The provider will not take the session's history, so every later turn in it would fail too. */
const HISTORY_REJECTED =
  /prompt is too long|tool_use|tool_result|tool use concurrency|thinking.*block|messages\.\d/i;
const MODEL_UNKNOWN =
  /issue with the selected model|invalid model|model.{0,80} not (?:found|exist)/i;
const WRONG_USAGE = /^error: (?:unknown option|option )|cannot be used with root/im;

export function outcomeOf(facts: RunFacts, end: RunEnd, session: 'new' | 'resumed'): RunResult {
  const failure = failureOf(facts, end, session);
  const conclusion = failure === null ? (facts.result?.result ?? '') : '';
  return {
    reply: withinReplyLimit(conclusion === '' ? facts.lastText : conclusion),
    usage: usageOf(facts),
    model: facts.model,
    failure,
  };
}

function failureOf(facts: RunFacts, end: RunEnd, session: 'new' | 'resumed'): AgentFailure | null {
  const { result, brokenMcpState } = facts;
  if (brokenMcpState !== null) {
    const detail = `Claude Code could not use lazy's tools: their MCP server is "${brokenMcpState}".`;
    return { kind: 'config', detail };
  }
  if (result?.is_error === false) return null;

  const said = plainText([result?.result ?? '', ...(result?.errors ?? [])].join('\n'));
  const detail = said.trim().slice(0, 1000) || exitDetail('Claude Code', end);
  if (session === 'resumed' && SESSION_GONE.test(`${detail}\n${end.stderrTail}`)) {
    return { kind: 'session_lost', detail };
  }
  if (result === null) {
    if (WRONG_USAGE.test(end.stderrTail)) return { kind: 'config', detail };
    const gaveUp = end.exit.kind === 'exited' && end.upstreamFailure?.kind !== 'failed';
    return (gaveUp ? end.upstreamFailure : null) ?? { kind: 'crash', detail };
  }

  const own = reportedFailure(facts, detail);
  const seen = end.upstreamFailure;
  // The proxy saw the provider's own status and headers, so it knows best.
  if (seen !== null && seen.kind !== 'failed' && own.kind !== 'usage_limit') {
    return seen.kind === 'config' && MODEL_UNKNOWN.test(detail) ? own : seen;
  }
  if (seen?.kind === 'usage_limit') return seen;
  const isRejected =
    own.kind === 'failed' && HISTORY_REJECTED.test(`${detail} ${seen?.detail ?? ''}`);
  return session === 'resumed' && isRejected ? { kind: 'session_lost', detail } : own;
}

/** What the CLI's own report of a failure amounts to. */
function reportedFailure(facts: RunFacts, detail: string): AgentFailure {
  const { apiError, limitResetsAt: resetsAt } = facts;
  const status = facts.result?.api_error_status ?? 0;
  if (status === 401 || status === 403) return { kind: 'auth', detail };
  if (apiError === 'authentication_failed' || apiError === 'billing_error') {
    return { kind: 'auth', detail };
  }
  if (status === 429 || apiError === 'rate_limit') {
    return resetsAt === null
      ? { kind: 'overload', detail }
      : { kind: 'usage_limit', detail, resetsAt };
  }
  if (status >= 500) return { kind: 'overload', detail };
  if (status === 404 || MODEL_UNKNOWN.test(detail)) return { kind: 'config', detail };
  if (status === 0 && /connect|timed out|socket|stream/i.test(detail)) {
    return { kind: 'network', detail };
  }
  return { kind: apiError === 'server_error' ? 'overload' : 'failed', detail };
}

function usageOf({ result }: RunFacts): Usage | null {
  if (result?.usage === undefined) return null;
  return {
    inputTokens: result.usage.input_tokens ?? null,
    outputTokens: result.usage.output_tokens ?? null,
    cacheReadTokens: result.usage.cache_read_input_tokens ?? null,
    cacheWriteTokens: result.usage.cache_creation_input_tokens ?? null,
  };
}
