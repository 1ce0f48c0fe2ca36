import { exitDetail } from '../exit-detail';
import { failureDetail } from '../failure-detail';
import type { AgentFailure, RunEnd, RunResult, TurnLaunch } from '../harness';
import { withinReplyLimit } from '../reply-buffer';
import { hasFailed } from './messages';
import type { RunFacts } from './transcript';

/** Pi cannot find or load the session, or has it from another folder, as after a change of runner. */
const SESSION_GONE =
  /No session found|Session found in different project|session.{0,40}(?:not a valid|does not exist)/i;
/** The provider will not take the session's history, so every later turn in it would fail too. */
const HISTORY_REJECTED =
  /prompt is too long|context.(?:length|window|size)|tool_use|tool_result|tool_call|function.call|thinking.*block|messages\.\d|encrypted.content/i;
const MODEL_UNKNOWN =
  /invalid model|model.{0,80} not (?:found|exist)|does not support (?:tools|thinking)/i;
/** The last is what a Node that is too old for Pi says. */
const WRONG_USAGE = /Unknown option|No API key|Model ".*" not found|SyntaxError/;
const BROKEN_OFF = /connect|terminated|timed out|socket|stream|fetch failed/i;

type Turn = Pick<TurnLaunch, 'session' | 'mask'>;

export function outcomeOf(facts: RunFacts, end: RunEnd, turn: Turn): RunResult {
  return {
    reply: withinReplyLimit(facts.lastText),
    usage: facts.usage,
    model: facts.model,
    failure: failureOf(facts, end, turn),
  };
}

/** Pi exits 0 whatever became of its requests, so the last message decides. */
function failureOf(
  { lastMessage }: RunFacts,
  end: RunEnd,
  { session, mask }: Turn,
): AgentFailure | null {
  const detail = exitDetail('Pi', end);
  if (lastMessage === null) {
    if (session !== null && SESSION_GONE.test(end.stderrTail)) {
      return { kind: 'session_lost', detail };
    }
    return { kind: WRONG_USAGE.test(end.stderrTail) ? 'config' : 'crash', detail };
  }
  if (end.exit.kind !== 'exited' || end.exit.code !== 0) return { kind: 'crash', detail };
  if (lastMessage.stopReason === 'stop') return null;
  if (lastMessage.stopReason === 'length') {
    return { kind: 'failed', detail: 'The model reached its limit of tokens for one answer.' };
  }
  if (!hasFailed(lastMessage))
    return { kind: 'crash', detail: 'Pi exited in the middle of its work.' };

  // The proxy saw the provider's own status and headers.
  const seen = end.upstreamFailure;
  if (seen !== null && seen.kind !== 'failed') return seen;
  const said = failureDetail(lastMessage.errorMessage ?? '', mask);
  const cause = seen?.detail ?? (said || 'Its model request was aborted.');
  if (MODEL_UNKNOWN.test(cause)) return { kind: 'config', detail: cause };
  const kind = seen === null ? kindOfError(cause) : 'failed';
  const isRejected = kind === 'failed' && session !== null && HISTORY_REJECTED.test(cause);
  return { kind: isRejected ? 'session_lost' : kind, detail: cause };
}

/** For an error that the proxy did not see, such as one inside an answer that began well. */
function kindOfError(error: string): 'overload' | 'network' | 'failed' {
  if (/overloaded|server.error|rate.limit/i.test(error)) return 'overload';
  return BROKEN_OFF.test(error) ? 'network' : 'failed';
}
