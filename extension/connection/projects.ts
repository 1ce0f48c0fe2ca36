import { commands, type Disposable, EventEmitter, type ExtensionContext, workspace } from 'vscode';
import { Refusal } from '../../shared/refusal';
import { locateProject, type Lookup } from '../../server/client/project';
import { lazyHome } from '../../server/client/home';
import { type Changes, Project } from './project';

/** The lazy projects among the workspace's folders. */
export class Projects implements Disposable {
  private readonly byRoot = new Map<string, Project>();
  private readonly changed = new EventEmitter<{ project: Project; changes: Changes }>();
  /** A change in any project, and `all` for one that has come or gone. */
  readonly onDidChange = this.changed.event;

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

  discover(): void {
    for (const { uri } of workspace.workspaceFolders ?? []) {
      try {
        this.open(uri.fsPath, 'existing');
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
  }

  /** `adopt` also takes a repository that has no lazy.toml yet. */
  open(folder: string, lookup: Lookup): Project {
    const location = locateProject(lazyHome(process.env), folder, lookup);
    const known = this.byRoot.get(location.root);
    if (known !== undefined) return known;
    const project = new Project(location, this.context.asAbsolutePath('dist'));
    this.byRoot.set(project.root, project);
    void commands.executeCommand('setContext', 'lazy.hasProject', true);
    project.onDidChange((changes) => this.changed.fire({ project, changes }));
    // A failure shows in its state.
    project.client().catch(() => undefined);
    return project;
  }

  dispose(): void {
    for (const project of this.all) project.dispose();
    this.changed.dispose();
  }
}
