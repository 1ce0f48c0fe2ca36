import { commands, type Disposable, window } from 'vscode';
import type { App } from '../app';
import { requireLocal } from '../connection/on-the-server';
import type { Project } from '../connection/project';
import { askSecret, tell } from '../ui/ask';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { runOperation } from '../ui/operation';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { branchesAndTasks, choosePlace, localBranchItem } from './choose-place';
import { projectCommand } from './task-command';

export function protectionCommands(app: App): Disposable[] {
  return [
    projectCommand(app, 'lazy.protect', protect),
    projectCommand(app, 'lazy.unprotect', unprotect),
    // It resolves to whether one was set, which a remedy goes by.
    registerCommand('lazy.setPassphrase', async (given: ProjectArgument) => {
      const project = await chooseProject(app, given);
      return project !== null && setPassphrase(project);
    }),
    projectCommand(app, 'lazy.removePassphrase', async (project) => {
      requireLocal(project, 'passphrase');
      const { hasPassphrase } = await project.call('lazy/protection/list', {});
      if (!hasPassphrase) {
        tell('No passphrase is set.');
        return;
      }
      await perform(project, 'Removing the passphrase', 'lazy/passphrase/remove', {});
      tell('The passphrase is removed. Nothing lands on what is protected until you set another.');
    }),
  ];
}

async function protect(project: Project): Promise<void> {
  const name = await choosePlace(
    'Choose a branch, a task, or a pattern such as release/*',
    await branchesAndTasks(project),
  );
  if (name === undefined) return;
  const result = await perform(project, 'Protecting', 'lazy/protection/set', { name, state: 'on' });
  const line = `An accept into the ${result.kind} ${result.name} needs the passphrase.`;
  if (result.hasPassphrase) {
    tell(line);
    return;
  }
  tell(`${line} None is set, so nothing can land there yet.`, {
    'Set Passphrase…': () => commands.executeCommand('lazy.setPassphrase', project.root),
  });
}

async function unprotect(project: Project): Promise<void> {
  const { branches, tasks } = await project.call('lazy/protection/list', {});
  const items = [
    ...branches.map(localBranchItem),
    ...tasks.map((name) => ({ label: label(name), description: 'task', name })),
  ];
  if (items.length === 0) {
    tell('Nothing is protected.');
    return;
  }
  const placeHolder = 'Choose what is no longer to need the passphrase';
  const name = (await window.showQuickPick(items, { placeHolder }))?.name;
  if (name === undefined) return;
  const params = { name, state: 'off' } as const;
  const result = await perform(project, 'Removing the protection', 'lazy/protection/set', params);
  tell(`The ${result.kind} ${result.name} is no longer protected.`);
}

async function setPassphrase(project: Project): Promise<boolean> {
  requireLocal(project, 'passphrase');
  const title = 'New Passphrase';
  const next = await askSecret(title, 'It guards what is protected in all of your projects.');
  if (next === undefined) return false;
  const again = await askSecret(title, 'Type it once more.', (text) =>
    text === next ? null : 'The two differ.',
  );
  if (again === undefined) return false;
  const set = await runOperation(project, 'Setting the passphrase', 'lazy/passphrase/set', {
    next,
  });
  if (set !== null) tell('The passphrase is set.');
  return set !== null;
}
