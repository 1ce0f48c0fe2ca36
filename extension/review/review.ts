import { type Disposable, EventEmitter } from 'vscode';
import type { Projects } from '../connection/projects';
import { isSameTask, type TaskRef } from '../task-ref';

/** The task under review. */
export class Review implements Disposable {
  current: TaskRef | null = null;
  private head: string | null = null;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly projects: Projects) {}

  async show(ref: TaskRef): Promise<void> {
    const { head } = await this.projects
      .get(ref.project)
      .call('lazy/tasks/get', { task: ref.task });
    this.current = ref;
    this.head = head;
    this.changed.fire();
  }

  /** The head whose change the person has been looking at, if they have looked at this task. */
  headOnScreen(ref: TaskRef): string | null {
    return isSameTask(ref, this.current) ? this.head : null;
  }

  dispose(): void {
    this.changed.dispose();
  }
}
