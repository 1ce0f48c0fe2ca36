import { basename } from 'node:path';
import { type Disposable, EventEmitter, type ExtensionContext, window, workspace } from 'vscode';
import { messageOf, Refusal } from '../../shared/refusal';
import { findCheckout } from '../../server/client/find-checkout';
import { lazyHome } from '../../server/client/home';
import { locateProject, type Lookup, type Project as Location } from '../../server/client/project';
import { findLogin, type Login } from '../../server/client/remote/logins';
import { watchLogins } from '../../server/client/remote/watch-logins';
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

  /** Those whose daemon is on this machine. */
  get local(): Project[] {
    return this.all.filter(({ origin }) => origin === null);
  }

  get teams(): Project[] {
    return this.all.filter(({ origin }) => origin !== null);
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
    this.watchers.push(
      watchLogins(lazyHome(process.env), {
        onChange: () => this.discover(),
        onError: (error) => this.output.warn(`The logins cannot be watched: ${messageOf(error)}`),
      }),
    );
    const before = this.rootByFolder;
    this.rootByFolder = new Map();
    for (const { uri } of workspace.workspaceFolders ?? []) {
      if (uri.scheme !== 'file' || !workspace.isTrusted) continue;
      const root = this.rootOf(uri.fsPath, before.get(uri.fsPath));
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
    return this.byRoot.get(location.root) ?? this.add(location);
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

  private add(place: Location | Login): Project {
    const project = new Project(place, this.context.asAbsolutePath('dist'), this.output);
    this.byRoot.set(project.root, project);
    project.onDidChange((changes) => this.changed.fire({ project, changes }));
    void project.connect();
    return project;
  }

  /** A login takes the place of whatever its folder was connected to. */
  private openTeam(login: Login): Project {
    const known = this.byRoot.get(login.folder);
    if (known?.origin === login.origin) return known;
    this.close(login.folder);
    return this.add(login);
  }

  /** `before` is the root that the folder had when it was last looked at. */
  private rootOf(folder: string, before: string | undefined): string | null {
    try {
      const login = findLogin(lazyHome(process.env), folder, process.env);
      if (login !== null) return this.openTeam(login).root;
      if (before !== undefined) {
        if (this.byRoot.get(before)?.origin === null) return before;
        this.close(before);
      }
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
