import type { JobKind } from '../../shared/jobs';
import type { ReportProgress } from '../../shared/progress';
import type { Refusal } from '../../shared/refusal';
import type { Job, Postponement } from '../store/job-table';

/**
 * What a handler can do about the job that it runs. Returning without `postpone` finishes the job.
 * Throwing has it run again after a back-off, for ever, since a task's status may depend on it.
 */
export interface JobRun {
  /** Its reason is a `JobAbort`. */
  signal: AbortSignal;
  progress: ReportProgress;
  isFollowed(): boolean;
  /** Lets whoever follows the job go, while the job goes on. */
  answer(): void;
  /** Tells whoever follows the job that it was refused, without that counting as an error. */
  refuse(refusal: Refusal): void;
  /** Keeps the job for a later run. Call it in the transaction that records why. */
  postpone(postponement: Postponement): void;
  /** Ends the job in the caller's transaction, for a step that must not be repeated after a crash. */
  finish(): void;
  /** Changes what a rerun after a crash is given. Call it in the transaction that makes it true. */
  amend(payload: Job['payload']): void;
  /** Repeats a write until the store takes it, for a result that exists only in memory. */
  insist(write: () => void): Promise<void>;
}

export type JobAbort = 'cancelled' | 'shutdown';

/** A handler has to be repeatable: a crash can come after any of its steps. */
export type JobHandlers = { [Kind in JobKind]: (job: Job<Kind>, run: JobRun) => Promise<void> };
