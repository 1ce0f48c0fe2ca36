import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { type CancellationToken, CancellationTokenSource, ErrorCodes } from 'vscode-jsonrpc/node';
import { formatMib, LIMITS } from '../../shared/limits';
import type { Input, Result } from '../../shared/protocol/methods';
import { type Problem, problemOf } from '../../shared/refusal';
import { boundedLines } from './bounded-lines';
import { BuilderLine, type BuilderLineOptions } from './builder-line';

/** A script that pipes its requests in gets its answers, and a wait does not outlive its client. */
const LAST_ANSWERS_MS = 10_000;
const DAEMON_WENT = ['connection_lost', 'daemon_stopping'];

type McpRequest = Input<'lazy/mcp/request'>;
type Outcome = Result<'lazy/mcp/request'>;
type Id = string | number;

export interface RelayOptions extends BuilderLineOptions {
  input: Readable;
  output: Writable;
  /** For the client's log. */
  report: (line: string) => void;
}

/** Serves an MCP client from its project's daemon, until the input ends. */
export async function relayMcp(options: RelayOptions): Promise<void> {
  const line = new BuilderLine(options);
  const relay = new Relay(line, options.report);
  const unanswered = new Set<Promise<void>>();
  for await (const text of boundedLines(options.input, LIMITS.protocolMessage)) {
    const answered = relay.answerLine(text).then((answer) => {
      if (answer !== null) options.output.write(`${JSON.stringify(answer)}\n`);
      unanswered.delete(answered);
    });
    unanswered.add(answered);
  }
  await line.settled();
  await Promise.race([Promise.all(unanswered), delay(LAST_ANSWERS_MS, null, { ref: false })]);
}

/** It knows JSON-RPC and no tool, so the daemon behind it can be replaced by a newer one. */
class Relay {
  private readonly running = new Map<unknown, CancellationTokenSource>();

  constructor(
    private readonly line: BuilderLine,
    private readonly report: (line: string) => void,
  ) {}

  /** Null for what takes no answer. */
  async answerLine(text: string | null): Promise<object | null> {
    if (text === null) {
      const limit = formatMib(LIMITS.protocolMessage);
      return failure(null, ErrorCodes.InvalidRequest, `The message is over the limit of ${limit}.`);
    }
    if (text.trim() === '') return null;
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      return failure(null, ErrorCodes.ParseError, 'That is not JSON. Send one message to a line.');
    }
    if (!Array.isArray(message) || message.length === 0) return this.answer(message);
    // MCP had batches in its revision of March 2025.
    const answers = await Promise.all(message.map((one) => this.answer(one)));
    const given = answers.filter((answer) => answer !== null);
    return given.length > 0 ? given : null;
  }

  private async answer(message: unknown): Promise<object | null> {
    const { id, method, params = {}, ...rest } = isObject(message) ? message : {};
    if (method === undefined && ('result' in rest || 'error' in rest)) return null;
    const isId = typeof id === 'string' || typeof id === 'number';
    if (typeof method !== 'string' || !isObject(params) || (!isId && id !== undefined)) {
      const rule = 'A request is an object with an id, a method, and params that are an object.';
      return failure(isId ? id : null, ErrorCodes.InvalidRequest, rule);
    }
    if (!isId) {
      if (method === 'notifications/cancelled') this.running.get(params.requestId)?.cancel();
      return null;
    }
    if (method === 'ping') return { jsonrpc: '2.0', id, result: {} };

    const source = new CancellationTokenSource();
    const { token } = source;
    this.running.set(id, source);
    const outcome = await this.pass({ method, params }, token).catch((error: unknown) =>
      this.explain(method, problemOf(error)),
    );
    this.running.delete(id);
    return token.isCancellationRequested ? null : { jsonrpc: '2.0', id, ...outcome };
  }

  private async pass(request: McpRequest, token: CancellationToken): Promise<Outcome> {
    try {
      return await this.line.request(request, token);
    } catch (error) {
      // Only a tool can have had an effect, so anything else is safe to ask the next daemon.
      const mayRepeat = request.method !== 'tools/call';
      if (mayRepeat && problemOf(error).code === 'connection_lost') {
        return this.line.request(request, token);
      }
      throw error;
    }
  }

  /** A model reads a tool's result, and a person an error's message. */
  private explain(method: string, { code, message, remedy }: Problem): Outcome {
    const command = remedy.command === undefined ? '' : ` (${remedy.command})`;
    const next = DAEMON_WENT.includes(code)
      ? 'The next call starts it again. This one may have taken effect, so look before you repeat it.'
      : `${remedy.next}${command}`;
    const text = `${message} ${next}`;
    this.report(text);
    return method === 'tools/call'
      ? { result: { isError: true, content: [{ type: 'text', text }] } }
      : { error: { code: ErrorCodes.InternalError, message: text } };
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function failure(id: Id | null, code: number, message: string): object {
  return { jsonrpc: '2.0', id, error: { code, message } };
}
