import type { OwnerId } from '../../shared/owner';
import { HEARTBEAT_MS } from '../../shared/link';
import type { Masker } from '../../shared/masker';
import { unlessAborted } from '../../shared/unless-aborted';
import type { Variables } from '../home/pick-environment';
import type { Environment } from './environment';
import { EnvironmentLife } from './environment-life';
import type { LinkServices } from './link/routes';
import type { LaunchSpec, NetworkMode, PreparedRunner } from './runner';

const START_TIMEOUT_MS = 120_000;
/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface EnvironmentsOptions extends LinkServices {
  heartbeatMs?: number;
  /** For the runner's launch and the supervisor's first answer together. */
  startTimeoutMs?: number;
  /** Read for each process, and laid under the variables that it asks for. */
  variablesOf?: (task: OwnerId) => Variables;
  maskerOf?: (task: OwnerId) => Masker;
  /** Asked when the idle time is up. One that is serving gets as long again. It must not reject. */
  isServing?: (environment: Environment) => Promise<boolean>;
  /** Called when `running` has another answer for the task. */
  onChange?: (task: OwnerId) => void;
  /** Another pool whose environments write to the same worktrees, and so are paused with these. */
  otherWriters?: Environments;
}

export interface AcquireRequest {
  task: OwnerId;
  runner: PreparedRunner;
  network: NetworkMode;
  idleTimeoutMs: number;
  /** Called only for a launch, once the task's earlier environment is gone. */
  spec: () => Promise<LaunchSpec>;
  /** Gives up waiting. The start itself is cancelled when nobody is left waiting for it. */
  signal: AbortSignal;
}

export interface Lease {
  environment: Environment;
  /** Of the runner that launched it. */
  runnerFingerprint: string;
  /** Repeatable. */
  release: () => void;
}

interface Entry {
  task: OwnerId;
  fingerprint: string;
  network: NetworkMode;
  life: EnvironmentLife;
  holders: number;
  /** Null until it is ready. */
  environment: Environment | null;
  idleTimeoutMs: number;
  idleTimer?: NodeJS.Timeout;
}

/** The daemon's running environments, at most one for each task or builder. */
export class Environments {
  private readonly current = new Map<OwnerId, Entry>();
  /** Being removed, or left by a removal that failed and will be tried again. */
  private readonly ending = new Set<Entry>();
  private readonly pauses = new Map<OwnerId, Promise<unknown>>();

  constructor(private readonly options: EnvironmentsOptions) {}

  async acquire(request: AcquireRequest): Promise<Lease> {
    request.signal.throwIfAborted();
    const entry = this.reusable(request) ?? this.start(request);
    entry.idleTimeoutMs = request.idleTimeoutMs;
    return this.lease(entry, request.signal);
  }

  /** The task's environment as it is, whatever settings it was started with. Null if it has none. */
  join(task: OwnerId, signal: AbortSignal): Promise<Lease> | null {
    const entry = this.current.get(task);
    return entry === undefined ? null : this.lease(entry, signal);
  }

  /** The task's environment if it is ready. Looking does not keep it from going idle. */
  running(task: OwnerId): Environment | null {
    return this.current.get(task)?.environment ?? null;
  }

  /** Whether a turn, a terminal or a connection is using the task's environment. */
  isHeld(task: OwnerId): boolean {
    return (this.current.get(task)?.holders ?? 0) > 0;
  }

  /**
   * Runs `work` while nothing of the task's can touch its worktree. Calls take turns with each
   * other and with spawns, so `work` must not wait for either on the same task.
   */
  whilePaused<T>(task: OwnerId, work: () => Promise<T>): Promise<T> {
    return this.inTurn(task, async () => {
      const resume = await this.current.get(task)?.life.pause();
      try {
        await this.finishEnding(task);
        return await (this.options.otherWriters?.whilePaused(task, work) ?? work());
      } finally {
        await resume?.();
      }
    });
  }

  /** Resolves when everything is gone. It also cancels a start, and can be repeated. */
  async destroy(task: OwnerId): Promise<void> {
    const entry = this.current.get(task);
    if (entry) this.retire(entry);
    await this.finishEnding(task);
  }

  async destroyAll(): Promise<void> {
    const tasks = new Set([...this.current.values(), ...this.ending].map(({ task }) => task));
    const results = await Promise.allSettled([...tasks].map((task) => this.destroy(task)));
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  }

