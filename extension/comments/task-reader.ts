import type { Disposable } from 'vscode';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { problemOf } from '../../shared/refusal';
import type { Change } from '../../shared/wire';
import { type Changes, type Project, touches } from '../connection/project';
import type { TaskRef } from '../task-ref';
import { showRefusal } from '../ui/refusal';

/** Keeps something about one task current: it reads again at each change, one read at a time. */
export abstract class TaskReader implements Disposable {
  /** Null until the first read. */
  task: TaskSummary | null = null;
  protected isDisposed = false;
  private readonly subscription: Disposable;
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | null = null;
  private lastProblem: string | null = null;

  constructor(
    readonly project: Project,
    readonly ref: TaskRef,
    areas: readonly Change['area'][],
    protected readonly onChange: () => void,
  ) {
    this.subscription = project.onDidChange((changes) => {
      if (touches(changes, areas, this.task?.id) || this.hasMoved(changes)) this.refreshSoon();
    });
  }

  /** Resolves after a read that began after this call. */
  refresh(): Promise<void> {
    this.queued ??= this.running.then(async () => {
      this.queued = null;
      const task = await this.summary();
      await this.read(task);
      this.task = task;
      this.lastProblem = null;
      if (!this.isDisposed) this.onChange();
    });
    // Its caller hears of a failure, and the next read goes ahead.
    this.running = this.queued.catch(() => undefined);
    return this.queued;
  }

  refreshSoon(): void {
    this.refresh().catch((error: unknown) => {
      const { code } = problemOf(error);
      // A lost daemon is shown elsewhere, and everything is read again when it is back.
      const isLost = this.project.state.kind !== 'connected' || code === 'connection_lost';
      if (isLost || this.isDisposed || code === this.lastProblem) return;
      this.lastProblem = code;
      void showRefusal(this.project, error);
    });
  }

  dispose(): void {
    this.isDisposed = true;
    this.subscription.dispose();
  }

  protected abstract read(task: TaskSummary): Promise<void>;

  private async summary(): Promise<TaskSummary> {
    return this.listed() ?? (await this.project.call('lazy/tasks/get', { task: this.ref.task }));
  }

  private listed(): TaskSummary | undefined {
    return this.project.tasks.find(({ code }) => code === this.ref.task);
  }

  /** A line of progress is a change too, and moves nothing. */
  private hasMoved(changes: Changes): boolean {
    if (!touches(changes, ['task'], this.task?.id)) return false;
    const standing = (task?: TaskSummary | null): string =>
      JSON.stringify(task && [task.head, task.status, task.target, task.goal, task.actions]);
    return standing(this.listed()) !== standing(this.task);
  }
}

/** A reader for each task that is on screen. */
export class TaskReaders<Reader extends TaskReader> implements Disposable {
  private readonly readers = new Map<string, Reader>();

  constructor(private readonly create: (ref: TaskRef) => Reader) {}

  get all(): Reader[] {
    return [...this.readers.values()];
  }

  of({ project, task }: TaskRef): Reader {
    const key = JSON.stringify([project, task]);
    const known = this.readers.get(key);
    if (known !== undefined) return known;
    const reader = this.create({ project, task });
    this.readers.set(key, reader);
    reader.refreshSoon();
    return reader;
  }

  /** Ends the readers of other tasks, and those of a project that has since been closed. */
  keep(refs: readonly TaskRef[], projects: readonly Project[]): void {
    const open = refs.filter((ref) => projects.some(({ root }) => root === ref.project));
    const keys = new Set(open.map(({ project, task }) => JSON.stringify([project, task])));
    for (const [key, reader] of this.readers) {
      if (keys.has(key) && projects.includes(reader.project)) continue;
      reader.dispose();
      this.readers.delete(key);
    }
    for (const ref of open) this.of(ref);
  }

  dispose(): void {
    this.keep([], []);
  }
}
