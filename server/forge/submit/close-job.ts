import { problemOf, Refusal } from '../../../shared/refusal';
import { RESTING, restingStatus } from '../../../shared/task-status';
import { FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { PullRequest } from '../../store/pull-request-table';
import { postMessage } from '../../tasks/messages/post';
import { isHomeOf } from '../connection/same-repository';
import { nextTryAfter } from '../drivers/forge-failure';
import type { Forges } from '../forges';
import { type CompleteCollaborators, completeMerged } from '../landing/complete-merged';

type Collaborators = CompleteCollaborators & { forges: Forges };

/** Closes the request of an abandoned task, however long the forge is away. Its branch stays. */
export async function closeRequestJob(
  collaborators: Collaborators,
  job: Job<'close_request'>,
  run: JobRun,
): Promise<void> {
  const { store, forges } = collaborators;
  const request = store.pullRequests.get(job.payload.request);
  const subject = `close-request:${request.id}`;
  const isWanted = (): boolean => store.tasks.get(job.task).status === 'abandoned';
  try {
    const connection = request.state === 'open' && isWanted() && (await forges.connect(run.signal));
    if (connection && isHomeOf(connection.forge, request)) {
      const { forge } = connection;
      let seen = await forge.getRequest(request.number);
      if (seen.state === 'open' && isWanted()) {
        seen = await forge.updateRequest(request.number, { state: 'closed' });
      }
      if (seen.state === 'closed') record(collaborators, job, request);
      if (seen.state === 'merged') {
        const { remote } = connection;
        await completeMerged(collaborators, request, seen, { remote, watcher: run });
      }
    }
    store.messages.resolve(subject);
  } catch (error) {
    if (run.signal.aborted || !(error instanceof Refusal)) throw error;
    const retryAt = nextTryAfter(error, job.attempts);
    const problem = problemOf(error);
    store.transaction(() => {
      run.postpone({ notBefore: retryAt, waitingFor: 'retry', attempts: job.attempts + 1 });
      store.pullRequests.update(request.id, { problem, retryAt });
      if (job.attempts < FAILURES_BEFORE_MESSAGE) return;
      const title = `The request of ${store.tasks.get(job.task).code} is still open`;
      postMessage(collaborators, { task: job.task, subject, title, problem });
    });
  }
}

function record(
  collaborators: Collaborators,
  job: Job<'close_request'>,
  { id }: PullRequest,
): void {
  const { store } = collaborators;
  store.transaction(() => {
    store.pullRequests.update(id, { state: 'closed', hold: null, problem: null, retryAt: null });
    const task = store.tasks.get(job.task);
    if (RESTING.includes(task.status) && restingStatus(task) !== task.status) {
      const reason = 'Its pull request was closed';
      store.tasks.transition(task.id, restingStatus(task), { actor: job.actor, reason });
    }
  });
}
