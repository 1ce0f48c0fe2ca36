import type { Feature } from '../app';
import { subjectOf, taskCommand } from '../commands/task-command';
import { chooseAttempt } from '../ui/choose-attempt';
import type { TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { compareAttempts } from './compare';
import { startWithAgents } from './start';

export const attemptsFeature: Feature = (app) => [
  taskCommand(app, 'lazy.startWithAgents', 'start', startWithAgents),
  registerCommand('lazy.compareAttempts', async (given: TaskArgument) => {
    const ref = await chooseAttempt(app, given);
    if (ref === null) return;
    const subject = subjectOf(app, ref);
    await attempt(subject.project, () => compareAttempts(subject));
  }),
];
