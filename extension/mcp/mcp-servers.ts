import { join } from 'node:path';
import {
  type Disposable,
  EventEmitter,
  type McpServerDefinitionProvider,
  McpStdioServerDefinition,
  Uri,
} from 'vscode';
import { lazyHome, readBuild } from '../../server/client/home';
import type { Project } from '../connection/project';
import type { Projects } from '../connection/projects';

/** Offers VS Code's chat one `lazy mcp` for each project of the window. */
export class McpServers implements McpServerDefinitionProvider, Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeMcpServerDefinitions = this.changed.event;
  private readonly listener: Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly bundles: string,
  ) {
    const roots = (): string => projects.all.map(({ root }) => root).join('\0');
    let known = roots();
    this.listener = projects.onDidChange(() => {
      if (known === roots()) return;
      known = roots();
      this.changed.fire();
    });
  }

  provideMcpServerDefinitions(): McpStdioServerDefinition[] {
    return this.projects.all.map((project) => {
      const { root, location } = project;
      const home = location?.layout.home ?? lazyHome(process.env);
      // The editor's own program stands in for Node, which need not be installed.
      const env = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '', LAZY_HOME: home };
      const args = [join(this.bundles, 'cli.js'), '-C', root, 'mcp'];
      const server = new McpStdioServerDefinition(
        this.labelOf(project),
        process.execPath,
        args,
        env,
      );
      server.cwd = Uri.file(root);
      // VS Code keeps a server's list of tools until this changes.
      server.version = readBuild(this.bundles).hash;
      return server;
    });
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  /** VS Code tells servers apart by their labels. */
  private labelOf({ name, root }: Project): string {
    const { all } = this.projects;
    if (all.length === 1) return 'lazy';
    return `lazy (${all.filter((other) => other.name === name).length > 1 ? root : name})`;
  }
}
