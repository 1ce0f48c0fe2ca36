import {
  commands,
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  languages,
  Range,
  Uri,
  window,
} from 'vscode';
import { oneLine } from '../../shared/plain-text';
import type { ConfigDiagnostic } from '../../shared/protocol/setup';
import type { App } from '../app';
import { requireLocal } from '../connection/on-the-server';
import { type Project, touches } from '../connection/project';
import { configPath, hasConfig } from './setup-stage';
import type { SetupWatcher } from './setup-watcher';

/** Marks what the daemon finds wrong in each project's lazy.toml, as it was last saved. */
export class ConfigDiagnostics implements Disposable {
  private readonly collection = languages.createDiagnosticCollection('lazy.toml');
  private readonly listeners: Disposable;

  constructor(
    private readonly app: App,
    watcher: SetupWatcher,
  ) {
    this.listeners = Disposable.from(
      app.projects.onDidChange(({ project, changes }) => {
        if (touches(changes, ['config'])) void this.refresh(project);
      }),
      watcher.onDidChangeConfig((root) => {
        for (const project of app.projects.all)
          if (project.root === root) void this.refresh(project);
      }),
    );
  }

  /** Opens the file, at its first fault if it has one. */
  async open(project: Project): Promise<void> {
    requireLocal(project, 'config');
    if (!hasConfig(project.root)) {
      await commands.executeCommand('lazy.init', project.root);
      return;
    }
    const uri = Uri.file(configPath(project.root));
    await this.refresh(project);
    const start = this.collection.get(uri)?.[0]?.range.start;
    await window.showTextDocument(uri, { selection: start && new Range(start, start) });
    if (start) await commands.executeCommand('editor.action.marker.next');
  }

  dispose(): void {
    this.listeners.dispose();
    this.collection.dispose();
  }

  private async refresh(project: Project): Promise<void> {
    // A lazy.toml in the folder is not the one that a team's daemon reads.
    if (project.location === null) return;
    const isOpen = this.app.projects.all.includes(project) && project.state.kind === 'connected';
    // With no file or no daemon nothing is known, and the welcome view says why.
    const view = isOpen ? await project.call('lazy/config/get', {}).catch(() => null) : null;
    // A daemon from before this field may still be running.
    const found = view?.diagnostics ?? [];
    this.collection.set(Uri.file(configPath(project.root)), found.map(diagnosticOf));
  }
}

function diagnosticOf({ severity, line, message }: ConfigDiagnostic): Diagnostic {
  const index = (line ?? 1) - 1;
  const diagnostic = new Diagnostic(
    // VS Code cuts the range at the end of the line.
    new Range(index, 0, index, 10_000),
    oneLine(message),
    severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
  );
  diagnostic.source = 'lazy';
  return diagnostic;
}
