import { commands, type Disposable, type QuickPickItem, window } from 'vscode';
import { limitLines } from '../../shared/limits-wording';
import type { App } from '../app';
import { projectCommand } from '../commands/task-command';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';

export function registerUsageLimits(app: App): Disposable {
  return projectCommand(app, 'lazy.showUsageLimits', showUsageLimits);
}

async function showUsageLimits(project: Project): Promise<void> {
  const lines = limitLines(await project.call('lazy/usage/limits', {}));
  const items = lines.flatMap((line): (QuickPickItem & { task?: string })[] => [
    {
      label: `$(${line.isReached ? 'warning' : 'dashboard'}) ${label(line.label)}`,
      description: label(line.text),
      ...(line.note !== null && { detail: label(line.note) }),
    },
    ...line.waiting.map((task) => ({ label: `$(watch) ${task}`, description: 'waiting', task })),
  ]);
  const picked = await window.showQuickPick(items, {
    title: 'Usage Limits',
    placeHolder: 'Choose a task to show it, or a limit to open lazy.toml',
  });
  if (picked === undefined) return;
  const { task } = picked;
  const command = task === undefined ? 'lazy.openConfig' : 'lazy.showTask';
  await commands.executeCommand(command, { project: project.root, task });
}
