import type { Actor, Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import type { Problem } from '../../../shared/refusal';
import type { TerminalKind } from '../../../shared/terminal';
import type { Environment, ProcessExit, SpawnRequest } from '../../runner/environment';
import type { Task } from '../../store/task-table';

export type OpenParams = Params<'lazy/terminals/open'>;

export type ProgramOf = (kind: TerminalKind, actor: Actor) => Program;

/** What runs in one kind of terminal. */
export interface Program {
  whyNot(task: Task): Problem | null;
  /** Takes whatever the terminal holds for as long as it is open. Undoes that if it rejects. */
  prepare(task: Task, params: OpenParams, call: Call): Promise<Occupant>;
}

export interface Occupant {
  environment: Environment;
  request: Omit<SpawnRequest, 'stdin'>;
  /** Hangs the terminal up. Its reason is what the client is told. */
  stopped?: AbortSignal;
  onInput?: (bytes: Buffer) => void;
  /**
   * Called once, when every process of the terminal has ended, or with null if none was started.
   * It lets go of what was held, also when it rejects, and gives the turn that it recorded, or a
   * builder's conversation.
   */
  leave(exit: ProcessExit | null): Promise<number | null>;
}
