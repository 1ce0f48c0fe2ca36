import { commands, Disposable } from 'vscode';
import type { App } from '../app';
import { type Changes, type Project, touches } from '../connection/project';
import { type Milestones, milestonesOfChecks, milestonesOfCounts } from './milestones';
import { isPlayground } from './playground';
import { hasConfig } from './setup-stage';

/** Ticks the walkthrough's steps as projects reach them. The playground counts only for its own. */
export class Walkthrough implements Disposable {
  private readonly reached = new Set<string>();
  private readonly listeners: Disposable;

  constructor(private readonly app: App) {
    this.listeners = Disposable.from(
      app.projects.onDidChange(({ project, changes }) => {
        // A daemon that fails shows as down, and its next connection is looked at again.
        this.lookAt(project, changes).catch(() => undefined);
      }),
      app.review.onDidChange(() => {
        const { current } = app.review;
        if (current && !isPlayground(current.project)) this.reach({ 'lazy.taskReviewed': true });
      }),
    );
  }

  async open(): Promise<void> {
    const id = `${this.app.context.extension.id}#lazy.start`;
    await commands.executeCommand('workbench.action.openWalkthrough', id);
  }

  /** VS Code never takes a tick back, so neither does this. */
  reach(milestones: Milestones): void {
    for (const [key, isReached] of Object.entries(milestones)) {
      if (!isReached || this.reached.has(key)) continue;
      this.reached.add(key);
      void commands.executeCommand('setContext', key, true);
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async lookAt(project: Project, changes: Changes): Promise<void> {
    const isOpen = this.app.projects.all.includes(project) && project.state.kind === 'connected';
    if (!isOpen || isPlayground(project.root)) return;
    if (!this.reached.has('lazy.taskAccepted') && touches(changes, ['task'])) {
      this.reach(milestonesOfCounts((await project.call('lazy/tasks/count', {})).counts));
    }
    const isPrepared =
      this.reached.has('lazy.imageReady') && this.reached.has('lazy.credentialReady');
    if (!isPrepared && touches(changes, ['config', 'auth']) && hasConfig(project.root)) {
      const { checks } = await project.call('lazy/system/doctor', { depth: 'quick' });
      this.reach(milestonesOfChecks(checks));
    }
  }
}
