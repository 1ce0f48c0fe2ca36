import { useMemo } from 'preact/hooks';
import type { ProgressEvent } from '../../shared/progress';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { type Problem, problemOf } from '../../shared/refusal';
import { useServices } from '../app/services';
import { Cell, useCell } from '../data/cell';
import type { Connection } from '../data/connection';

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

/** One write at a time, with its steps and its refusal. */
export class Operation {
  readonly state = new Cell(IDLE);
  /** After a lost answer, the same call again is the same request, so that it cannot double. */
  private unanswered: { what: string; requestId: string } | null = null;

  constructor(private readonly connection: Connection) {}

  /** Null if it was refused, or another is running. */
  run<Name extends MethodName>(method: Name, params: Input<Name>): Promise<Result<Name> | null> {
    return this.send({ method, params }) as Promise<Result<Name> | null>;
  }

  /** For a method that is not known until run time. */
  async send(call: SentCall): Promise<unknown> {
    if (this.state.value.isRunning) return null;
    this.state.set({ ...IDLE, isRunning: true, call });
    const what = JSON.stringify(call);
    const requestId = this.unanswered?.what === what ? this.unanswered.requestId : randomId();
    this.unanswered = { what, requestId };
    try {
      const client = await this.connection.client();
      const result = await client.request(call.method, { requestId, ...call.params }, (event) =>
        this.update({ events: [...this.state.value.events, event].slice(-MOST_EVENTS) }),
      );
      this.unanswered = null;
      return result;
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code !== 'connection_lost') this.unanswered = null;
      this.update({ problem });
      return null;
    } finally {
      this.update({ isRunning: false });
    }
  }

  reset(): void {
    if (!this.state.value.isRunning) this.state.set(IDLE);
  }

  private update(changes: Partial<OperationState>): void {
    this.state.set({ ...this.state.value, ...changes });
  }
}

/** The component renders again as the operation goes on. */
export function useOperation(): [Operation, OperationState] {
  const { connection } = useServices();
  const operation = useMemo(() => new Operation(connection), [connection]);
  return [operation, useCell(operation.state)];
}

function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
