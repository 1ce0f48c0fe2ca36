import type { Call } from '../../../shared/call';
import type { BranchName } from '../../../shared/ids';
import type { ReportProgress } from '../../../shared/progress';
import type { Params } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import type { Log } from '../../home/log';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { acceptSubject } from '../../tasks/accept-subject';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import { type AcceptCollaborators, type Accepted, followAccept, ifLanded } from './accept';
import { type Cleared, clearGates, type Intent, storeIntent } from './accept-intent';
import { reportPlace } from './merge-queue';
import { requirePassphrase } from '../protection/gate';
import { acceptCommand } from '../protection/repeat-command';
import { tellOfAccept } from '../recovery/hand-back';
import { requireUnaccepted } from './accepted-already';

type Collaborators = AcceptCollaborators & { log: Log };

export interface Outcome {
  /** The task's code, or the name that was given if there is no such task. */
  task: string;
  landed: Accepted | null;
  refusal: Problem | null;
}

/** Queues the tasks in order, in one transaction, and follows them all. One refusal stops no other. */
export async function acceptBatch(
  collaborators: Collaborators,
  params: Params<'lazy/merge/batch'>,
  call: Call,
): Promise<Outcome[]> {
  const batch = new Batch(collaborators, params, call);
  const tasks = batch.findAll();
  // Up front, so that a client can ask for it and repeat the call with nothing done yet.
  for (const task of tasks) if (!ENDED.includes(task.status)) await batch.unlock(task);
  for (const wave of inWaves(collaborators.store, tasks)) {
    await batch.land(wave);
    // What is queued goes on under the next daemon, so this is no outcome.
    const cutShort = [...batch.outcomes.values()].find(({ refusal }) => isShutdown(refusal));
    if (cutShort?.refusal) throw Refusal.from(cutShort.refusal);
  }
  return [...batch.outcomes.values()];
}

class Batch {
  readonly outcomes = new Map<string, Outcome>();
  private readonly unlocked = new Set<BranchName>();

  constructor(
    private readonly collaborators: Collaborators,
    private readonly params: Params<'lazy/merge/batch'>,
    private readonly call: Call,
  ) {}

  /** Each task once, however often it was named. */
  findAll(): Task[] {
    return this.params.tasks.flatMap((name) => {
      try {
        const task = findTask(this.collaborators.store, name);
        if (this.outcomes.has(task.code)) return [];
        this.outcomes.set(task.code, { task: task.code, landed: null, refusal: null });
        return [task];
      } catch (error) {
        return this.refuse(name, error);
      }
    });
  }

  /** Once for each target, since the passphrase is slow to check on purpose. */
  async unlock(task: Task): Promise<void> {
    if (this.unlocked.has(task.target)) return;
    const { collaborators, params, call } = this;
    const command = acceptCommand(params.tasks, params);
    await requirePassphrase(collaborators, task, params.passphrase, call.actor, command);
    this.unlocked.add(task.target);
  }

  async land(wave: Task[]): Promise<void> {
    const { collaborators, call } = this;
    const { store } = collaborators;
    const cleared: Cleared[] = [];
    const recorded: Promise<unknown>[] = [];
    for (const task of wave) {
      try {
        cleared.push(await this.clear(task));
      } catch (error) {
        await ifLanded(collaborators, task, error, call).then(
          (intent) => void recorded.push(this.follow(task.code, intent)),
          (refusal: unknown) => this.turnAway(task, refusal),
        );
      }
    }

    const queued = store.transaction(() =>
      cleared.flatMap((each) => {
        const { code } = each.task;
        try {
          return [{ code, ...storeIntent(collaborators, each, this.paramsFor(code), call) }];
        } catch (error) {
          // Only a refusal is known to have come before the first write.
          if (!(error instanceof Refusal)) throw error;
          return this.turnAway(each.task, error);
        }
      }),
    );
    const accepts = queued.map(({ accept }) => accept);
    const stopReporting = reportPlace(store, accepts, call.progress);
    const followed = queued.map(({ code, ...intent }) => this.follow(code, intent));
    await Promise.all([...recorded, ...followed]).finally(stopReporting);
  }

  private async clear({ code }: Task): Promise<Cleared> {
    const { collaborators, call } = this;
    requireUnaccepted(collaborators.store, findTask(collaborators.store, code));
    const task = findTaskTo(collaborators.store, 'accept', code);
    const cleared = await clearGates(collaborators, task, this.paramsFor(code), call);
    await this.unlock(task);
    return cleared;
  }

  private async follow(task: string, intent: Intent): Promise<void> {
    // Follow-through runs beside the next accept, whose steps are the ones to show.
    const onlyNotices: ReportProgress = (event) => {
      if (event.kind === 'notice') this.call.progress(event);
    };
    try {
      const landed = await followAccept(this.collaborators, intent, this.call, onlyNotices);
      this.outcomes.set(task, { task, landed, refusal: null });
    } catch (error) {
      this.refuse(task, error);
    }
  }

  private paramsFor(task: string): Params<'lazy/merge/accept'> {
    const {
      allowQueuedComments,
      allowReviewIssues,
      allowCiIssues,
      heads = {},
      reasons = {},
    } = this.params;
    const reason = Object.hasOwn(reasons, task) ? reasons[task] : this.params.reason;
    const head = Object.hasOwn(heads, task) ? heads[task] : undefined;
    const waivers = { allowQueuedComments, allowReviewIssues, allowCiIssues };
    return { task, head, reason, ...waivers, approveFiles: [] };
  }

  /** For a task that was never queued, so that no job tells of it when the client has gone. */
  private turnAway(task: Task, error: unknown): [] {
    const { collaborators, call } = this;
    if (call.signal.aborted) {
      collaborators.store.messages.resolve(acceptSubject(task));
      tellOfAccept(collaborators, task, `${task.code} was not accepted`, problemOf(error));
    }
    return this.refuse(task.code, error);
  }

  private refuse(task: string, error: unknown): [] {
    const refusal = problemOf(error);
    if (!(error instanceof Refusal))
      this.collaborators.log.error(`Accepting ${task} failed`, error);
    this.outcomes.set(task, { task, landed: null, refusal });
    if (isShutdown(refusal)) return [];
    const cause = refusal.message.split(/ Its output ended:|\n/, 1).join();
    this.call.progress({ kind: 'notice', message: `Not landing ${task}: ${cause}` });
    return [];
  }
}

function isShutdown(problem: Problem | null): boolean {
  return problem?.code === 'daemon_stopping';
}

/**
 * Landing a task changes its parent's head and its children's target, so an accept of either can
 * be stored only afterwards. Such a task begins a new wave.
 */
function inWaves(store: Store, tasks: Task[]): Task[][] {
  const isAbove = (upper: Task, lower: Task): boolean => {
    const parent = parentOf(store, lower);
    return parent !== null && (parent.id === upper.id || isAbove(upper, parent));
  };
  const waves: Task[][] = [];
  for (const task of tasks) {
    const wave = waves.at(-1);
    if (wave?.every((other) => !isAbove(other, task) && !isAbove(task, other))) wave.push(task);
    else waves.push([task]);
  }
  return waves;
}
