import { exitDetail, failureWithoutVerdict } from '../exit-detail';
import { failureDetail } from '../failure-detail';
import type { AgentFailure, RunEnd, RunResult, TurnLaunch } from '../harness';
import { withinReplyLimit } from '../reply-buffer';
import type { RunFacts } from './exchange';
import type { TurnError } from './messages';

type Turn = Pick<TurnLaunch, 'session' | 'mask'>;

const SESSION_GONE =
  /no rollout found|history lineage|invalid (?:session|thread) id|thread not found|is archived|failed to (?:read|load|parse|resume|fork) (?:the )?(?:thread|rollout|session)/i;
/** The provider will not take the session's history, so every later turn in it would fail too. */
const HISTORY_REJECTED =
  /contextWindowExceeded|encrypted.content|No tool (?:call|output) found|required '?reasoning'? item|input\[\d/i;
const WRONG_USAGE = /error: (?:unrecognized subcommand|unexpected argument)|config\.toml/i;

const UNJUDGED: AgentFailure = {
  kind: 'config',
  detail:
    "Codex began a tool call without running lazy's hook, so the policy cannot hold. Use the version of Codex that lazy's own image has.",
};

export function outcomeOf(facts: RunFacts, end: RunEnd, turn: Turn): RunResult {
  const { lastText, usage, model } = facts;
  return {
    reply: withinReplyLimit(lastText),
    usage,
    model,
    failure: failureOf(facts, end, turn),
  };
}

function failureOf(facts: RunFacts, end: RunEnd, turn: Turn): AgentFailure | null {
  const { ending, refusal } = facts;
  if (refusal !== null) return failureOfRefusal(refusal, turn);
  if (ending === null) return failureWithoutVerdict(end, exitDetail('Codex', end), WRONG_USAGE);
  if (ending.kind !== 'failed') return ending.kind === 'completed' ? null : UNJUDGED;

  const { name, status } = causeOf(ending.error);
  const seen = end.upstreamFailure;
  const reported = reportedFailure(name, status, detailOf(ending.error.message, turn));
  if (seen !== null && isBetterInformed(seen, reported)) return seen;
  if (reported.kind !== 'failed') return reported;
  const isRejected = HISTORY_REJECTED.test(`${name} ${reported.detail}`);
  // Codex's report of a refused request is the provider's raw JSON.
  const { detail } = seen ?? reported;
  return { kind: turn.session !== null && isRejected ? 'session_lost' : 'failed', detail };
}

function failureOfRefusal(
  { step, reason }: NonNullable<RunFacts['refusal']>,
  turn: Turn,
): AgentFailure {
  const detail = detailOf(reason, turn);
  if (reason.includes('required MCP servers failed')) {
    return { kind: 'crash', detail: "Codex could not use lazy's tools: their MCP server failed." };
  }
  if (step === 'turn') return { kind: 'failed', detail };
  if (turn.session !== null && SESSION_GONE.test(reason)) return { kind: 'session_lost', detail };
  return { kind: /config|invalid request/i.test(reason) ? 'config' : 'crash', detail };
}

/** The proxy saw the provider's own status and headers; Codex knows the codes in its errors. */
function isBetterInformed(seen: AgentFailure, reported: AgentFailure): boolean {
  if (seen.kind === 'failed') return false;
  return reported.kind !== 'usage_limit' || seen.kind === 'usage_limit';
}

function causeOf({ codexErrorInfo: info = '' }: TurnError): { name: string; status: number } {
  if (typeof info === 'string') return { name: info, status: 0 };
  const [name = '', fields] = Object.entries(info)[0] ?? [];
  return { name, status: fields?.httpStatusCode ?? 0 };
}

/** What Codex's own report of a failure amounts to. */
function reportedFailure(name: string, status: number, detail: string): AgentFailure {
  if (name === 'unauthorized' || [401, 402, 403].includes(status)) return { kind: 'auth', detail };
  if (/^usageLimitExceeded$|SpendLimitExceeded$/.test(name)) {
    return { kind: 'usage_limit', detail, resetsAt: null };
  }
  if (name === 'modelNotFound' || status === 404) return { kind: 'config', detail };
  const isBusy = /^(?:rateLimitExceeded|serverOverloaded|internalServerError)$|Unavailable$/;
  if (isBusy.test(name) || status === 429 || status >= 500) return { kind: 'overload', detail };
  const isBroken =
    /ConnectionFailed|Disconnected/.test(name) || /^stream disconnected/.test(detail);
  return { kind: status === 0 && isBroken ? 'network' : 'failed', detail };
}

function detailOf(message: string, { mask }: Turn): string {
  return failureDetail(message, mask) || 'Codex gave no reason.';
}
