import type { AgentRequestParamsByMethod } from '@agentclientprotocol/sdk';
import { oneLine } from '../../../shared/plain-text';
import type { Usage } from '../../../shared/turn';
import type { AgentEvent, AgentFailure, TurnLaunch } from '../harness';
import { passesOn, serversFor } from './launch';
import { type Capabilities, initialized, opened, type Opened, stopped } from './messages';

const PROTOCOL_VERSION = 1;
const AUTH_REQUIRED = -32000;

type Requests = AgentRequestParamsByMethod & {
  'session/set_model': { sessionId: string; modelId: string };
};
export type Request = { [M in keyof Requests]: { method: M; params: Requests[M] } }[keyof Requests];

export interface Response {
  result: unknown;
  error: { code: number | null; detail: string } | null;
}

/** Yields each request in turn, and is resumed with its response. */
export type Steps<Outcome> = Generator<Request, Outcome, Response>;

export interface Verdict {
  usage: Usage | null;
  model: string | null;
  failure: AgentFailure | null;
}

type Tell = (event: AgentEvent) => void;

const UNFINISHED = new Map([
  ['max_tokens', "The agent stopped at the model's limit of tokens."],
  ['max_turn_requests', 'The agent stopped at its limit of model requests for one turn.'],
  ['refusal', 'The agent refused to go on.'],
  ['cancelled', 'The agent cancelled its turn.'],
]);

/** lazy's side of one turn. */
export function* dialogue(turn: TurnLaunch, tell: Tell): Steps<Verdict> {
  const hello = yield {
    method: 'initialize',
    // The agent has the worktree and a shell itself, so lazy offers neither files nor terminals.
    params: { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} },
  };
  if (hello.error !== null) return failed(failureOf(hello.error, 'config'));
  const agent = initialized.safeParse(hello.result).data;
  if (agent?.protocolVersion !== PROTOCOL_VERSION) {
    const detail = `The agent does not speak version ${PROTOCOL_VERSION} of the Agent Client Protocol.`;
    return failed({ kind: 'config', detail });
  }

  const session = yield* openSession(turn, agent.agentCapabilities, tell);
  if ('kind' in session) return failed(session);
  const model = yield* chooseModel(turn, session, tell);
  if ('kind' in model) return failed(model);
  yield* chooseEffort(turn, session);
  // Only now, or a later turn would take up a session that was never told the task.
  if (waysBack(agent.agentCapabilities).length > 0)
    tell({ kind: 'session', id: session.sessionId });

  // The protocol has no system prompt, and reading and writing turns have different ones.
  const text = `${turn.systemPrompt.trimEnd()}\n\n---\n\n${turn.prompt}`;
  const answer = yield {
    method: 'session/prompt',
    params: { sessionId: session.sessionId, prompt: [{ type: 'text', text }] },
  };
  return { ...verdictOf(answer), model: model.name && oneLine(model.name).slice(0, 200) };
}

type Session = Opened & { sessionId: string };

function* openSession(
  turn: TurnLaunch,
  can: Capabilities,
  tell: Tell,
): Steps<Session | AgentFailure> {
  const { servers, leftOut } = serversFor(turn, can?.mcpCapabilities?.http === true);
  for (const name of leftOut) {
    tell(notice(`The agent cannot use MCP over HTTP, so the server "${name}" is left out.`));
  }
  const place = { cwd: turn.environment.paths.worktree, mcpServers: servers };

  if (turn.session === null) {
    const { result, error } = yield { method: 'session/new', params: place };
    if (error !== null) return failureOf(error, 'config');
    const { sessionId, ...rest } = opened.parse(result);
    if (sessionId !== undefined) return { ...rest, sessionId };
    return { kind: 'config', detail: 'The agent made a session without an id.' };
  }
  let failure: AgentFailure = { kind: 'session_lost', detail: 'The agent cannot load sessions.' };
  for (const method of waysBack(can)) {
    const { result, error } = yield { method, params: { ...place, sessionId: turn.session } };
    if (error === null) return { ...opened.parse(result), sessionId: turn.session };
    failure = failureOf(error, 'session_lost');
  }
  return failure;
}

/** Loading is the older way, and an agent may declare resuming without having it. */
function waysBack(can: Capabilities): ('session/load' | 'session/resume')[] {
  return [
    ...(can?.loadSession === true ? (['session/load'] as const) : []),
    ...(can?.sessionCapabilities?.resume === undefined ? [] : (['session/resume'] as const)),
  ];
}

function* chooseModel(
  turn: TurnLaunch,
  { sessionId, configOptions, models }: Session,
  tell: Tell,
): Steps<{ name: string | null } | AgentFailure> {
  const option = configOptions?.find(({ category }) => category === 'model');
  const current = option?.currentValue ?? models?.currentModelId ?? null;
  const { model } = turn;
  if (model === null) return { name: current };
  if (model === current || passesOn(turn, 'LAZY_MODEL')) return { name: model };
  if (option === undefined && models === undefined) {
    tell(notice("The agent offers no choice of model. Name ${LAZY_MODEL} in the profile's env."));
    return { name: null };
  }
  const { error } = yield option === undefined
    ? { method: 'session/set_model', params: { sessionId, modelId: model } }
    : {
        method: 'session/set_config_option',
        params: { sessionId, configId: option.id, value: model },
      };
  if (error === null) return { name: model };
  return { kind: 'config', detail: `The agent did not take the model ${model}: ${error.detail}` };
}

/** An effort is a wish, so an agent that lacks the level works at its own. */
function* chooseEffort({ effort }: TurnLaunch, { sessionId, configOptions }: Session): Steps<void> {
  const option = configOptions?.find(({ category }) => category === 'thought_level');
  const levels = option?.options?.flatMap((entry) => entry.options ?? [entry]) ?? [];
  if (option === undefined || effort === null || !levels.some(({ value }) => value === effort)) {
    return;
  }
  yield {
    method: 'session/set_config_option',
    params: { sessionId, configId: option.id, value: effort },
  };
}

function verdictOf({ result, error }: Response): Verdict {
  if (error !== null) return failed(failureOf(error, 'failed'));
  const { stopReason, usage } = stopped.safeParse(result).data ?? { stopReason: 'none given' };
  const detail = UNFINISHED.get(stopReason) ?? `The agent stopped: ${oneLine(stopReason)}.`;
  // An agent gives zeros where its server counted nothing.
  const isCounted = Object.values(usage ?? {}).some(Boolean);
  return {
    model: null,
    failure: stopReason === 'end_turn' ? null : { kind: 'failed', detail },
    usage:
      usage === undefined || !isCounted
        ? null
        : {
            inputTokens: usage.inputTokens ?? null,
            outputTokens: usage.outputTokens ?? null,
            cacheReadTokens: usage.cachedReadTokens ?? null,
            cacheWriteTokens: usage.cachedWriteTokens ?? null,
          },
  };
}

function failureOf(
  { code, detail }: NonNullable<Response['error']>,
  otherwise: 'config' | 'session_lost' | 'failed',
): AgentFailure {
  if (code === AUTH_REQUIRED) return { kind: 'auth', detail };
  return { kind: otherwise, detail };
}

function failed(failure: AgentFailure): Verdict {
  return { usage: null, model: null, failure };
}

function notice(text: string): AgentEvent {
  return { kind: 'output', text: `! ${text}\n` };
}
