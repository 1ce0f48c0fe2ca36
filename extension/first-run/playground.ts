import { existsSync } from 'node:fs';
import { commands, ProgressLocation, Uri, window, workspace } from 'vscode';
import { lazyHome } from '../../server/client/home';
import { keptPlayground, removeKeptPlayground } from '../../server/client/playground';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { logOperation, SHOW_LOG } from '../ui/operation-log';
import { runCli } from './run-cli';
import { repositoryRoots } from './setup-stage';
import { workspacePaths } from './setup-watcher';

const GREETING =
  'This is the playground: three tasks wait for your review. Their agent is a script, and the branches and merges are real.';

/** Goes by where the repository is, so nothing in another repository can make it pass for one. */
export function isPlayground(root: string): boolean {
  return root === keptPlayground(lazyHome(process.env)).repository;
}

export function isPlaygroundOpen(): boolean {
  return repositoryRoots(workspacePaths()).some(isPlayground);
}

/** Makes the sample repository and its tasks, unless they are there, and opens it. */
export async function openPlayground(app: App): Promise<void> {
  const bundles = app.context.asAbsolutePath('dist');
  const log = (line: string): void => logOperation('Playground', line);
  try {
    await window.withProgress(
      {
        location: ProgressLocation.Notification,
        title: 'Setting up the playground and its three tasks…',
      },
      () => runCli(bundles, ['playground', '--keep'], log),
    );
  } catch (error) {
    await commands.executeCommand(SHOW_LOG);
    throw error;
  }
  if (isPlaygroundOpen()) {
    app.projects.discover();
    await commands.executeCommand('workbench.view.extension.lazy');
    return;
  }
  const { repository } = keptPlayground(lazyHome(process.env));
  const forceNewWindow = workspacePaths().length > 0;
  await commands.executeCommand('vscode.openFolder', Uri.file(repository), { forceNewWindow });
}

/** For a window that has the playground open. */
export async function enterPlayground({ context }: App): Promise<void> {
  const playground = keptPlayground(lazyHome(process.env));
  playground.useThisNode();
  await commands.executeCommand('workbench.view.extension.lazy');
  if (context.workspaceState.get('lazy.greeted') === true) return;
  await context.workspaceState.update('lazy.greeted', true);
  tell(GREETING, { 'Review a Task…': () => commands.executeCommand('lazy.reviewTask') });
}

export async function removePlayground(app: App): Promise<void> {
  const home = lazyHome(process.env);
  const { folder, repository } = keptPlayground(home);
  if (!existsSync(folder)) {
    tell('There is no playground to throw away.');
    return;
  }
  const detail = `This deletes ${repository}, its tasks, and whatever you changed there. You can make a new one at any time.`;
  const question = 'Throw the playground away?';
  if (!(await window.showWarningMessage(question, { modal: true, detail }, 'Throw Away'))) return;

  const paths = workspacePaths();
  const index = paths.findIndex((path) => repositoryRoots([path]).some(isPlayground));
  app.projects.close(repository);
  await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Removing the playground…' },
    () => removeKeptPlayground(home),
  );
  if (index === -1) {
    tell('The playground is gone.');
    return;
  }
  await app.context.workspaceState.update('lazy.greeted', undefined);
  if (paths.length > 1) workspace.updateWorkspaceFolders(index, 1);
  else await commands.executeCommand('workbench.action.closeFolder');
}
