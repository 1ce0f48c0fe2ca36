import { commands, type Disposable, window, workspace } from 'vscode';
import { awaitsPerson } from '../../shared/task-status';
import type { Project } from '../connection/project';
import type { Projects } from '../connection/projects';
import { showRefusal } from '../ui/refusal';
import { changeSetting } from '../ui/settings';
import { notice } from '../ui/untrusted-text';
import { arrivals, arrivalText, type Snapshot } from './arrivals';

const SETTING = 'lazy.notifications.taskNeedsYou';
const REVIEW = 'Review';
const TURN_OFF = 'Turn Off';
/** Tasks that come to rest this close together share a notification. */
const BURST_MS = 2000;

/** Says when a task comes to need its person. */
export class Notifications implements Disposable {
  /** Kept through a lost connection, so that what happened meanwhile is told. */
  private readonly snapshots = new WeakMap<Project, Snapshot>();
  private readonly untold = new Set<string>();
  private burst: NodeJS.Timeout | undefined;
  private readonly subscription: Disposable;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(({ project }) => this.hear(project));
  }

  dispose(): void {
    clearTimeout(this.burst);
    this.subscription.dispose();
  }

  private hear(project: Project): void {
    const before = this.snapshots.get(project);
    if (project.state.kind !== 'connected' || project.tasks === before?.tasks) return;
    this.snapshots.set(project, { tasks: project.tasks, at: Date.now() });
    if (before === undefined) return;
    for (const { id } of arrivals(before, project.tasks)) {
      this.untold.add(id);
      this.burst ??= setTimeout(() => {
        this.burst = undefined;
        this.tell().catch((error: unknown) => showRefusal(null, error));
      }, BURST_MS);
    }
  }

  private async tell(): Promise<void> {
    const due = this.projects.all.flatMap(({ root, tasks }) =>
      tasks
        .filter((task) => this.untold.has(task.id) && awaitsPerson(task))
        .map((task) => ({ ...task, root })),
    );
    this.untold.clear();
    const [first] = due;
    if (first === undefined || !workspace.getConfiguration().get<boolean>(SETTING, true)) return;
    const named = due.map((task) => ({
      ...task,
      code: this.projects.nameOf({ project: task.root, task: task.code }),
    }));
    const chosen = await window.showInformationMessage(
      notice(arrivalText(named)),
      REVIEW,
      TURN_OFF,
    );
    if (chosen === TURN_OFF) await changeSetting(SETTING, false);
    if (chosen !== REVIEW) return;
    await (due.length === 1
      ? commands.executeCommand('lazy.reviewTask', { project: first.root, task: first.code })
      : commands.executeCommand('lazy.queue.focus'));
  }
}
