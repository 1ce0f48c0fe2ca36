import type { Writable } from 'node:stream';
import { LIMITS } from '../../../shared/limits';
import { READING_KINDS } from '../../../shared/turn';
import { briefLine } from '../brief-line';
import type { AgentEvent, TurnLaunch } from '../harness';
import { LineSplitter } from '../line-splitter';
import { effortFor } from './effort';
import { type Message, parseMessage } from './messages';
import { PROVIDER, sandboxOf } from './settings';
import { type TurnFacts, Transcript } from './transcript';

/** Of one message, and of what Codex has been sent and has not read. */
const MOST_CHARACTERS = 8 * LIMITS.text;

/** lazy's requests, in their order. Each one's name is its id. */
type Step = 'initialize' | 'thread' | 'turn';

export interface RunFacts extends TurnFacts {
  model: string | null;
  /** The request that Codex would not carry out. */
  refusal: { step: string; reason: string } | null;
}

/** lazy's side of the JSON-RPC with `codex app-server`: open a thread, run one turn, hang up. */
export class Exchange {
  private readonly lines = new LineSplitter(MOST_CHARACTERS);
  private readonly transcript: Transcript;
  private model: string | null = null;
  private refusal: RunFacts['refusal'] = null;

  constructor(
    private readonly turn: TurnLaunch,
    private readonly stdin: Writable,
  ) {
    this.transcript = new Transcript(turn);
    this.request('initialize', 'initialize', { clientInfo: { name: 'lazy', version: '1' } });
  }

  read(chunk: string): AgentEvent[] {
    return this.lines.push(chunk).flatMap((line) => this.readLine(line));
  }

  end(): RunFacts {
    for (const line of this.lines.end()) this.readLine(line);
    this.stdin.end();
    return { ...this.transcript.facts(), model: this.model, refusal: this.refusal };
  }

  private readLine(line: string): AgentEvent[] {
    const message = parseMessage(line);
    if (message === null) return [];
    if (message === 'not_json') return this.transcript.line(line);
    if (this.stdin.writableLength > MOST_CHARACTERS + 6 * this.turn.prompt.length) {
      const reason = 'Codex went on asking without reading the answers.';
      this.refusal ??= { step: 'turn', reason };
      return [{ kind: 'give_up' }];
    }
    const events = this.readMessage(message);
    // That is the server's cue to save its session and exit.
    if (this.refusal !== null || this.transcript.isOver()) this.stdin.end();
    return events;
  }

  private readMessage(message: Message): AgentEvent[] {
    switch (message.kind) {
      case 'notification':
        return this.transcript.read(message.notification);
      case 'request':
        // An approval or a question. Unanswered, it would hold the turn until the watchdog ends it.
        this.send({
          id: message.id,
          error: { code: -32601, message: 'No one is here to answer.' },
        });
        return [];
      case 'refusal':
        this.refusal ??= { step: String(message.id), reason: message.reason };
        return [];
      case 'result':
        if (message.id === 'initialize') this.openThread();
        return message.id === 'thread' ? this.startTurn(message) : [];
    }
  }

  private openThread(): void {
    const { session, model, kind, environment } = this.turn;
    const isReading = READING_KINDS.includes(kind);
    const method = session === null ? 'start' : isReading ? 'fork' : 'resume';
    this.send({ method: 'initialized' });
    // A session remembers its settings, and only these parameters override that.
    this.request('thread', `thread/${method}`, {
      ...(session !== null && { threadId: session, excludeTurns: true }),
      ...(isReading && { ephemeral: true }),
      ...{ model, modelProvider: PROVIDER, cwd: environment.paths.worktree },
      ...{ approvalPolicy: 'never', sandbox: sandboxOf(this.turn) },
      // The one hook is lazy's own, since the repository is not trusted.
      config: { bypass_hook_trust: true },
    });
  }

  private startTurn({ thread, model }: Extract<Message, { kind: 'result' }>): AgentEvent[] {
    if (thread === undefined) {
      this.refusal ??= { step: 'thread', reason: 'It named no session.' };
      return [];
    }
    const { prompt, effort, kind } = this.turn;
    this.model = model === undefined ? null : briefLine(model);
    this.transcript.follow(thread.id);
    this.request('turn', 'turn/start', {
      threadId: thread.id,
      input: [{ type: 'text', text: prompt }],
      effort: effortFor(model ?? this.turn.model, effort),
    });
    // A reader's thread is not kept, and must not take the place of the writer's.
    return READING_KINDS.includes(kind) ? [] : [{ kind: 'session', id: thread.id }];
  }

  private request(id: Step, method: string, params: object): void {
    this.send({ id, method, params });
  }

  private send(message: object): void {
    if (!this.stdin.writable) return;
    // Codex drops a line with half of a surrogate pair, and would then wait for ever.
    const whole = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? Buffer.from(value).toString() : value;
    this.stdin.write(`${JSON.stringify(message, whole)}\n`);
  }
}
