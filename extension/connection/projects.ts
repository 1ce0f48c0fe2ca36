import { basename } from 'node:path';
import { type Disposable, EventEmitter, type ExtensionContext, window, workspace } from 'vscode';
import { messageOf, Refusal } from '../../shared/refusal';
import { findCheckout } from '../../server/client/find-checkout';
import { lazyHome } from '../../server/client/home';
import { locateProject, type Lookup } from '../../server/client/project';
import { watchFolder } from '../../server/client/watch-folder';
import type { TaskRef } from '../task-ref';
import { type Changes, Project } from './project';

/** Such a folder is simply not a project, or not yet. */
const NO_PROJECT = ['not_initialized', 'not_a_repository', 'folder_not_found'];

/** The lazy projects among the workspace's folders. */
export class Projects implements Disposable {
  readonly output = window.createOutputChannel('lazy', { log: true });
  private readonly byRoot = new Map<string, Project>();
  /** The root of each workspace folder's project. Several folders can share one. */
  private rootByFolder = new Map<string, string>();
  /** The folders whose fault has been reported. */
  private readonly faulty = new Set<string>();
  private watchers: (() => void)[] = [];
  private readonly changed = new EventEmitter<{ project: Project; changes: Changes }>();
  /** A change in any project, and `all` for one that has come or gone. */
  readonly onDidChange = this.changed.event;
  private readonly discovered = new EventEmitter<void>();
  /** The folders have been looked at, whether or not that found anything new. */
  readonly onDidDiscover = this.discovered.event;
  private readonly failed = new EventEmitter<unknown>();
  /** A folder is a project that cannot be opened. */
  readonly onDidFail = this.failed.event;

  constructor(private readonly context: ExtensionContext) {}

  get all(): Project[] {
    return [...this.byRoot.values()];
  }

  get(root: string): Project {
    const project = this.byRoot.get(root);
    if (project !== undefined) return project;
    throw new Refusal('project_not_open', `${root} is not open in this window.`, {
      next: 'Add its folder to the workspace.',
    });
  }

  /** A task's code, with its project if there are several, since each may have one of that code. */
  nameOf({ project, task }: TaskRef): string {
    return this.byRoot.size > 1 ? `${task} (${basename(project)})` : task;
  }

  /** Opens the project of each folder, and closes one whose last folder has left the workspace. */
  discover(): void {
    this.stopWatching();
    const before = this.rootByFolder;
    this.rootByFolder = new Map();
    for (const { uri } of workspace.workspaceFolders ?? []) {
      if (uri.scheme !== 'file' || !workspace.isTrusted) continue;
      const root = before.get(uri.fsPath) ?? this.rootOf(uri.fsPath);
      if (root !== null) this.rootByFolder.set(uri.fsPath, root);
    }
    const wanted = new Set(this.rootByFolder.values());
    for (const root of before.values()) if (!wanted.has(root)) this.close(root);
    this.discovered.fire();
  }

  /** `adopt` also takes a repository that has no lazy.toml yet. */
  open(folder: string, lookup: Lookup): Project {
    if (!workspace.isTrusted) {
      throw new Refusal('untrusted_workspace', 'lazy does not run in an untrusted workspace.', {
        next: 'Trust the workspace first.',
      });
    }
    const location = locateProject(lazyHome(process.env), folder, lookup);
    const known = this.byRoot.get(location.root);
    if (known !== undefined) return known;
    const project = new Project(location, this.context.asAbsolutePath('dist'), this.output);
    this.byRoot.set(project.root, project);
    project.onDidChange((changes) => this.changed.fire({ project, changes }));
    void project.connect();
    return project;
  }

  /** Lets go of the daemon, which goes on. */
  close(root: string): void {
    const project = this.byRoot.get(root);
    if (project === undefined) return;
    this.byRoot.delete(root);
    project.dispose();
    this.changed.fire({ project, changes: 'all' });
  }

  dispose(): void {
    this.stopWatching();
    for (const each of [...this.all, this.changed, this.discovered, this.failed, this.output]) {
      each.dispose();
    }
  }

  private rootOf(folder: string): string | null {
    try {
      return this.open(folder, 'existing').root;
    } catch (error) {
      if (error instanceof Refusal && NO_PROJECT.includes(error.code)) {
        this.watchForSetUp(folder);
      } else if (!this.faulty.has(folder)) {
        this.faulty.add(folder);
        this.output.error(`${folder} cannot be opened: ${messageOf(error)}`);
        this.failed.fire(error);
      }
      return null;
    }
  }

  /** The repository's root can be above the folder, where VS Code's own watcher does not look. */
  private watchForSetUp(folder: string): void {
    const root = findCheckout(folder)?.root ?? folder;
    this.watchers.push(
      watchFolder(root, ['lazy.toml', '.git'], {
        onChange: () => this.discover(),
        onError: (error) => this.output.warn(`${root} cannot be watched: ${messageOf(error)}`),
      }),
    );
  }

  private stopWatching(): void {
    for (const stop of this.watchers) stop();
    this.watchers = [];
  }
}
