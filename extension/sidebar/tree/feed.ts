import { type Disposable, EventEmitter } from 'vscode';
import { problemOf } from '../../../shared/refusal';
import type { Changes, Project } from '../../connection/project';
import type { Projects } from '../../connection/projects';
import type { Reading } from './reading';

export interface Source<Value> {
  /** `pages` is how many the person has asked to see. */
  read(project: Project, pages: number): Promise<Value>;
  isAffected?(changes: Changes, project: Project): boolean;
  /** It is also read again whenever this changes. */
  key?(project: Project): string;
  /** While this is false, reading is put off until `catchUp`. */
  isWanted?(project: Project): boolean;
}

/** A key for what changes when a task is made, ends or is reopened. */
export function openIds({ tasks }: Project): string {
  return tasks.map(({ id }) => id).join();
}

interface Entry<Value> {
  reading: Reading<Value>;
  key: string | undefined;
  isStale: boolean;
  isReading: boolean;
}

/** Keeps something from each project's daemon current, with one read under way at a time. */
export class Feed<Value> implements Disposable {
  /** An entry lasts as long as the connection that it was read over. */
  private readonly entries = new WeakMap<Project, Entry<Value>>();
  private readonly pages = new WeakMap<Project, number>();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription: Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly source: Source<Value>,
  ) {
    this.subscription = projects.onDidChange(({ project, changes }) => this.hear(project, changes));
  }

  get(project: Project): Reading<Value> {
    if (project.state.kind === 'down') return project.state;
    return this.entries.get(project)?.reading ?? { kind: 'loading' };
  }

  showMore(project: Project): void {
    this.pages.set(project, (this.pages.get(project) ?? 1) + 1);
    this.reread(project);
  }

  /** Reads what was put off and is wanted now. */
  catchUp(): void {
    for (const project of this.projects.all) void this.read(project);
  }

  reread(project: Project): void {
    const entry = this.entries.get(project);
    if (entry !== undefined) entry.isStale = true;
    void this.read(project);
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  private hear(project: Project, changes: Changes): void {
    if (project.state.kind !== 'connected' || !this.projects.all.includes(project)) {
      this.entries.delete(project);
      return;
    }
    const key = this.source.key?.(project);
    const entry = this.entries.get(project);
    if (changes === 'all') {
      const reading = entry?.reading ?? { kind: 'loading' };
      this.entries.set(project, { reading, key, isStale: true, isReading: false });
      void this.read(project);
    } else if (entry && (key !== entry.key || this.source.isAffected?.(changes, project))) {
      entry.key = key;
      this.reread(project);
    }
  }

  private async read(project: Project): Promise<void> {
    const entry = this.entries.get(project);
    if (!entry?.isStale || entry.isReading || this.source.isWanted?.(project) === false) return;
    entry.isStale = false;
    entry.isReading = true;
    try {
      const value = await this.source.read(project, this.pages.get(project) ?? 1);
      entry.reading = { kind: 'ready', value };
    } catch (error) {
      entry.reading = { kind: 'failed', problem: problemOf(error) };
    }
    entry.isReading = false;
    this.changed.fire();
    await this.read(project);
  }
}
