import { isDeepStrictEqual } from 'node:util';
import { type Disposable, EventEmitter, type Memento } from 'vscode';
import { type DiffScope, WHOLE_BRANCH } from '../../shared/diff-document';
import { fileTick, MOST_TICKS_AT_ONCE, tickKey } from '../../shared/drafts';
import type { FileChange } from '../../shared/file-change';
import { type Problem, problemOf, Refusal } from '../../shared/refusal';
import { standingOf } from '../../shared/task-standing';
import type { Changes, Project } from '../connection/project';
import type { Projects } from '../connection/projects';
import { type ChangeList, ChangeLists, type Comparison } from '../diffs/change-lists';
import { isSameTask, type TaskRef } from '../task-ref';
import { Reloads } from './reloads';
import { type SeenHead, seenHeadOf, withSeen } from './seen-heads';
import {
  type Gates,
  listIn,
  type Part,
  PARTS,
  readGates,
  readParts,
  type Snapshot,
  type Source,
} from './snapshot';
import { staleParts } from './stale-parts';

const SUBJECT_KEY = 'lazy.underReview';
const SEEN_KEY = 'lazy.seenHeads';

interface Subject {
  ref: TaskRef;
  scope: DiffScope;
}

/** The task under review, kept up with what its daemon pushes. */
export class Review implements Disposable {
  readonly lists: ChangeLists;
  /** Null until it has been read. */
  snapshot: Snapshot | null = null;
  /** Read apart from the rest, which need not wait for a look at the worktree. */
  gates: Gates | Problem | null = null;
  /** Why the last reading failed. */
  problem: Problem | null = null;
  private subject: Subject | null;
  private standing = '';
  private lastAskedFor: TaskRef | null = null;
  private readonly partReloads = new Reloads<Part>((parts) => this.readParts(parts));
  private readonly gateReloads = new Reloads<'gates'>(() => this.readGates());
  private readonly changed = new EventEmitter<void>();
  /** Fires for another task or scope, and for anything new about the task. */
  readonly onDidChange = this.changed.event;
  private readonly listener: Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly memory: Memento,
  ) {
    this.lists = new ChangeLists(projects);
    this.subject = memory.get<Subject>(SUBJECT_KEY) ?? null;
    this.listener = projects.onDidChange(({ project, changes }) => this.follow(project, changes));
  }

  /** Null also while the remembered task's project is not in the window. */
  get current(): TaskRef | null {
    return this.project === undefined ? null : (this.subject?.ref ?? null);
  }

  get name(): string | undefined {
    return this.current === null ? undefined : this.projects.nameOf(this.current);
  }

  get scope(): DiffScope {
    return this.subject?.scope ?? WHOLE_BRANCH;
  }

  get project(): Project | undefined {
    return this.projects.all.find(({ root }) => root === this.subject?.ref.project);
  }

  /** Makes it the task under review, because the person asked to see it. */
  async show(asked: TaskRef): Promise<void> {
    this.lastAskedFor = asked;
    const project = this.projects.get(asked.project);
    const { code } =
      project.tasks.find(({ code }) => code === asked.task) ??
      (await project.call('lazy/tasks/get', { task: asked.task }));
    if (this.lastAskedFor !== asked) return;
    const ref = { project: project.root, task: code };
    if (!isSameTask(ref, this.current)) this.setSubject({ ref, scope: WHOLE_BRANCH });
    await this.partReloads.request(PARTS);
    if (!isSameTask(ref, this.current)) return;
    const list = listIn(this.snapshot);
    if (list !== null) this.noteSeen(list, 'list');
    void this.gateReloads.request(['gates']);
  }

  close(): void {
    this.setSubject(null);
  }

  async setScope(scope: DiffScope): Promise<void> {
    if (this.subject === null) return;
    this.setSubject({ ...this.subject, scope });
    await this.partReloads.request(PARTS);
  }

  /** The task's files in the current scope. The task comes under review if it is not. */
  async listOf(asked: TaskRef): Promise<ChangeList> {
    const isReady = isSameTask(this.byCode(asked), this.current) && listIn(this.snapshot) !== null;
    await (isReady ? this.partReloads.request([]) : this.show(asked));
    const ref = this.byCode(asked);
    const { snapshot, problem } = this;
    if (problem !== null) throw Refusal.from(problem);
    // The person has turned to another task meanwhile.
    if (snapshot === null || !isSameTask(ref, this.current))
      return this.lists.latest(ref, WHOLE_BRANCH);
    if ('files' in snapshot.list) return snapshot.list;
    throw Refusal.from(snapshot.list);
  }

  isViewed(change: FileChange): boolean {
    return this.snapshot?.ticks.has(tickKey(fileTick(change))) ?? false;
  }

  async setViewed(ref: TaskRef, files: readonly FileChange[], ticked: boolean): Promise<void> {
    const project = this.projects.get(ref.project);
    for (let start = 0; start < files.length; start += MOST_TICKS_AT_ONCE) {
      const ticks = files.slice(start, start + MOST_TICKS_AT_ONCE).map(fileTick);
      await project.call('lazy/drafts/batch', { task: ref.task, ticks, ticked });
    }
    await this.partReloads.request(['ticks']);
  }

  /** The head whose change the person has been looking at, if they have looked at this task. */
  headOnScreen(ref: TaskRef): string | null {
    return seenHeadOf(this.seen, this.byCode(ref))?.head ?? null;
  }

  /** A command may name a task by its id, while addresses and what is remembered use its code. */
  byCode({ project, task }: TaskRef): TaskRef {
    const open = this.projects.all.find(({ root }) => root === project)?.tasks ?? [];
    const found = [this.snapshot?.task, ...open].find((each) => each?.id === task);
    return { project, task: found?.code ?? task };
  }

  noteDiffShown(comparison: Comparison): void {
    if (this.noteSeen(comparison, 'diff')) void this.gateReloads.request(['gates']);
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  private get seen(): readonly SeenHead[] {
    return this.memory.get(SEEN_KEY, []);
  }

  /** Whether that moved the head on screen. */
  private noteSeen({ project, task, scope, to }: Comparison, where: SeenHead['in']): boolean {
    // A look back at an earlier turn takes nothing away from what has been seen since.
    if (scope.kind === 'turn' && to !== this.snapshot?.task.head) return false;
    const before = this.headOnScreen({ project, task });
    void this.memory.update(SEEN_KEY, withSeen(this.seen, { project, task, head: to, in: where }));
    return this.headOnScreen({ project, task }) !== before;
  }

  private setSubject(subject: Subject | null): void {
    if (!isSameTask(subject?.ref, this.subject?.ref)) {
      this.snapshot = this.gates = this.problem = null;
    }
    this.subject = subject;
    void this.memory.update(SUBJECT_KEY, subject ?? undefined);
    this.changed.fire();
  }

  private follow(project: Project, changes: Changes): void {
    if (project.root !== this.subject?.ref.project) return;
    if (changes === 'all' || changes.length === 0) this.changed.fire();
    if (project.state.kind !== 'connected') return;
    const { snapshot, standing } = this;
    this.standing = standingOf(project.tasks, this.subject.ref.task);
    const stale =
      changes === 'all' || snapshot === null || standing !== this.standing
        ? [...PARTS, 'gates' as const]
        : staleParts(changes, snapshot.task.id);
    void this.partReloads.request(stale.filter((part) => part !== 'gates'));
    void this.gateReloads.request(stale.filter((part) => part === 'gates'));
  }

  private source(): Source | null {
    const { subject, project, lists } = this;
    if (subject === null || project === undefined) return null;
    return { project, lists, task: subject.ref.task, scope: subject.scope };
  }

  private async readParts(parts: Part[]): Promise<void> {
    const { subject, snapshot: before, problem: problemBefore } = this;
    const source = this.source();
    if (source === null) return;
    let [snapshot, problem]: [Snapshot | null, Problem | null] = [before, null];
    try {
      snapshot =
        before === null || problemBefore !== null
          ? await readParts(source, PARTS)
          : { ...before, ...(await readParts(source, parts)) };
    } catch (error) {
      problem = problemOf(error);
    }
    if (subject !== this.subject) return;
    if (isDeepStrictEqual([snapshot, problem], [before, problemBefore])) return;
    [this.snapshot, this.problem] = [snapshot, problem];
    this.changed.fire();
  }

  private async readGates(): Promise<void> {
    const [ref, source] = [this.current, this.source()];
    if (ref === null || source === null) return;
    const gates = await readGates(source, this.headOnScreen(ref)).catch(problemOf);
    if (!isSameTask(ref, this.current) || isDeepStrictEqual(gates, this.gates)) return;
    this.gates = gates;
    this.changed.fire();
  }
}
