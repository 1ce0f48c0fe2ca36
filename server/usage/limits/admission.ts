import { isDeepStrictEqual } from 'node:util';
import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import type { Payer } from '../../../shared/payer';
import { isHeldBack, isOverOwnBudget } from '../../../shared/task-status';
import type { Change } from '../../../shared/wire';
import type { ConfigFile } from '../../config/config-file';
import type { Config } from '../../config/schema';
import type { Log } from '../../home/log';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Postponement } from '../../store/job-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { postMessage } from '../../tasks/messages/post';
import { payerOfTask } from '../../tasks/payer';
import { decide, type Hold, pauseOf, slotUsers } from './decide';
import { watchFiles } from './file-watch';
import { standingOf } from './hold-wording';
import { accountStates, memberOf, situationOf, type SituationCollaborators } from './situation';
import { isAgentJob, type AgentJob, ticketOf } from './agent-jobs';

interface Collaborators extends SituationCollaborators {
  queue: JobQueue;
  configFile: ConfigFile;
  /** Where an edit may make room: lazy.toml, and the credentials of all projects. */
  watchedFiles: string[];
  log: Log;
}

interface Entrant {
  job: AgentJob;
  task: Task;
}

/** For a change that no event told of. */
const LOOK_AGAIN_MS = 5 * 60_000;

/**
 * Lets turns launch, or has them wait. What waits is a postponed job and its task's `waiting`, so
 * the two sets here can be rebuilt from the store.
 */
export class Admission {
  private readonly holding = new Set<TaskId>();
  private readonly held = new Set<TaskId>();
  /** At a reset the queue runs all waiting jobs in one go, and the first decides for the rest. */
  private justDecided = new Map<number, Hold | null>();
  /** Running agents whose wait for other tasks is over, and that want a slot again. */
  private readonly returning = new Set<() => void>();
  private stopWatchingFiles: (() => void) | null = null;
  private nextLook: NodeJS.Immediate | null = null;

  constructor(private readonly collaborators: Collaborators) {}

  /** The tasks that have a slot. */
  get holders(): TaskId[] {
    return [...this.holding];
  }

  /** Call it once turns have been recovered, and before any job runs. Returns the way to stop. */
  start(): () => void {
    const { store, queue } = this.collaborators;
    for (const task of store.tasks.list(['working', 'interrupted'])) {
      const hasYetToAsk = task.waiting === null && queue.has(task.id, 'turn');
      if (isHeldBack(task)) this.held.add(task.id);
      else if (keepsSlot(task) && !hasYetToAsk) this.holding.add(task.id);
    }
    const stopListening = store.onChange((changes) => this.notice(changes));
    this.lookSoon();
    return () => {
      stopListening();
      this.held.clear();
      this.watchFilesWhileHeld();
      if (this.nextLook !== null) clearImmediate(this.nextLook);
    };
  }

  /** Whether the job's agent may launch. If not, the job has been postponed and its task says why. */
  admit(job: AgentJob, run: JobRun): boolean {
    const { store, configFile } = this.collaborators;
    const { config, errors, exists } = configFile.read();
    const entrant = { job, task: store.tasks.get(job.task) };
    if (errors.length > 0 || !exists) {
      // A launch says what is wrong, but a slip in the file must not empty the queue.
      if (!isHeldBack(entrant.task)) return true;
      run.postpone({ notBefore: Date.now() + LOOK_AGAIN_MS, waitingFor: 'config' });
      return false;
    }
    if (!this.justDecided.has(job.id)) {
      const others = this.waiting().filter(({ task }) => task.id !== job.task);
      this.justDecided = this.settle(config, [...others, entrant]);
      queueMicrotask(() => this.justDecided.clear());
    }
    const hold = this.justDecided.get(job.id) ?? null;
    if (hold !== null) run.postpone(postponementFor(hold));
    return hold === null;
  }

  /**
   * Ends a running agent's wait for other tasks, once there is a slot for it. It goes before all
   * that queue. When `patience` runs out it goes on without one, since its call has to be answered.
   */
  async readmit(id: TaskId, isStillDue: () => boolean, patience: AbortSignal): Promise<void> {
    while (!patience.aborted && isStillDue() && !this.hasSlotFor(id)) {
      await new Promise<void>((resolve) => {
        const lookAgain = (): void => {
          this.returning.delete(lookAgain);
          patience.removeEventListener('abort', lookAgain);
          resolve();
        };
        this.returning.add(lookAgain);
        patience.addEventListener('abort', lookAgain);
      });
    }
    if (!isStillDue()) return;
    this.holding.add(id);
    this.collaborators.store.tasks.update(id, { waiting: null });
  }

  isPaused(task: Pick<Task, 'agent' | 'type'>, payer: Payer): boolean {
    const { config } = this.collaborators.configFile.read();
    const account = accountStates(this.collaborators, config)(task, payer);
    return account !== null && pauseOf(config, account, Date.now()) !== null;
  }

  private hasSlotFor(id: TaskId): boolean {
    const { store, configFile } = this.collaborators;
    const slots = configFile.read().config.limits.max_concurrent_tasks;
    if (slots === undefined) return true;
    const members = this.holders.map((each) => memberOf(store, store.tasks.get(each)));
    const needed = slotUsers([...members, memberOf(store, store.tasks.get(id))]).length;
    return needed <= Math.max(slots, slotUsers(members).length);
  }