  /** Whether the task has one that is starting, running or not yet removed. */
  has(task: string): boolean {
    return [...this.current.values(), ...this.ending].some((entry) => entry.task === task);
  }

  /** Environments that are starting, running or not yet removed. */
  count(): number {
    return this.current.size + this.ending.size;
  }

  private async lease(entry: Entry, signal: AbortSignal): Promise<Lease> {
    entry.holders++;
    clearTimeout(entry.idleTimer);
    entry.idleTimer = undefined;

    let isHeld = true;
    const release = (): void => {
      if (!isHeld) return;
      isHeld = false;
      if (--entry.holders > 0 || this.current.get(entry.task) !== entry) return;
      if (entry.environment === null) {
        this.discard(entry);
        return;
      }
      this.awaitIdleness(entry, entry.environment);
    };
    try {
      const environment = await unlessAborted(entry.life.ready, signal);
      return { environment, runnerFingerprint: entry.fingerprint, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  private awaitIdleness(entry: Entry, environment: Environment): void {
    const judge = async (): Promise<void> => {
      const isServing = (await this.options.isServing?.(environment)) ?? false;
      // It was taken or ended while the question was out.
      if (entry.idleTimer !== timer || this.current.get(entry.task) !== entry) return;
      if (isServing) this.awaitIdleness(entry, environment);
      else this.discard(entry);
    };
    const delay = Math.min(entry.idleTimeoutMs, LONGEST_TIMER_MS);
    const timer = setTimeout(() => void judge(), delay).unref();
    entry.idleTimer = timer;
  }

  private reusable({ task, runner, network }: AcquireRequest): Entry | null {
    const entry = this.current.get(task);
    if (entry === undefined) return null;
    const fits = entry.fingerprint === runner.fingerprint && entry.network === network;
    if (fits && !(entry.environment !== null && entry.life.isLost)) return entry;
    this.retire(entry);
    return null;
  }

  private start({ task, runner, network, spec, idleTimeoutMs }: AcquireRequest): Entry {
    const predecessorsGone = this.finishEnding(task);
    const life = new EnvironmentLife({
      ...this.options,
      heartbeatMs: this.options.heartbeatMs ?? HEARTBEAT_MS,
      startTimeoutMs: this.options.startTimeoutMs ?? START_TIMEOUT_MS,
      task,
      runner,
      network,
      spec: () => predecessorsGone.then(spec),
      betweenPauses: (work) => this.inTurn(task, work),
      whilePaused: (work) => this.whilePaused(task, work),
      onLost: () => this.discard(entry),
    });
    const { fingerprint } = runner;
    const entry: Entry = {
      task,
      fingerprint,
      network,
      life,
      idleTimeoutMs,
      holders: 0,
      environment: null,
    };
    this.current.set(task, entry);
    life.ready.then(
      (environment) => {
        entry.environment = environment;
        this.options.onChange?.(task);
      },
      // Those who wait for the start are told why it failed.
      () => this.discard(entry),
    );
    return entry;
  }

  private retire(entry: Entry): void {
    clearTimeout(entry.idleTimer);
    this.current.delete(entry.task);
    this.ending.add(entry);
    if (entry.environment !== null) this.options.onChange?.(entry.task);
  }

  /** Destroys an environment with nobody waiting for the outcome. */
  private discard(entry: Entry): void {
    if (this.current.get(entry.task) !== entry) return;
    this.destroy(entry.task).catch((error: unknown) => {
      this.options.log.error(`Could not remove the environment of ${entry.task}`, error);
    });
  }

  private async finishEnding(task: OwnerId): Promise<void> {
    const entries = [...this.ending].filter((entry) => entry.task === task);
    await Promise.all(
      entries.map(async (entry) => {
        await entry.life.end();
        this.ending.delete(entry);
      }),
    );
  }

  private inTurn<T>(task: OwnerId, work: () => Promise<T>): Promise<T> {
    const result = (this.pauses.get(task) ?? Promise.resolve()).then(work);
    const over = Promise.allSettled([result]).then(() => {
      if (this.pauses.get(task) === over) this.pauses.delete(task);
    });
    this.pauses.set(task, over);
    return result;
  }
}
