import { commands, type Disposable, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { ago } from '../../shared/time-text';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { namedTask, type TaskArgument } from '../ui/choose-task';
import { chooseProject } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { label } from '../ui/untrusted-text';
import { projectCommand, taskCommand } from './task-command';

/** What comes between an accept and its end: the queue, the check and the follow-through. */
export function mergeQueueCommands(app: App): Disposable[] {
  return [
    projectCommand(app, 'lazy.showMergeQueue', showQueue),
    registerCommand('lazy.removeFromMergeQueue', async (given: TaskArgument) => {
      const ref = namedTask(app, given);
      const project = await chooseProject(app, ref?.project);
      if (project === null) return;
      await attempt(project, async () => {
        const task =
          ref?.task ?? (await chooseQueued(project, 'Choose the task to take out'))?.task;
        if (task !== undefined) await removeFromQueue(project, task);
      });
    }),
    taskCommand(app, 'lazy.sendCheck', 'unblock', ({ project, task }) =>
      perform(project, `Sending the check's failure to ${task}`, 'lazy/checks/send', { task }),
    ),
    projectCommand(app, 'lazy.showPending', showPending),
    projectCommand(app, 'lazy.retryPending', (project) => retryPending(project)),
  ];
}

async function chooseQueued(
  project: Project,
  placeHolder: string,
): Promise<{ task: string; isRemovable: boolean } | undefined> {
  const { entries } = await project.call('lazy/queue/list', {});
  if (entries.length === 0) tell('No accept is queued.');
  const items = entries.map((entry) => ({
    ...entry,
    label: `${entry.place}. ${entry.task}`,
    description: label(`${entry.stage} · into ${entry.target} · queued ${ago(entry.queuedAt)}`),
    detail: label(entry.goal),
  }));
  return items.length === 0
    ? undefined
    : window.showQuickPick(items, { title: 'Merge Queue', placeHolder });
}

async function showQueue(project: Project): Promise<void> {
  const entry = await chooseQueued(project, 'Choose a task to show or to take out');
  if (entry === undefined) return;
  const { task, isRemovable } = entry;
  const [show, remove] = ['$(preview) Show Task', '$(close) Remove from Merge Queue'];
  const picked = isRemovable ? await window.showQuickPick([show, remove], { title: task }) : show;
  if (picked === remove) await removeFromQueue(project, task);
  if (picked === show)
    await commands.executeCommand('lazy.showTask', { project: project.root, task });
}

async function removeFromQueue(project: Project, task: string): Promise<void> {
  const title = `Taking ${task} out of the queue`;
  const { status } = await perform(project, title, 'lazy/queue/remove', { task });
  tell(`Took ${task} out of the merge queue. It is ${status} again.`);
}

async function showPending(project: Project): Promise<void> {
  const { steps } = await project.call('lazy/followThrough/list', {});
  if (steps.length === 0) {
    tell('Nothing is pending.');
    return;
  }
  const items = steps.map(({ task, title, failures, problem }) => ({
    label: `$(${problem === null ? 'watch' : 'error'}) ${task}: ${label(title)}`,
    description: failures === 0 ? 'waiting' : counted(failures, 'failure'),
    detail: label(problem?.message ?? ''),
    task,
  }));
  const picked = await window.showQuickPick(items, {
    title: 'Left to Do After an Accept',
    placeHolder: 'Choose a step to run it now',
  });
  if (picked !== undefined) await retryPending(project, picked.task);
}

async function retryPending(project: Project, task?: string): Promise<void> {
  const title = 'Retrying the follow-through';
  const { steps } = await perform(project, title, 'lazy/followThrough/retry', { task });
  if (steps.length === 0) tell('Nothing is pending.');
  const retry = (): Promise<void> => attempt(project, () => retryPending(project, task));
  for (const { problem } of steps) {
    if (problem !== null) void showRefusal(project, Refusal.from(problem), { retry });
  }
}
