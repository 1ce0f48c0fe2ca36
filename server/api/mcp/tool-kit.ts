import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Actor, Call } from '../../../shared/call';
import { markedPlace } from '../../../shared/marked-place';
import { builderName } from '../../../shared/member-name';
import type { Payer } from '../../../shared/payer';
import { problemOf, Refusal } from '../../../shared/refusal';
import { READING_KINDS } from '../../../shared/turn';
import { directingActor } from '../../review/agent-actor';
import { clearanceProblem } from '../../tasks/clearance';
import type { LiveTurn } from '../../turns/live-turns';
import type { Services } from '../services';

/** It comes from the link and the token, or from the connection, and never from a tool's input. */
export type ToolCaller = { payer: Payer } & (
  | { kind: 'agent'; turn: LiveTurn }
  /**
   * `session` tells one builder from another. `signal` is aborted when it goes away. The writer of
   * a summary is one that `onlyRecalls`.
   */
  | { kind: 'builder'; session: string; signal: AbortSignal; onlyRecalls?: true }
);

export interface ToolKit {
  server: McpServer;
  services: Services;
  caller: ToolCaller;
  actor: Actor;
  /** Null for a builder. */
  turn: LiveTurn | null;
  /** False in an ask, a review, a chat or a summary, and for whatever works for a viewer. */
  mayAct: boolean;
  /** For a use case. It is aborted with the tool's call, and when the caller goes away. */
  call: (extra: { signal: AbortSignal }) => Call;
  /** Turns a use case's result, or its refusal, into a tool's. */
  answer: (work: () => object | Promise<object>) => Promise<CallToolResult>;
}

/** Registers those of its tools that this caller may use. */
export type RegisterTools = (kit: ToolKit) => void;

/** The same for tools that only a task's agent has. */
export type RegisterTurnTools = (kit: ToolKit & { turn: LiveTurn }) => void;

const refusalCodes = new WeakMap<CallToolResult, string>();

export function toolKit(server: McpServer, services: Services, caller: ToolCaller): ToolKit {
  const turn = caller.kind === 'agent' ? caller.turn : null;
  const gone = caller.kind === 'agent' ? caller.turn.signal : caller.signal;
  const member = caller.payer === null ? null : services.store.members.get(caller.payer);
  const name = member && builderName(member.name);
  const actor: Actor = {
    ...(turn === null ? { kind: 'builder', name } : directingActor(services.store, turn)),
    // So that what it sets going is paid for as it is itself.
    ...(caller.payer === null ? {} : { member: caller.payer }),
  };
  const call: ToolKit['call'] = ({ signal }) => ({
    actor,
    progress: () => turn?.touch(),
    signal: AbortSignal.any([signal, gone]),
    request: null,
  });
  const answer: ToolKit['answer'] = async (work) => {
    try {
      return { content: [{ type: 'text', text: JSON.stringify(await work()) }] };
    } catch (error) {
      if (!(error instanceof Refusal)) services.log.error('An MCP tool failed', error);
      const { code, message, remedy } = problemOf(error);
      const marked = remedy.place ? markedPlace(remedy.place) : [];
      const text = [message, ...marked, ...(remedy.files ?? []), remedy.next].join('\n');
      const result: CallToolResult = { isError: true, content: [{ type: 'text', text }] };
      refusalCodes.set(result, code);
      return result;
    } finally {
      turn?.touch();
    }
  };
  const isCleared = clearanceProblem(services.store, actor, 'member', 'Acting') === null;
  const isReading =
    caller.kind === 'agent' ? READING_KINDS.includes(caller.turn.kind) : caller.onlyRecalls;
  const mayAct = isCleared && isReading !== true;
  return { server, services, caller, actor, turn, mayAct, call, answer };
}

/** `ok`, or the code of the refusal, which a model is not told. */
export function outcomeOf(result: CallToolResult): string {
  return result.isError === true ? (refusalCodes.get(result) ?? 'refused') : 'ok';
}

export function forTurns(register: RegisterTurnTools): RegisterTools {
  return (kit) => {
    if (kit.turn !== null) register({ ...kit, turn: kit.turn });
  };
}
