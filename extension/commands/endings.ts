import type { Disposable } from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { perform } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { withReason } from './reason';
import { leadTo, requireLegal, type Subject, taskCommand } from './task-command';

const ENDINGS = {
  reject: { words: ['Reject', 'Rejecting', 'Rejected'], question: 'What is wrong with its work?' },
  close: { words: ['Close', 'Closing', 'Closed'], question: 'Why is it no longer wanted?' },
} as const;

/** Ending a task without accepting it, and taking an ending back. */
export function endingCommands(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.reject', 'reject', (subject) => abandon(subject, 'reject')),
    taskCommand(app, 'lazy.close', 'close', (subject) => abandon(subject, 'close')),
    taskCommand(app, 'lazy.reopen', 'reopen', reopen),
    taskCommand(app, 'lazy.revert', 'revert', revert),
  ];
}

async function abandon(subject: Subject, verb: keyof typeof ENDINGS): Promise<void> {
  const { project, ref, task } = subject;
  await requireLegal(subject, verb);
  const { words, question } = ENDINGS[verb];
  const [imperative, doing, done] = words;
  const prompt = `${question} The work is kept, and reopening the task brings it back.`;
  await withReason(subject, { title: `${imperative} ${task}`, prompt }, async (reason) => {
    const params = { task, reason };
    const ended = await perform(project, `${doing} ${task}`, `lazy/tasks/${verb}`, params);
    tell(`${done} ${task}.`, { 'Reopen…': leadTo('lazy.reopen', ref) });
    if (ended.task.problem !== null) void showRefusal(project, Refusal.from(ended.task.problem));
  });
}

async function reopen(subject: Subject): Promise<void> {
  const { project, ref, task } = subject;
  await requireLegal(subject, 'reopen');
  const prompt = 'It comes back with its commits and its uncommitted files.';
  await withReason(subject, { title: `Reopen ${task}`, prompt }, async (reason) => {
    const params = { task, reason };
    const { target } = await perform(project, `Reopening ${task}`, 'lazy/tasks/reopen', params);
    tell(`Reopened ${task}, to land on ${target}.`, { Review: leadTo('lazy.reviewTask', ref) });
  });
}

async function revert(subject: Subject): Promise<void> {
  const { project, ref, task } = subject;
  const { target } = await requireLegal(subject, 'revert');
  const prompt = `A new commit on ${target} takes its work back, with the reason in its message.`;
  await withReason(subject, { title: `Revert ${task}`, prompt }, async (reason) => {
    const params = { task, reason };
    const result = await perform(project, `Reverting ${task}`, 'lazy/tasks/revert', params);
    const { revert: reverter, commit, offer, pending } = result;
    if (commit === null) {
      tell(`The conflicts go to the agent of ${reverter.code}.`);
      return;
    }
    const line = `Reverted ${task}: ${commit.slice(0, 7)} on ${reverter.target}.`;
    tell(line, offer === null ? {} : { 'Reopen with Its Work…': leadTo('lazy.reopen', ref) });
    for (const problem of pending) void showRefusal(project, Refusal.from(problem));
  });
}
