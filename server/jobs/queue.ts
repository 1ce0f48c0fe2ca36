import type { TaskId } from '../../shared/ids';
import { type JobKind, type Lane, RERUNS_AFTER_ERROR } from '../../shared/jobs';
import type { ProgressEvent, ReportProgress } from '../../shared/progress';
import { Refusal } from '../../shared/refusal';
import type { Log } from '../home/log';
import type { Job, JobTable, NewJob, Postponement } from '../store/job-table';
import { Lanes } from './lanes';

/** What a handler can do about the job that it runs. Returning without `postpone` finishes it. */
export interface JobRun {
  /** Its reason is a `JobAbort`. A handler that throws at a shutdown is run again later. */
  signal: AbortSignal;
  progress: ReportProgress;
  isFollowed(): boolean;
  /** Lets whoever follows the job go, while the job goes on. */
  answer(): void;
  /** Tells whoever follows the job that it was refused, without that counting as an error. */
  refuse(refusal: Refusal): void;
  /** Keeps the job for a later run. Call it in the transaction that records why. */
  postpone(postponement: Postponement): void;
}

export type JobAbort = 'cancelled' | 'shutdown';

/** A handler has to be repeatable: a crash can come after any of its steps. */
export type JobHandlers = { [Kind in JobKind]: (job: Job<Kind>, run: JobRun) => Promise<void> };

interface Follower {
  progress: ReportProgress;
  resolve(): void;
  reject(error: unknown): void;
}

/** Timers stand still while a machine sleeps, so a long wait looks at the clock this often. */
const LONGEST_TIMER_MS = 30_000;
const LONGEST_BACK_OFF_MS = 600_000;

