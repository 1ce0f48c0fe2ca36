import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Disposable, EventEmitter, workspace } from 'vscode';
import { messageOf } from '../../shared/refusal';
import { watchFolder } from '../../server/client/watch-folder';
import { touches } from '../connection/project';
import type { Projects } from '../connection/projects';
import { setContext } from '../ui/set-context';
import { setupStage } from './setup-stage';

export function workspacePaths(): string[] {
  return (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

/** Follows each project's lazy.toml, and tells the welcome views which of them to show. */
export class SetupWatcher implements Disposable {
  private readonly configChanged = new EventEmitter<string>();
  /** Fires with a project's root when its lazy.toml is made, changed or deleted. */
  readonly onDidChangeConfig = this.configChanged.event;
  private watchers: (() => void)[] = [];
  private readonly listeners: Disposable;

  constructor(private readonly projects: Projects) {
    this.listeners = Disposable.from(
      projects.onDidDiscover(() => this.refresh()),
      projects.onDidChange(({ changes }) => {
        if (touches(changes, ['config'])) this.refresh();
        this.sayIfEmpty();
      }),
    );
  }

  dispose(): void {
    this.stopWatching();
    this.listeners.dispose();
    this.configChanged.dispose();
  }

  private refresh(): void {
    this.stopWatching();
    for (const { root } of this.projects.local) {
      this.watch(root, 'lazy.toml', () => {
        this.sayStage();
        this.configChanged.fire(root);
      });
    }
    // "git init" makes .git a moment before it is a repository.
    for (const gitFolder of workspacePaths().map((folder) => join(folder, '.git'))) {
      if (!existsSync(gitFolder) || existsSync(join(gitFolder, 'HEAD'))) continue;
      this.watch(gitFolder, 'HEAD', () => this.projects.discover());
    }
    this.sayStage();
  }

  private sayStage(): void {
    const roots = this.projects.all.map(({ root }) => root);
    const hasTeam = this.projects.teams.length > 0;
    const stage = hasTeam ? 'ready' : setupStage([...workspacePaths(), ...roots]);
    setContext('lazy.setupStage', stage);
  }

  /** Not the opposite of `lazy.hasTasks`: until a daemon has answered, neither holds. */
  private sayIfEmpty(): void {
    const { all } = this.projects;
    const isEmpty =
      all.length > 0 &&
      all.every(({ state, tasks }) => state.kind === 'connected' && tasks.length === 0);
    setContext('lazy.noTasks', isEmpty);
  }

  private watch(folder: string, name: string, onChange: () => void): void {
    const onError = (error: unknown): void =>
      this.projects.output.warn(`${folder} cannot be watched: ${messageOf(error)}`);
    this.watchers.push(watchFolder(folder, [name], { onChange, onError }));
  }

  private stopWatching(): void {
    for (const stop of this.watchers) stop();
    this.watchers = [];
  }
}
