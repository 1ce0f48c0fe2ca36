import type { Actor } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { Payer } from '../../shared/payer';
import type { Problem } from '../../shared/refusal';
import type { Effort } from '../../shared/turn';
import type { JobRun } from '../jobs/queue';

export interface ReadingRequest {
  task: TaskId;
  kind: 'ask' | 'review';
  payer: Payer;
  /** What the agent is sent, after the task's goal. */
  prompt: string;
  /** What is stored as the turn's prompt. */
  entry: { actor: Actor; content: string };
  /** `own` continues the writer's session if it can. */
  session: 'own' | 'fresh';
  effort: Effort | null;
  /** A person had it run although its account is paused. */
  ignoresPause?: boolean | undefined;
  /** More for an agent with no session to go on, beside the task's instructions and earlier turns. */
  record: () => Promise<string>;
  /** Gets each piece of an ask's answer as the agent writes it. */
  onAnswer?: (text: string) => void;
  /** Runs in the transaction that records the turn's end. Not called if the agent never launched. */
  onEnd(outcome: ReadingOutcome): void;
}

export interface ReadingOutcome {
  turn: number;
  reply: string;
  source: 'session' | 'record';
  problem: Problem | null;
}

/**
 * Runs one read-only turn inside a job that holds the task's lane. It leaves the status alone.
 * Throws a `Refusal` if the agent cannot launch, and the signal's reason if the job is aborted.
 */
export type RunReadingTurn = (request: ReadingRequest, run: JobRun) => Promise<ReadingOutcome>;
