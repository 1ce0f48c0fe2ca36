import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { ENDED, hasBegun, needsPerson } from '../../../shared/task-status';
import { branchRef } from '../../git/branch-name';
import { fetchBranch, trackingRef } from '../../git/fetch-branch';
import { RefWatcher } from '../../git/watch-refs';
import type { Log } from '../../home/log';
import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Task } from '../../store/task-table';
import { startWaitingSyncs } from '../../tasks/pending-merge';
import { parentOf } from '../../tasks/tree';
import { type AutoSyncCollaborators, offerTip, targetMoved, tasksWithBranches } from './auto-sync';
import { recountBehind } from './behind';
import { knownTip, projectRemote } from './known-tip';

type Collaborators = AutoSyncCollaborators & { log: Log };

/** Long enough for a burst of changes to need one look. */
const SETTLE_MS = 200;

/** Keeps tasks aware of their targets from now on. Returns the way to stop. */
export function beginWatchingTargets(collaborators: Collaborators): () => void {
  const watch = new TargetWatch(collaborators);
  return () => watch.stop();
}

/** Fetches the targets of open tasks, for as long as there are any, every `fetch_interval`. */
export async function watchTargetsJob(
  collaborators: Collaborators,
  job: Job<'watch_targets'>,
  run: JobRun,
): Promise<void> {
  const { store, repository, configFile } = collaborators;
  const { fetch_interval: seconds } = configFile.read().config.remote;
  const remote = await projectRemote(collaborators);
  const topLevel = tasksWithBranches(store).filter(({ parent }) => parent === null);
  if (seconds === 0 || remote === null || topLevel.length === 0) return;

  // One that was just enqueued only waits: the start that led to it has fetched.
  for (const branch of job.notBefore === 0 ? [] : new Set(topLevel.map(({ target }) => target))) {
    // Being offline is ordinary, so a failure is not reported. A sync or a start names it.
    await fetchBranch(repository, { remote, branch, signal: run.signal });
    await targetMoved(collaborators, branch);
  }
  run.postpone({ notBefore: Date.now() + seconds * 1000, waitingFor: 'interval' });
}

/** Looks again whenever a target's ref or a task's place changes, and never otherwise. */
class TargetWatch {
  private readonly refs: RefWatcher;
  private readonly stopListening: () => void;
  private readonly places = new Map<TaskId, string>();
  private timer: NodeJS.Timeout | undefined;
  private looking = Promise.resolve();
  private isStopped = false;

  constructor(private readonly collaborators: Collaborators) {
    const { store, repository } = collaborators;
    this.refs = new RefWatcher(repository.commonDir, () => this.lookSoon());
    this.stopListening = store.onChange((changes) => {
      for (const { area, task } of changes) {
        if (area === 'task' && task !== null) this.notice(store.tasks.get(task as TaskId));
      }
    });
    this.lookSoon();
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.stopListening();
    this.refs.close();
  }

  private notice(task: Task): void {
    if (task.base === null) return;
    const { id, status, target, base, head, behind, waiting } = task;
    const place = [status, target, base, head, behind, waiting === null, hasBegun(task)].join(' ');
    if (this.places.get(id) === place) return;
    this.places.set(id, place);
    this.lookSoon();
  }

  private lookSoon(): void {
    if (this.isStopped) return;
    this.timer ??= setTimeout(() => {
      this.looking = this.looking
        .then(() => {
          this.timer = undefined;
          return this.isStopped ? undefined : this.look();
        })
        .catch((error: unknown) => {
          if (!this.isStopped) this.collaborators.log.error('The targets were not read', error);
        });
    }, SETTLE_MS);
  }

  private async look(): Promise<void> {
    const { collaborators } = this;
    const { store } = collaborators;
    this.forgetEnded();
    const tasks = tasksWithBranches(store);
    const remote = tasks.length === 0 ? null : await projectRemote(collaborators);
    if (this.isStopped) return;

    const targets = [...new Set(tasks.map(({ target }) => target))];
    const fetched = remote === null ? [] : targets.map((target) => trackingRef(remote, target));
    this.refs.watch([...targets.map(branchRef), ...fetched]);
    for (const target of targets) await this.lookAt(tasks.filter((t) => t.target === target));
    for (const { id } of tasks) {
      if (needsPerson(store.tasks.get(id))) startWaitingSyncs(collaborators, id);
    }
    if (remote !== null && tasks.some(({ parent }) => parent === null)) this.scheduleFetch();
  }

  private async lookAt(siblings: Task[]): Promise<void> {
    const { collaborators } = this;
    const { store } = collaborators;
    const [first] = siblings;
    if (first === undefined) return;
    const tip = (await knownTip(collaborators, first))?.commit ?? null;
    for (const task of siblings) {
      // At a daemon's start, the last one's count holds if the target has not moved since.
      const isKnown = !this.places.has(task.id) && store.syncs.seenTip(task.id) === tip;
      if (!isKnown || task.behind === null) await recountBehind(collaborators, task, tip);
    }
    if (tip === null) return;

    // Nothing has landed since a task that was linked or reopened just now, however far behind it is.
    for (const { id } of siblings) {
      if (store.syncs.seenTip(id) === null) store.syncs.setSeenTip(id, tip);
    }
    // A parent's commits are offered when its turn is over, and not one by one.
    if (parentOf(store, first)?.status === 'working') return;
    await offerTip(collaborators, first.target, tip, siblings);
  }

  private forgetEnded(): void {
    const { store } = this.collaborators;
    for (const id of this.places.keys()) {
      if (!ENDED.includes(store.tasks.get(id).status)) continue;
      store.syncs.setSeenTip(id, null);
      this.places.delete(id);
    }
  }

  private scheduleFetch(): void {
    const { store, queue, configFile } = this.collaborators;
    const { fetch_interval: seconds } = configFile.read().config.remote;
    if (seconds === 0) return;
    const job = store.jobs.all().find(({ kind }) => kind === 'watch_targets');
    if (job !== undefined && job.notBefore <= Date.now() + seconds * 1000) return;
    store.transaction(() => {
      // The interval has been shortened.
      if (job !== undefined) store.jobs.delete(job.id);
      const lane = 'project:watch_targets';
      queue.enqueue({ kind: 'watch_targets', task: null, lane, payload: {}, actor: SYSTEM });
    });
  }
}
