import { setTimeout as delay } from 'node:timers/promises';
import type { TaskId } from '../../shared/ids';
import type { JobKind, Lane } from '../../shared/jobs';
import { errorCode } from '../home/error-code';
import type { Log } from '../home/log';
import type { Job, JobTable, NewJob, Postponement } from '../store/job-table';
import { backOffMs } from './back-off';
import { Followers, type Watcher } from './followers';
import type { JobAbort, JobHandlers, JobRun } from './job-run';
import { Lanes } from './lanes';
import { cancelled, daemonStopping } from './refusals';

export type { JobAbort, JobHandlers, JobRun, Watcher };

interface Running {
  job: Job;
  abort: AbortController;
  done: Promise<void>;
}

/** Timers stand still while a machine sleeps, so a long wait looks at the clock this often. */
const LONGEST_TIMER_MS = 30_000;
/** An idle daemon runs these too, so they are no reason to keep it, and would fill its log. */
const POLLS: readonly JobKind[] = ['watch_targets', 'follow_request'];
const STORE_RETRY_MS = 3000;
const STORE_UNAVAILABLE = /^SQLITE_(BUSY|FULL|IOERR|READONLY|CANTOPEN|NOMEM)/;

/** The one durable queue. */
export class JobQueue {
  private readonly lanes = new Lanes(() => this.wake());
  private readonly running = new Map<number, Running>();
  private readonly followers = new Followers();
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
  follow(id: number, watcher: Watcher): Promise<void> {
    if (this.isStopping) return Promise.reject(daemonStopping());
    const hasEnded = !this.running.has(id) && !this.table.has(id);
    return hasEnded ? Promise.resolve() : this.followers.add(id, watcher);
  }

  /** Follows a task's job of one kind, if it has one, to the end of a run, however that ends. */
  async firstRunOf(task: TaskId, kind: JobKind, watcher: Watcher): Promise<void> {
    const id = this.table.idsOf(task, kind).at(-1);
    // The failure has been logged, and the job is retried.
    if (id !== undefined) await this.follow(id, watcher).catch(() => undefined);
  }

  /** Ends the wait of a task's postponed jobs of one kind. */
  hurry(task: TaskId, kind: JobKind): void {
    for (const id of this.table.idsOf(task, kind)) this.table.makeDue(id);
    this.wake();
  }

  /** Moves a job that is not running to another time. */
  reschedule(id: number, postponement: Postponement): void {
    this.table.postpone(id, postponement);
    this.wake();
  }

  /** Keeps jobs out of a lane while `work` runs. */
  hold<T>(lane: Lane, work: () => Promise<T>): Promise<T> {
    return this.lanes.hold(lane, work);
  }

  isFree(lane: Lane): boolean {
    return this.lanes.isFree(lane);
  }

  /** Deletes a task's jobs of some kinds at once, and resolves when a running one has wound down. */
  async cancel(task: TaskId, ...kinds: JobKind[]): Promise<void> {
    for (const id of kinds.flatMap((kind) => this.table.idsOf(task, kind))) {
      this.table.delete(id);
      this.followers.reject(id, cancelled());
    }
    // What was queued behind a postponed job may go now.
    this.wake();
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
    this.followers.reject(run.job.id, cancelled());
    run.abort.abort('cancelled' satisfies JobAbort);
    await run.done;
    return true;
  }

  has(task: TaskId | null, ...kinds: JobKind[]): boolean {
    return kinds.some((kind) => this.table.idsOf(task, kind).length > 0);
  }

  get busyLanes(): number {
    const polls = [...this.running.values()].filter(({ job }) => POLLS.includes(job.kind));
    return this.lanes.held - polls.length;
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    clearTimeout(this.timer);
    for (const run of this.running.values()) run.abort.abort('shutdown' satisfies JobAbort);
    // No other job will run now, and a handler that follows one would never leave its lane.
    this.followers.rejectAll(daemonStopping(), (id) => this.running.has(id));
    await this.lanes.drained();
    this.followers.rejectAll(daemonStopping());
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
    const heldUp = new Set<Lane>();
    for (const job of this.table.all()) {
      if (!this.lanes.isFree(job.lane) || heldUp.has(job.lane)) continue;
      if (job.notBefore > Date.now()) {
        // An accept that awaits a retry may have left its target half-updated.
        if (job.kind === 'accept') heldUp.add(job.lane);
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
      progress: (event) => this.followers.report(job.id, event),
      isFollowed: () => this.followers.isAnyoneThere(job.id),
      answer: () => this.followers.resolve(job.id),
      refuse: (refusal) => this.followers.reject(job.id, refusal),
      postpone: (postponement) => {
        this.table.postpone(job.id, postponement);
        state.postponement = postponement;
      },
      finish: () => this.table.delete(job.id),
      amend: (payload) => this.table.postpone(job.id, { notBefore: 0, waitingFor: null, payload }),
      insist: (write) => this.insist(write),
    };
    if (!POLLS.includes(job.kind)) this.log.info(`Running the ${nameOf(job)}.`);
    try {
      await (async () => handlers[job.kind](job, run))();
      if (state.postponement === null) this.table.delete(job.id);
      run.answer();
    } catch (error) {
      this.followers.reject(job.id, signal.aborted ? daemonStopping() : error);
      if (!signal.aborted) await this.afterError(job, error);
    } finally {
      this.running.delete(job.id);
      this.followers.endRun(job.id);
    }
  }

  private async afterError(job: Job, error: unknown): Promise<void> {
    this.log.error(`The ${nameOf(job)} failed`, error);
    const notBefore = Date.now() + backOffMs(job.attempts);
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
}

function nameOf({ kind, task }: Job): string {
  return task === null ? `${kind} job` : `${kind} job of task ${task}`;
}
