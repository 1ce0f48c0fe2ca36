import type { Disposable } from 'vscode';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { withReason } from './reason';
import { leadTo, requireLegal, type Subject, taskCommand } from './task-command';

export function deferCommands(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.defer', 'defer', defer),
    taskCommand(app, 'lazy.undefer', 'undefer', undefer),
  ];
}

async function defer(subject: Subject): Promise<void> {
  const { project, ref, task } = subject;
  await requireLegal(subject, 'defer');
  const prompt = 'It stays open with its work, and its cluster can finish without it.';
  await withReason(subject, { title: `Defer ${task}`, prompt }, async (reason) => {
    await project.call('lazy/tasks/defer', { task, reason });
    tell(`Deferred ${task}.`, { Undo: leadTo('lazy.undefer', ref) });
  });
}

async function undefer({ project, task }: Subject): Promise<void> {
  await project.call('lazy/tasks/undefer', { task });
  tell(`${task} is no longer deferred.`);
}
