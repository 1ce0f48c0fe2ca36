import { checksText, requestTitle } from '../../shared/forge-wording';
import type { PullRequestView } from '../../shared/protocol/forge';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { Refusal } from '../../shared/refusal';
import type { Feature } from '../app';
import { type Subject, taskCommand } from '../commands/task-command';
import { tell } from '../ui/ask';
import { perform, RefusedCall } from '../ui/perform';
import { openOnForge } from './open';
import { submit } from './submit';

export const forgeFeature: Feature = (app) => [
  taskCommand(app, 'lazy.submit', 'submit', submit),
  taskCommand(app, 'lazy.openPullRequest', 'all', async ({ project, task }, { check }) => {
    const { url } = requestOf(await project.call('lazy/tasks/get', { task }));
    await openOnForge(typeof check === 'string' ? check : url);
  }),
  taskCommand(app, 'lazy.refreshPullRequest', 'open', refresh),
];

async function refresh({ project, task }: Subject): Promise<void> {
  const call = { method: 'lazy/forge/refresh', params: { task } } as const;
  const title = `Asking the forge about ${task}`;
  const request = requestOf(await perform(project, title, call.method, call.params));
  if (request.problem !== null) throw new RefusedCall(request.problem, call);
  const state = request.state === 'open' && request.draft ? 'a draft' : request.state;
  tell(
    `${[`${requestTitle(request)} is ${state}`, checksText(request)].filter(Boolean).join('; ')}.`,
  );
}

function requestOf({ code, pullRequest }: TaskSummary): PullRequestView {
  if (pullRequest) return pullRequest;
  throw new Refusal('not_submitted', `${code} has no pull request.`, {
    next: 'Submit it to open one.',
    command: `lazy submit ${code}`,
  });
}
