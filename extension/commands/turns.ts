import type { Disposable } from 'vscode';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { withReason } from './reason';
import { leadTo, requireLegal, type Subject, taskCommand } from './task-command';
import { AGENT_SETTINGS, chooseWithSettings } from './task-settings';

export function turnCommands(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.start', 'start', ({ project, task }) =>
      perform(project, `Starting ${task}`, 'lazy/turns/start', { task }),
    ),
    taskCommand(app, 'lazy.startWithOptions', 'start', startWithOptions),
    taskCommand(app, 'lazy.resume', 'resume', ({ project, task }) =>
      perform(project, `Resuming ${task}`, 'lazy/turns/resume', { task }),
    ),
    taskCommand(app, 'lazy.stop', 'stop', stop),
    taskCommand(app, 'lazy.review', 'review', review),
  ];
}

async function startWithOptions(subject: Subject): Promise<void> {
  const { project, task } = subject;
  await requireLegal(subject, 'start');
  const picked = await chooseWithSettings(project, {
    title: `Start ${task}`,
    choices: ({ after }) => [
      {
        label: `$(play) Start ${after === undefined ? 'Now' : `When ${after} Lands`}`,
        choice: true,
      },
    ],
    names: [...AGENT_SETTINGS, 'review', 'after'],
    settings: {},
  });
  if (picked === null) return;
  await attempt(project, () =>
    perform(project, `Starting ${task}`, 'lazy/turns/start', { task, ...picked.settings }),
  );
}

function stop(subject: Subject): Promise<void> {
  const { project, task } = subject;
  const prompt = 'Its work so far stays. The agent is told the reason when it next runs.';
  return withReason(subject, { title: `Stop ${task}`, prompt }, (reason) =>
    perform(project, `Stopping ${task}`, 'lazy/tasks/stop', { task, reason }),
  );
}

async function review({ project, ref, task }: Subject): Promise<void> {
  const title = `An agent is reviewing ${task}`;
  const { verdict, findings, failure } = await perform(project, title, 'lazy/reviews/run', {
    task,
  });
  if (verdict === 'failed') {
    throw new Refusal('review_failed', `The review of ${task} failed. ${failure ?? ''}`, {
      next: "The reviewer's output may say why.",
      action: { title: 'Show the Output', method: 'lazy/turns/watch', params: { task } },
    });
  }
  const outcome = `${verdict.replace('_', ' ')}, with ${counted(findings.length, 'finding')}`;
  tell(`The review of ${task}: ${outcome}.`, { 'Read It': leadTo('lazy.showTask', ref) });
}
