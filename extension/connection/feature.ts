import { type Disposable, window, workspace } from 'vscode';
import { DECISION_COMMANDS, type DecisionArgument } from '../../shared/lsp-commands';
import type { Feature } from '../app';
import { registerCommand } from '../ui/command';
import { showRefusal } from '../ui/refusal';
import { trackContextKeys } from './context-keys';
import { registerDaemonCommands } from './daemon-commands';
import type { Projects } from './projects';

export const connectionFeature: Feature = (app) => [
  ...trackContextKeys(app.projects),
  ...registerDaemonCommands(app),
  ...registerLensCommands(app.projects),
  app.projects.onDidFail((error) => void showRefusal(null, error)),
  workspace.onDidChangeWorkspaceFolders(() => app.projects.discover()),
  workspace.onDidGrantWorkspaceTrust(() => app.projects.discover()),
  // A repository can be made around a folder in ways that no watcher sees.
  window.onDidChangeWindowState(({ focused }) => focused && app.projects.discover()),
];

/** Hands a code lens's command to the daemon that made the lens. */
function registerLensCommands(projects: Projects): Disposable[] {
  return (Object.keys(DECISION_COMMANDS) as (keyof typeof DECISION_COMMANDS)[]).map((command) =>
    registerCommand(command, async (argument: DecisionArgument) => {
      const project = projects.get(argument.project);
      try {
        const client = await project.client();
        await client.request('workspace/executeCommand', { command, arguments: [argument] });
      } catch (error) {
        void showRefusal(project, error);
      }
    }),
  );
}
