import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { createMessageConnection, type Message, type MessageConnection } from 'vscode-jsonrpc/node';
import * as z from 'zod';
import { LINK_LIMITS, type ControlMethod, type ControlMethods } from '../../../shared/link';
import { LineReader, LineWriter } from '../../../shared/link-framing';
import { messageOf } from '../../../shared/refusal';

export type Params<Method extends ControlMethod> = ControlMethods[Method]['params'];
export type Result<Method extends ControlMethod> = ControlMethods[Method]['result'];

const envelope = { jsonrpc: z.literal('2.0'), id: z.int() };
const ANSWER = z.union([
  z.strictObject({ ...envelope, error: z.object({ code: z.int(), message: z.string() }) }),
  z.strictObject({ ...envelope, result: z.looseObject({}).nullable() }),
]);

const PORTS = z.object({ ports: z.array(z.int().min(1).max(65535)) });

const RESULTS: { [Method in ControlMethod]: z.ZodType<Result<Method>> } = {
  configure: z.object({
    port: z.int().min(1).max(65535),
    scratch: z.string().regex(/^\/\P{Cc}{1,1000}$/u),
  }),
  heartbeat: z.null(),
  spawn: z.union([
    z.object({ kind: z.literal('started') }),
    z.object({ kind: z.enum(['program_not_found', 'failed']), detail: z.string().max(1000) }),
  ]),
  stage: z.union([
    z.object({ kind: z.literal('staged'), script: z.string().regex(/^\/\P{Cc}{1,1100}$/u) }),
    z.object({ kind: z.literal('failed'), detail: z.string().max(1000) }),
  ]),
  connect: z.object({ isConnected: z.boolean() }),
  listening: PORTS,
  listeningChange: PORTS,
  wait: z.union([
    z.object({ kind: z.literal('exited'), code: z.int().min(0).max(255) }),
    z.object({ kind: z.literal('signalled'), signal: z.string().regex(/^SIG\w{1,12}$/) }),
    z.object({ kind: z.literal('out_of_memory') }),
  ]),
  kill: z.null(),
  freeze: z.null(),
  thaw: z.null(),
};

/** The daemon's end of the control stream. It accepts only answers to what it has asked. */
export class Control {
  private readonly connection: MessageConnection;
  private answersDue = 0;

  constructor(
    request: Http2ServerRequest,
    response: Http2ServerResponse,
    private readonly onViolation: (detail: string) => void,
  ) {
    const reader = new LineReader(LINK_LIMITS.answer, (line) => this.parse(line));
    this.connection = createMessageConnection(
      reader,
      new LineWriter((line) => response.write(line)),
    );
    this.connection.listen();
    response.writeHead(200);
    request.setEncoding('utf8');
    request.on('data', (text: string) => {
      try {
        reader.push(text);
      } catch (error) {
        onViolation(`the supervisor broke the protocol: ${messageOf(error)}`);
      }
    });
  }

  async ask<Method extends ControlMethod>(
    method: Method,
    params: Params<Method>,
  ): Promise<Result<Method>> {
    this.answersDue++;
    const result = RESULTS[method].safeParse(await this.connection.sendRequest(method, params));
    if (result.success) return result.data;
    const detail = `the supervisor broke the protocol: its answer to ${method} is malformed`;
    this.onViolation(detail);
    throw new Error(detail);
  }

  /** Rejects whatever is still unanswered. */
  dispose(): void {
    this.connection.dispose();
  }

  private parse(line: string): Message {
    const answer = ANSWER.safeParse(JSON.parse(line));
    // The connection queues what it reads, so unasked-for messages could pile up without bound.
    if (!answer.success || --this.answersDue < 0) throw new Error('a message was not an answer');
    return answer.data;
  }
}