  private waiting(): Entrant[] {
    if (this.held.size === 0) return [];
    const { store } = this.collaborators;
    return store.jobs
      .all()
      .filter(isAgentJob)
      .filter((job) => this.held.has(job.task))
      .map((job) => ({ job, task: store.tasks.get(job.task) }))
      .filter(({ task }) => isHeldBack(task));
  }

  /** Decides for all of them together, so that none overtakes another. Gives the holds by job. */
  private settle(config: Config, entrants: Entrant[]): Map<number, Hold | null> {
    const { store } = this.collaborators;
    const inOrder = entrants.toSorted((one, other) => ticketOf(one.job) - ticketOf(other.job));
    const candidates = inOrder.map(({ job, task }) => ({
      task,
      ignoresPause: job.payload.round?.ignoresPause === true,
    }));
    const holds = decide(situationOf(this.collaborators, config, this.holding, candidates));
    const decided = inOrder.map((entrant, index) => ({ ...entrant, hold: holds[index] ?? null }));
    const changed = decided.filter(({ task, hold }) =>
      hold === null ? isHeldBack(task) : !isShown(store, task, hold),
    );
    if (changed.length > 0) {
      store.transaction(() => changed.forEach((each) => this.record(each, each.hold)));
    }
    for (const { task, hold } of decided) if (hold === null) this.holding.add(task.id);
    return new Map(decided.map(({ job, hold }) => [job.id, hold]));
  }

  private record({ job, task }: Entrant, hold: Hold | null): void {
    const { store, queue } = this.collaborators;
    if (hold === null) {
      store.tasks.update(task.id, { waiting: null, problem: null });
      queue.reschedule(job.id, { notBefore: 0, waitingFor: null });
      return;
    }
    const { waiting, problem } = standingOf(hold, task.code, payerOfTask(store, task.id));
    const by = { actor: SYSTEM, reason: 'Resumed' };
    store.tasks.transition(task.id, 'working', by, { waiting, problem, progress: null });
    queue.reschedule(job.id, postponementFor(hold));
    if (hold.kind === 'task_budget' && problem !== null) {
      const title = `${task.code} has spent its token budget`;
      // One that is there already names an older budget.
      store.messages.resolve(budgetSubject(task.id));
      const subject = budgetSubject(task.id);
      postMessage(this.collaborators, { task: task.id, subject, title, problem });
    }
  }

  private notice(changes: Change[]): void {
    const { store } = this.collaborators;
    for (const { area, task: changed } of changes) {
      if (['config', 'auth', 'team'].includes(area) || (area === 'usage' && changed === null)) {
        this.lookSoon();
      }
      if (area !== 'task' || changed === null) continue;
      const task = store.tasks.get(changed as TaskId);
      if (isHeldBack(task)) this.held.add(task.id);
      const hasLeftSlot = !keepsSlot(task) && this.holding.delete(task.id);
      if (hasLeftSlot || this.held.has(task.id)) this.lookSoon();
    }
    for (const lookAgain of [...this.returning]) lookAgain();
  }

  private lookSoon(): void {
    if (this.held.size === 0 || this.nextLook !== null) return;
    // After the jobs that the same change has made due, so a turn that was replaced keeps its place.
    this.nextLook = setImmediate(() => {
      this.nextLook = null;
      try {
        this.look();
      } catch (error) {
        this.collaborators.log.error('The waiting tasks could not be reconsidered', error);
      }
    });
  }

  private look(): void {
    const { store, configFile } = this.collaborators;
    for (const id of [...this.held]) {
      const task = store.tasks.get(id);
      if (!isOverOwnBudget(task)) store.messages.resolve(budgetSubject(id));
      if (!isHeldBack(task)) this.held.delete(id);
    }
    // Before the file is read, so that no edit falls between the two.
    this.watchFilesWhileHeld();
    const { config, errors, exists } = configFile.read();
    if (exists && errors.length === 0) this.settle(config, this.waiting());
  }

  private watchFilesWhileHeld(): void {
    if (this.held.size > 0) {
      this.stopWatchingFiles ??= watchFiles(this.collaborators.watchedFiles, () => this.lookSoon());
    } else {
      this.stopWatchingFiles?.();
      this.stopWatchingFiles = null;
    }
  }
}

/** Through its follow-ups, and through a restart of the daemon. */
function keepsSlot({ status, waiting }: Task): boolean {
  return waiting === null ? status === 'working' : waiting.reason === 'restart';
}

function isShown(store: Store, task: Task, hold: Hold): boolean {
  const { waiting, problem } = standingOf(hold, task.code, payerOfTask(store, task.id));
  return isDeepStrictEqual(task.waiting, waiting) && task.problem?.message === problem?.message;
}

function postponementFor({ kind, until }: Hold): Postponement {
  return { notBefore: Math.min(until ?? Infinity, Date.now() + LOOK_AGAIN_MS), waitingFor: kind };
}

function budgetSubject(task: TaskId): string {
  return `budget:${task}`;
}
