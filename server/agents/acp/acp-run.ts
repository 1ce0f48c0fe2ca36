import { PassThrough } from 'node:stream';
import { LIMITS } from '../../../shared/limits';
import type { SpawnRequest } from '../../runner/environment';
import { exitDetail } from '../exit-detail';
import { failureDetail } from '../failure-detail';
import { failureInWords } from '../failure-in-words';
import type {
  AgentEvent,
  AgentFailure,
  HarnessRun,
  RunEnd,
  RunResult,
  TurnLaunch,
} from '../harness';
import { LineSplitter } from '../line-splitter';
import { parseRow } from '../output-fields';
import { dialogue, type Request, type Response, type Steps, type Verdict } from './dialogue';
import { launchRequest } from './launch';
import { permissionRequest, rpcMessage, type RpcMessage, sessionUpdate } from './messages';
import { answerWith, whyRefused } from './permissions';
import { Updates } from './updates';

/** Of one message, and of the answers that an agent has asked for and not read. */
const MOST_CHARACTERS = 8 * LIMITS.text;
const METHOD_NOT_FOUND = { code: -32601, message: 'lazy does not offer this method.' };
const INVALID_PARAMS = { code: -32602, message: 'lazy could not read this request.' };

/**
 * JSON-RPC with the agent, on the SDK's types alone: its connection works asynchronously, and a
 * run has to turn each piece of stdout into events at once.
 */
export class AcpRun implements HarnessRun {
  readonly request: SpawnRequest;
  private readonly input = new PassThrough();
  private readonly lines = new LineSplitter(MOST_CHARACTERS);
  private readonly updates: Updates;
  private readonly steps: Steps<Verdict>;
  private readonly events: AgentEvent[] = [];
  private awaited: (Request & { id: number }) | null = null;
  private verdict: Verdict | null = null;
  private hasSpoken = false;
  private isCancelled = false;

  constructor(private readonly turn: TurnLaunch) {
    this.request = { ...launchRequest(turn), stdin: this.input };
    this.updates = new Updates(turn);
    this.steps = dialogue(turn, (event) => this.events.push(event));
    this.proceed(this.steps.next());
  }

  read(chunk: string): AgentEvent[] {
    for (const line of this.lines.push(chunk)) this.readLine(line);
    return this.events.splice(0);
  }

  cancel(): void {
    this.isCancelled = true;
    const sessionId = this.promptedSession();
    if (sessionId === null) this.input.end();
    else this.send({ method: 'session/cancel', params: { sessionId } });
  }

  finish(end: RunEnd): RunResult {
    for (const line of this.lines.end()) this.readLine(line);
    this.input.end();
    const { usage = null, model = null } = this.verdict ?? {};
    return { reply: this.updates.reply(), usage, model, failure: this.failureOf(end) };
  }

  private readLine(line: string): void {
    if (this.verdict !== null || line.trim() === '') return;
    const message = parseRow(rpcMessage, line);
    if (message === null) return void this.events.push(this.updates.line(line));
    this.hasSpoken = true;
    const { id, method, params } = message;
    if (method === undefined) {
      if (id === this.awaited?.id) this.proceed(this.steps.next(this.responseIn(message)));
    } else if (id !== undefined) {
      this.answer(id, method, params);
    } else if (method === 'session/update') {
      const found = sessionUpdate.safeParse(params).data;
      // What comes before the prompt is a loaded session's history.
      if (found?.sessionId === this.promptedSession()) {
        this.events.push(...this.updates.read(found.update));
      }
    }
  }

  private proceed(step: IteratorResult<Request, Verdict>): void {
    if (step.done) {
      this.verdict = step.value;
      this.awaited = null;
      this.input.end();
      this.events.push(...this.updates.endOfLine(), { kind: 'done' });
    } else {
      this.awaited = { ...step.value, id: (this.awaited?.id ?? 0) + 1 };
      this.send(this.awaited);
    }
  }

  private answer(id: string | number, method: string, params: unknown): void {
    if (this.input.writableLength > MOST_CHARACTERS + 6 * this.turn.prompt.length) {
      const detail = 'The agent went on asking without reading the answers.';
      this.verdict = { usage: null, model: null, failure: { kind: 'failed', detail } };
      this.events.push({ kind: 'give_up' });
      return;
    }
    if (method !== 'session/request_permission') return this.send({ id, error: METHOD_NOT_FOUND });
    const asked = permissionRequest.safeParse(params).data;
    if (asked === undefined) return this.send({ id, error: INVALID_PARAMS });
    if (this.isCancelled) return this.send({ id, result: { outcome: { outcome: 'cancelled' } } });

    this.events.push(...this.updates.announce(asked.toolCall));
    const call = this.updates.completed(asked.toolCall);
    const reason = whyRefused(this.turn, call);
    if (reason !== null) this.events.push(this.updates.line(`! Refused: ${reason}`));
    this.send({ id, result: answerWith(asked, reason === null ? 'allow' : 'reject') });
  }

  private send(message: object): void {
    if (this.input.writableEnded) return;
    this.input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  private promptedSession(): string | null {
    return this.awaited?.method === 'session/prompt' ? this.awaited.params.sessionId : null;
  }

  private responseIn({ result, error }: RpcMessage): Response {
    if (error === undefined) return { result, error: null };
    const { code = null, message = 'The agent reported an error.', data = '' } = error;
    // "Internal error" is all that many put in the message.
    const whole = `${message} ${typeof data === 'string' ? data : JSON.stringify(data ?? '')}`;
    return { result, error: { code, detail: failureDetail(whole, this.turn.mask) } };
  }

  private failureOf(end: RunEnd): AgentFailure | null {
    const { upstreamFailure: seen } = end;
    if (this.verdict === null) {
      const detail = exitDetail('The agent', end);
      if (this.hasSpoken || end.exit.kind === 'signalled') return seen ?? { kind: 'crash', detail };
      const advice = "It said nothing in the Agent Client Protocol. Check the profile's command.";
      return { kind: 'config', detail: `${detail}\n${advice}` };
    }
    const { failure } = this.verdict;
    if (failure === null) {
      // Some agents tell of a failed request in a message, or not at all, and end as usual.
      const isSure = seen?.kind === 'auth' || seen?.kind === 'usage_limit';
      return isSure || this.updates.reply() === '' ? seen : null;
    }
    if (failure.kind !== 'failed') return failure;
    return seen ?? failureInWords(failure.detail) ?? failure;
  }
}
