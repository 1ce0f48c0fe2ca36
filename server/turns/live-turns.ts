import type { TaskId } from '../../shared/ids';
import type { TurnKind } from '../../shared/turn';
import type { OutputWriter } from './output-log';
import type { Workplace } from './turn-context';

/** A turn whose agent is running, as that agent's own calls need it. */
export interface LiveTurn {
  task: TaskId;
  number: number;
  kind: TurnKind;
  workplace: Workplace;
  output: OutputWriter;
  signal: AbortSignal;
  /** Tells the watchdog that the agent is alive. */
  touch(): void;
}

export type LiveTurns = Map<TaskId, LiveTurn>;
