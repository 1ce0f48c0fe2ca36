import type { ProgressEvent } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { type Problem, problemOf } from '../../shared/refusal';
import { Cell } from '../data/cell';
import type { Connection } from '../data/connection';
import type { PlatformStorage } from '../platform/platform';

const MOST_EVENTS = 500;

export interface SentCall {
  method: string;
  params: object;
}

export interface OperationState {
  isRunning: boolean;
  events: readonly ProgressEvent[];
  problem: Problem | null;
  /** The last call, which is the one that `problem` is about. */
  call: SentCall | null;
}

const IDLE: OperationState = { isRunning: false, events: [], problem: null, call: null };

interface Unanswered {
  what: string;
  requestId: string;
}

/** One write at a time, with its steps and its refusal. */
export class Operation {
  readonly state = new Cell(IDLE);
  /** After a lost answer, the same call again is the same request, so that it cannot double. */
  private unanswered: Unanswered | null = null;
  /** The params of the last call as its form gave them, before any remedy added to them. */
  private given: object = {};

  /** With `kept`, an unanswered call outlives the page. It is not for a call with a secret. */
  constructor(
    private readonly connection: Connection,
    private readonly kept?: { storage: PlatformStorage; key: string },
  ) {}

  /** Null if it was refused, or another is running. */
  run<Name extends MethodName>(method: Name, params: Input<Name>): Promise<Result<Name> | null> {
    if (!this.state.value.isRunning) this.given = params;
    return this.send({ method, params }) as Promise<Result<Name> | null>;
  }

  /** Sends what a remedy has added to the last call, with the form as it is `now`. */
  repeat({ method, params }: SentCall, now: object): Promise<unknown> {
    const given = new Map<string, unknown>(Object.entries(this.given));
    const added = Object.entries(params).filter(([name, value]) => given.get(name) !== value);
    if (!this.state.value.isRunning) this.given = now;
    return this.send({ method, params: { ...now, ...Object.fromEntries(added) } });
  }

  /** For a method that is not known until run time. */
  async send(call: SentCall): Promise<unknown> {
    if (this.state.value.isRunning) return null;
    this.state.set({ ...IDLE, isRunning: true, call });
    const what = JSON.stringify(call);
    const earlier =
      this.unanswered ??
      (JSON.parse(this.kept?.storage.get(this.kept.key) ?? 'null') as Unanswered | null);
    const requestId = earlier?.what === what ? earlier.requestId : randomId();
    this.remember({ what, requestId });
    try {
      const client = await this.connection.client();
      const result = await client.request(call.method, { requestId, ...call.params }, (event) =>
        this.update({ events: [...this.state.value.events, event].slice(-MOST_EVENTS) }),
      );
      this.remember(null);
      return result;
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code !== 'connection_lost') this.remember(null);
      this.update({ problem });
      return null;
    } finally {
      this.update({ isRunning: false });
    }
  }

  /** Whether the last call has taken effect, now or when it was first sent. */
  get isApplied(): boolean {
    const { call, isRunning, problem } = this.state.value;
    return call !== null && !isRunning && (problem === null || problem.code === 'already_applied');
  }

  reset(): void {
    if (!this.state.value.isRunning) this.state.set(IDLE);
  }

  private remember(unanswered: Unanswered | null): void {
    this.unanswered = unanswered;
    this.kept?.storage.set(this.kept.key, unanswered && JSON.stringify(unanswered));
  }

  private update(changes: Partial<OperationState>): void {
    this.state.set({ ...this.state.value, ...changes });
  }
}

function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