/** The one durable queue. */
export class JobQueue {
  private readonly lanes = new Lanes(() => this.wake());
  private readonly running = new Map<number, { abort: AbortController; done: Promise<void> }>();
  private readonly followers = new Map<number, Follower>();
  /** For a follower who comes once the job is under way. */
  private readonly currentSteps = new Map<number, ProgressEvent>();
  private handlers: JobHandlers | null = null;
  private isStopping = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly table: JobTable,
    private readonly log: Log,
  ) {}

  /** Runs whatever an earlier daemon left unfinished, and whatever comes after. */
  start(handlers: JobHandlers): void {
    this.handlers = handlers;
    this.wake();
  }

  /** Call it in the transaction that causes the job. */
  enqueue<Kind extends JobKind>(job: NewJob<Kind>): number {
    const id = this.table.insert(job);
    this.wake();
    return id;
  }

  /** Settles when the job answers or its run ends. Call it right after `enqueue`'s transaction. */
  follow(id: number, progress: ReportProgress): Promise<void> {
    if (this.isStopping) return Promise.reject(daemonStopping());
    const step = this.currentSteps.get(id);
    if (step !== undefined) progress(step);
    return new Promise((resolve, reject) => this.followers.set(id, { progress, resolve, reject }));
  }

  /** Follows a task's job of one kind, if it has one, to the end of a run, however that ends. */
  async firstRunOf(task: TaskId, kind: JobKind, progress: ReportProgress): Promise<void> {
    const id = this.table.idsOf(task, kind).at(-1);
    // The failure has been logged, and the job is retried.
    if (id !== undefined) await this.follow(id, progress).catch(() => undefined);
  }

  /** Keeps jobs out of a lane while `work` runs. */
  hold<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    return this.lanes.hold(lane, work);
  }

  /** Deletes a task's jobs of one kind at once, and resolves when a running one has wound down. */
  async cancel(task: TaskId, kind: JobKind): Promise<void> {
    const runs = this.table.idsOf(task, kind).flatMap((id) => {
      this.table.delete(id);
      this.takeFollower(id)?.reject(cancelled());
      return this.running.get(id) ?? [];
    });
    for (const run of runs) run.abort.abort('cancelled' satisfies JobAbort);
    await Promise.all(runs.map((run) => run.done));
  }

  has(task: TaskId, kind: JobKind): boolean {
    return this.table.idsOf(task, kind).length > 0;
  }

  get busyLanes(): number {
    return this.lanes.held;
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    clearTimeout(this.timer);
    for (const run of this.running.values()) run.abort.abort('shutdown' satisfies JobAbort);
    await this.lanes.drained();
    for (const follower of this.followers.values()) follower.reject(daemonStopping());
  }

  private wake(): void {
    // Not at once, since the caller's transaction has yet to commit.
    queueMicrotask(() => this.dispatch());
  }

  private dispatch(): void {
    const { handlers } = this;
    if (handlers === null || this.isStopping) return;
    clearTimeout(this.timer);
    let nextDue = Infinity;
    for (const job of this.table.all()) {
      if (!this.lanes.isFree(job.lane)) continue;
      if (job.notBefore > Date.now()) {
        nextDue = Math.min(nextDue, job.notBefore);
        continue;
      }
      const abort = new AbortController();
      const done = this.lanes.hold(job.lane, () => this.run(job, handlers, abort.signal));
      this.running.set(job.id, { abort, done });
    }
    if (nextDue !== Infinity) {
      const delay = Math.min(nextDue - Date.now(), LONGEST_TIMER_MS);
      this.timer = setTimeout(() => this.dispatch(), delay);
    }
  }

  private async run<Kind extends JobKind>(
    job: Job<Kind>,
    handlers: JobHandlers,
    signal: AbortSignal,
  ): Promise<void> {
    const state: { postponement: Postponement | null } = { postponement: null };
    const run: JobRun = {
      signal,
      progress: (event) => {
        if (event.kind === 'step') this.currentSteps.set(job.id, event);
        this.followers.get(job.id)?.progress(event);
      },
      isFollowed: () => this.followers.has(job.id),
      answer: () => this.takeFollower(job.id)?.resolve(),
      refuse: (refusal) => this.takeFollower(job.id)?.reject(refusal),
      postpone: (postponement) => {
        this.table.postpone(job.id, postponement);
        state.postponement = postponement;
      },
    };
    try {
      await (async () => handlers[job.kind](job, run))();
      if (state.postponement === null) this.table.delete(job.id);
      run.answer();
    } catch (error) {
      this.takeFollower(job.id)?.reject(signal.aborted ? daemonStopping() : error);
      if (!signal.aborted) await this.afterError(job, error);
    } finally {
      this.running.delete(job.id);
      this.currentSteps.delete(job.id);
    }
  }

  private async afterError(job: Job, error: unknown): Promise<void> {
    this.log.error(`The ${job.kind} job of task ${job.task} failed`, error);
    const delay = Math.min(1000 * 2 ** job.attempts, LONGEST_BACK_OFF_MS);
    try {
      if (job.attempts >= RERUNS_AFTER_ERROR[job.kind]) {
        this.table.delete(job.id);
      } else {
        const attempts = job.attempts + 1;
        this.table.postpone(job.id, {
          notBefore: Date.now() + delay,
          attempts,
          waitingFor: 'retry',
        });
      }
    } catch (storeError) {
      // The job is still due, so its lane stays shut for a while or it would run in a tight loop.
      this.log.error('The job queue cannot write to the store', storeError);
      await new Promise((resolve) => setTimeout(resolve, 5000));
    }
  }

  private takeFollower(id: number): Follower | undefined {
    const follower = this.followers.get(id);
    this.followers.delete(id);
    return follower;
  }
}

function daemonStopping(): Refusal {
  return new Refusal('daemon_stopping', 'The daemon stopped before it had finished this.', {
    next: 'Nothing is lost: it carries on when the daemon next starts.',
    command: 'lazy daemon start',
  });
}

function cancelled(): Refusal {
  return new Refusal('cancelled', 'Another command stopped this before it had got under way.', {
    next: 'See where the task stands now.',
    command: 'lazy list',
  });
}
