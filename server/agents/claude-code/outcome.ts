import { exitDetail, failureWithoutVerdict } from '../exit-detail';
import { failureDetail } from '../failure-detail';
import type { AgentFailure, RunEnd, RunResult, TurnLaunch } from '../harness';
import { withinReplyLimit } from '../reply-buffer';
import type { RunFacts } from './transcript';

type Turn = Pick<TurnLaunch, 'session' | 'mask'>;

/** The CLI cannot find or load the session. */
const SESSION_GONE = /No conversation found|Failed to resume|--resume requires a valid session/i;
/** The provider will not take the session's history, so every later turn in it would fail too. */
const HISTORY_REJECTED =
  /prompt is too long|tool_use|tool_result|tool use concurrency|thinking.*block|messages\.\d/i;
const MODEL_UNKNOWN =
  /issue with the selected model|invalid model|model.{0,80} not (?:found|exist)/i;
const WRONG_USAGE = /error: (?:unknown option|option )|cannot be used with root/i;

export function outcomeOf(facts: RunFacts, end: RunEnd, turn: Turn): RunResult {
  const failure = failureOf(facts, end, turn);
  const conclusion = failure === null ? (facts.result?.result ?? '') : '';
  return {
    reply: withinReplyLimit(conclusion === '' ? facts.lastText : conclusion),
    usage: facts.usage,
    model: facts.model,
    failure,
  };
}

function failureOf(facts: RunFacts, end: RunEnd, { session, mask }: Turn): AgentFailure | null {
  const { result, brokenMcpState } = facts;
  if (brokenMcpState !== null) {
    const detail = `Claude Code could not use lazy's tools: their MCP server is "${brokenMcpState}".`;
    return { kind: 'crash', detail };
  }
  if (result?.is_error === false && end.exit.kind === 'exited' && end.exit.code === 0) return null;

  const said = result?.is_error ? [result.result ?? '', ...(result.errors ?? [])].join('\n') : '';
  const detail = failureDetail(said, mask) || exitDetail('Claude Code', end);
  if (session !== null && SESSION_GONE.test(detail)) return { kind: 'session_lost', detail };
  if (result?.is_error !== true) return failureWithoutVerdict(end, detail, WRONG_USAGE);

  const reported = reportedFailure(facts, detail);
  const seen = end.upstreamFailure;
  if (seen !== null && isBetterInformed(seen, reported)) return seen;
  const isRejected =
    reported.kind === 'failed' && HISTORY_REJECTED.test(`${detail} ${seen?.detail ?? ''}`);
  return session !== null && isRejected ? { kind: 'session_lost', detail } : reported;
}

/** The proxy saw the provider's own status and headers; the CLI knows what it had asked for. */
function isBetterInformed(seen: AgentFailure, reported: AgentFailure): boolean {
  if (seen.kind === 'failed') return false;
  if (reported.kind === 'usage_limit') return seen.kind === 'usage_limit';
  return seen.kind !== 'config' || !MODEL_UNKNOWN.test(reported.detail);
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
