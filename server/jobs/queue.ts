import { setTimeout as delay } from 'node:timers/promises';
import type { Call } from '../../shared/call';
import type { TaskId } from '../../shared/ids';
import type { JobKind, Lane } from '../../shared/jobs';
import type { ProgressEvent } from '../../shared/progress';
import { errorCode } from '../home/error-code';
import type { Log } from '../home/log';
import type { Job, JobTable, NewJob, Postponement } from '../store/job-table';
import type { JobAbort, JobHandlers, JobRun } from './job-run';
import { Lanes } from './lanes';
import { cancelled, daemonStopping } from './refusals';

export type { JobAbort, JobHandlers, JobRun };

type Watcher = Pick<Call, 'progress' | 'signal'>;

interface Running {
  job: Job;
  abort: AbortController;
  done: Promise<void>;
}

interface Follower extends Watcher {
  resolve(): void;
  reject(error: unknown): void;
}

/** Timers stand still while a machine sleeps, so a long wait looks at the clock this often. */
const LONGEST_TIMER_MS = 30_000;
const LONGEST_BACK_OFF_MS = 600_000;
const STORE_RETRY_MS = 3000;
const STORE_UNAVAILABLE = /^SQLITE_(BUSY|FULL|IOERR|READONLY|CANTOPEN|NOMEM)/;

/** The one durable queue. */
export class JobQueue {
  private readonly lanes = new Lanes(() => this.wake());
  private readonly running = new Map<number, Running>();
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
  follow(id: number, { progress, signal }: Watcher): Promise<void> {
    if (this.isStopping) return Promise.reject(daemonStopping());
    const step = this.currentSteps.get(id);
    if (step !== undefined) progress(step);
    return new Promise((resolve, reject) =>
      this.followers.set(id, { progress, signal, resolve, reject }),
    );
  }

  /** Follows a task's job of one kind, if it has one, to the end of a run, however that ends. */
  async firstRunOf(task: TaskId, kind: JobKind, watcher: Watcher): Promise<void> {
    const id = this.table.idsOf(task, kind).at(-1);
    // The failure has been logged, and the job is retried.
    if (id !== undefined) await this.follow(id, watcher).catch(() => undefined);
  }

  /** Keeps jobs out of a lane while `work` runs. */
  hold<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    return this.lanes.hold(lane, work);
  }

  /** Deletes a task's jobs of some kinds at once, and resolves when a running one has wound down. */
  async cancel(task: TaskId, ...kinds: JobKind[]): Promise<void> {
    for (const id of kinds.flatMap((kind) => this.table.idsOf(task, kind))) {
      this.table.delete(id);
      this.takeFollower(id)?.reject(cancelled());
    }
    // Not by their rows, which an earlier cancel may have deleted already.
    const runs = [...this.running.values()].filter(
      ({ job }) => job.task === task && kinds.includes(job.kind),
    );
    for (const run of runs) run.abort.abort('cancelled' satisfies JobAbort);
    await Promise.all(runs.map((run) => run.done));
  }

  /** Cancels the job of these kinds that is running, if one is, and leaves those behind it. */
  async interrupt(task: TaskId, ...kinds: JobKind[]): Promise<boolean> {
    const run = [...this.running.values()].find(
      ({ job }) => job.task === task && kinds.includes(job.kind),
    );
    if (run === undefined) return false;
    this.table.delete(run.job.id);
    this.takeFollower(run.job.id)?.reject(cancelled());
    run.abort.abort('cancelled' satisfies JobAbort);
    await run.done;
    return true;
  }

  has(task: TaskId | null, ...kinds: JobKind[]): boolean {
    return kinds.some((kind) => this.table.idsOf(task, kind).length > 0);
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
      this.running.set(job.id, { job, abort, done });
    }
    if (nextDue !== Infinity) {
      const wait = Math.min(nextDue - Date.now(), LONGEST_TIMER_MS);
      this.timer = setTimeout(() => this.dispatch(), wait);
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
      isFollowed: () => this.followers.get(job.id)?.signal.aborted === false,
      answer: () => this.takeFollower(job.id)?.resolve(),
      refuse: (refusal) => this.takeFollower(job.id)?.reject(refusal),
      postpone: (postponement) => {
        this.table.postpone(job.id, postponement);
        state.postponement = postponement;
      },
      finish: () => this.table.delete(job.id),
      amend: (payload) => this.table.postpone(job.id, { notBefore: 0, waitingFor: null, payload }),
      insist: (write) => this.insist(write),
    };
    this.log.info(`Running the ${nameOf(job)}.`);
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
    this.log.error(`The ${nameOf(job)} failed`, error);
    const notBefore = Date.now() + Math.min(1000 * 2 ** job.attempts, LONGEST_BACK_OFF_MS);
    const postponement = { notBefore, attempts: job.attempts + 1, waitingFor: 'retry' };
    // If even this fails, the job is still due, and the pause keeps it out of a tight loop.
    await this.insist(() => this.table.postpone(job.id, postponement)).catch(() =>
      delay(STORE_RETRY_MS),
    );
  }

  private async insist(write: () => void): Promise<void> {
    for (let attempt = 0; ; attempt += 1) {
      try {
        write();
        return;
      } catch (error) {
        if (this.isStopping || !errorCode(error)?.match(STORE_UNAVAILABLE)) throw error;
        if (attempt === 0) this.log.error('The store takes no writes; waiting for it', error);
        await delay(STORE_RETRY_MS);
      }
    }
  }

  private takeFollower(id: number): Follower | undefined {
    const follower = this.followers.get(id);
    this.followers.delete(id);
    return follower;
  }
}

function nameOf({ kind, task }: Job): string {
  return task === null ? `${kind} job` : `${kind} job of task ${task}`;
}
