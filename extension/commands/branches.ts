import { type Disposable, env, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import type { MergeSummary } from '../../shared/protocol/sync';
import { linkedName } from '../../shared/task-origin';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { branchItem, chooseParent, choosePlace } from './choose-place';
import { leadTo, projectCommand, requireLegal, type Subject, taskCommand } from './task-command';

/** The commands that work on a task's branch. */
export function branchCommands(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.sync', 'sync', sync),
    taskCommand(app, 'lazy.continueSync', 'open', async ({ project, task }) => {
      const title = `Finishing the merge in ${task}`;
      const { tip } = await perform(project, title, 'lazy/sync/continue', { task });
      tell(`Merged ${tipText(tip)} into ${task}.`);
    }),
    taskCommand(app, 'lazy.abortSync', 'open', async ({ project, task }) => {
      const title = `Aborting the merge in ${task}`;
      const { tip, keptRef } = (await perform(project, title, 'lazy/sync/abort', { task }))
        .abortedMerge;
      const kept = keptRef === null ? '' : ` The files as they were mid-merge are in ${keptRef}.`;
      tell(`Aborted the merge of ${tipText(tip)}.${kept}`);
    }),
    taskCommand(app, 'lazy.reparent', 'reparent', reparent),
    projectCommand(app, 'lazy.link', link),
    taskCommand(app, 'lazy.copyBranchName', 'open', async ({ project, task }) => {
      const { branch } = await project.call('lazy/tasks/get', { task });
      await env.clipboard.writeText(branch);
      window.setStatusBarMessage(`Copied ${label(branch)}`, 3000);
    }),
  ];
}

async function sync({ project, ref, task }: Subject): Promise<void> {
  const result = await perform(project, `Syncing ${task}`, 'lazy/sync/run', { task });
  const { outcome, tip, merged, unfinished } = result;
  if (outcome === 'up_to_date') {
    tell(`Nothing to merge: ${task} has all of ${tipText(tip)}.`);
    return;
  }
  if (unfinished === null) {
    tell(`Merged ${merged.map(tipText).join(' and ')} into ${task}.`);
    return;
  }
  const files = counted(unfinished.conflictCount, 'file');
  tell(`${task} conflicts with ${tipText(tip)} in ${files}. Its agent is resolving that.`, {
    Watch: leadTo('lazy.watch', ref),
    'Abort Sync': leadTo('lazy.abortSync', ref),
  });
}

async function reparent(subject: Subject): Promise<void> {
  const { project, task } = subject;
  await requireLegal(subject, 'reparent');
  const parent = await chooseParent(project, `Choose where ${task} is to land`, task);
  if (parent === undefined) return;
  await attempt(project, async () => {
    const moved = await perform(project, `Moving ${task}`, 'lazy/tasks/reparent', { task, parent });
    const { target, parent: under } = moved.task;
    if (moved.outcome === 'unchanged') tell(`${task} lands on ${target} already.`);
    else tell(`Moved ${task} ${under === null ? `onto ${target}` : `under ${under}`}.`);
  });
}

async function link(project: Project): Promise<void> {
  const { branches } = await project.call('lazy/branches/list', {});
  const branch = await choosePlace(
    'Choose the branch or pull request to review as a task',
    branches.map(branchItem),
    'a Name or a Pull Request URL',
  );
  if (branch === undefined) return;
  const { code, target, origin } = await perform(
    project,
    `Linking ${label(branch)}`,
    'lazy/tasks/link',
    {
      branch,
    },
  );
  const ref = { project: project.root, task: code };
  const name = origin?.kind === 'link' ? linkedName(origin) : branch;
  tell(`Linked ${name} as ${code}, to land on ${target}.`, {
    Review: leadTo('lazy.reviewTask', ref),
  });
}

function tipText({ name, commit }: MergeSummary['tip']): string {
  return `${name} (${commit.slice(0, 7)})`;
}
