import type { TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { needsPerson, RESTING } from '../../../shared/task-status';
import { branchRef } from '../../git/branch-name';
import { branchTips } from '../../git/branch-tips';
import { RefWatcher } from '../../git/watch-refs';
import type { JobQueue } from '../../jobs/queue';
import type { Task } from '../../store/task-table';
import { isUnaccounted, noticeHandCommits } from '../../tasks/hand-commits';
import { type CatchUpCollaborators, catchUp } from './catch-up';

type Collaborators = CatchUpCollaborators & { queue: JobQueue };

/** Long enough for the commits of one git command to make one turn. */
const SETTLE_MS = 200;

/** Notices commits by hand on the tasks that wait for a person. Returns the way to stop. */
export function beginWatchingBranches(collaborators: Collaborators): () => void {
  const watch = new BranchWatch(collaborators);
  return () => watch.stop();
}

class BranchWatch {
  private readonly refs: RefWatcher;
  private readonly stopListening: () => void;
  private readonly watched = new Map<TaskId, Pick<Task, 'branch' | 'recordedHead'>>();
  /** To be looked at next. */
  private readonly due = new Set<TaskId>();
  /** These have a look waiting for their lane, which will see whatever has come since. */
  private readonly waiting = new Set<TaskId>();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;

  constructor(private readonly collaborators: Collaborators) {
    const { store, repository } = collaborators;
    this.refs = new RefWatcher(repository.commonDir, () => this.lookSoon(this.watched.keys()));
    this.stopListening = store.onChange((changes) => {
      for (const { area, task } of changes) {
        if (area === 'task' && task !== null) this.follow(store.tasks.get(task as TaskId));
      }
    });
    for (const task of store.tasks.list([...RESTING, 'interrupted'])) this.follow(task);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.stopListening();
    this.refs.close();
  }

  private follow(task: Task): void {
    const { id, branch, recordedHead } = task;
    if (!needsPerson(task)) {
      if (this.watched.delete(id)) this.lookSoon([]);
    } else if (this.watched.get(id)?.recordedHead !== recordedHead) {
      this.watched.set(id, { branch, recordedHead });
      this.lookSoon([id]);
    }
  }

  private lookSoon(tasks: Iterable<TaskId>): void {
    if (this.isStopped) return;
    for (const id of tasks) this.due.add(id);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.refs.watch([...this.watched.values()].map(({ branch }) => branchRef(branch)));
      const due = [...this.due];
      this.due.clear();
      this.look(due).catch((error: unknown) => this.report(error));
    }, SETTLE_MS);
  }

  private async look(tasks: readonly TaskId[]): Promise<void> {
    const { store, repository } = this.collaborators;
    const branches = tasks.flatMap((id) => this.watched.get(id)?.branch ?? []);
    const tips = await branchTips(repository, branches);
    if (this.isStopped) return;
    for (const id of tasks) {
      const branch = this.watched.get(id)?.branch;
      const tip = branch === undefined ? undefined : tips.get(branch);
      if (tip === undefined || !isUnaccounted(store.tasks.get(id), tip)) continue;
      // Not awaited, since an ask can hold one task's lane for minutes.
      this.record(id).catch((error: unknown) => this.report(error));
    }
  }

  private report(error: unknown): void {
    if (this.isStopped) return;
    this.collaborators.log.error("A task's branch was not checked for commits by hand", error);
  }

  private async record(id: TaskId): Promise<void> {
    const { collaborators } = this;
    const { store, queue, repository } = collaborators;
    if (this.waiting.has(id)) return;
    this.waiting.add(id);
    await queue.hold(taskLane(id), async () => {
      this.waiting.delete(id);
      if (this.isStopped || !this.watched.has(id)) return;
      const tip = await repository.branchTip(store.tasks.get(id).branch);
      if (await noticeHandCommits(collaborators, id, tip)) await catchUp(collaborators, id);
    });
  }
}
