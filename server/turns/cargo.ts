import type { Actor } from '../../shared/call';
import type { Task } from '../store/task-table';
import type { TurnContext, Workplace } from './turn-context';

/** Something that has been waiting to reach the agent. */
export interface Cargo {
  /** Markdown for the prompt, under a `##` heading. It is also stored with the turn's prompt. */
  section: string | null;
  /** The same for lazy's own background, which is not stored, since nobody said it. */
  background?: string;
  /** Runs in the transaction that records the launch, so it is delivered once or not at all. */
  onLaunch(turn: number): void;
}

export interface Departure {
  task: Task;
  /** The system, for a turn of lazy's own. */
  requestedBy: Actor;
  /** Whoever's unblock this turn carries out. It ends their review, and nobody else's. */
  unblockedBy: readonly Actor[];
  context: TurnContext;
  /** A courier that commits sets `head`. */
  workplace: Workplace;
}

/**
 * Asked before each turn of the errands that `daemon/couriers.ts` gives it.
 * The launch may still fail, so a courier marks nothing as delivered until `onLaunch`.
 */
export type Courier = (departure: Departure) => Promise<Cargo | null>;
