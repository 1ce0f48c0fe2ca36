import { setTimeout as delay } from 'node:timers/promises';
import { commands, Disposable } from 'vscode';
import type { App } from '../app';
import { type Changes, type Project, touches } from '../connection/project';
import { setContext } from '../ui/set-context';
import { type Milestones, milestonesOfChecks, milestonesOfCounts } from './milestones';
import { isPlayground } from './playground';
import { hasConfig } from './setup-stage';
import type { SetupWatcher } from './setup-watcher';

const TRIES = 60;
const PAUSE_MS = 100;

/** Ticks the walkthrough's steps as projects reach them. The playground counts only for its own. */
export class Walkthrough implements Disposable {
  private readonly reached = new Set<string>();
  private readonly listeners: Disposable;

  constructor(
    private readonly app: App,
    watcher: SetupWatcher,
  ) {
    const look = (project: Project, changes: Changes): void => {
      // A daemon that fails shows as down, and its next connection is looked at again.
      this.lookAt(project, changes).catch(() => undefined);
    };
    this.listeners = Disposable.from(
      app.projects.onDidChange(({ project, changes }) => look(project, changes)),
      // The daemon announces only the changes to lazy.toml that it makes itself.
      watcher.onDidChangeConfig((root) => {
        for (const project of app.projects.all) if (project.root === root) look(project, 'all');
      }),
      app.review.onDidChange(() => {
        const { current } = app.review;
        if (current && !isPlayground(current.project)) this.reach({ 'lazy.taskReviewed': true });
      }),
    );
  }

  async open(): Promise<void> {
    const id = `${this.app.context.extension.id}#lazy.start`;
    await untilLoaded(id);
    await commands.executeCommand('workbench.action.openWalkthrough', id);
  }

  /** VS Code never takes a tick back, so neither does this. */
  reach(milestones: Milestones): void {
    for (const [key, isReached] of Object.entries(milestones)) {
      if (!isReached || this.reached.has(key)) continue;
      this.reached.add(key);
      setContext(key, true);
    }
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async lookAt(project: Project, changes: Changes): Promise<void> {
    const isOpen = this.app.projects.local.includes(project) && project.state.kind === 'connected';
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

/**
 * VS Code begins to load walkthroughs when the first is asked for, and shows its own in place of
 * one that is not there yet. Unticking a hidden step sets that going, and fails until it has ended.
 */
async function untilLoaded(walkthrough: string): Promise<void> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    try {
      await commands.executeCommand('welcome.markStepIncomplete', `${walkthrough}#lazy.loaded`);
      return;
    } catch {
      await delay(PAUSE_MS);
    }
  }
}
