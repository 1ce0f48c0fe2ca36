import { ENDED } from '../../../shared/task-status';
import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { PullRequest } from '../../store/pull-request-table';
import { postMessage } from '../../tasks/messages/post';
import { isFollowed } from './follow-soon';
import type { LookCollaborators } from './look';
import type { StepCollaborators } from './steps';
import { takeLook } from './take-look';
import { needsPerson, retryTime, type Trouble } from './trouble';

/** Long past, yet not the 0 of `hurry`, so that a run can tell that it was hurried meanwhile. */
const UNDER_WAY = 1;
const PROJECT_SUBJECT = 'forge:project';

/** Keeps a task and its request in step, for as long as both are open. */
export async function followRequestJob(
  collaborators: StepCollaborators,
  job: Job<'follow_request'>,
  run: JobRun,
): Promise<void> {
  const { store, configFile } = collaborators;
  const before = store.tasks.get(job.task);
  const request = before.pullRequest;
  if (request === null) return;
  // A merge on the forge can reach the local target, and complete the task, before it is seen there.
  const isOvertaken = before.status === 'complete' && request.state === 'open';
  const isWanted =
    isFollowed(before) || isOvertaken || (run.isFollowed() && !ENDED.includes(before.status));
  store.jobs.postpone(job.id, { notBefore: UNDER_WAY, waitingFor: null });
  const trouble = isWanted ? await takeLook(collaborators, request, run.signal) : null;

  store.transaction(() => {
    if (!isFollowed(store.tasks.get(job.task))) {
      run.finish();
      clearUp(collaborators, request, trouble);
      return;
    }
    const now = Date.now();
    const intervalMs = configFile.read().config.remote.poll_interval * 1000;
    const failures = trouble === null ? 0 : job.payload.failures + 1;
    const due = trouble ? retryTime(trouble, failures, { now, intervalMs }) : now + intervalMs;
    const isHurried = store.jobs.isHurried(job.id) && trouble?.notBefore == null;
    report(collaborators, request, trouble, failures);
    store.pullRequests.update(request.id, {
      problem: trouble?.problem ?? null,
      retryAt: trouble && due,
    });
    run.postpone({
      notBefore: isHurried ? 0 : due,
      waitingFor: trouble ? 'retry' : 'interval',
      attempts: 0,
      payload: { failures },
    });
  });
}

function report(
  collaborators: LookCollaborators,
  request: PullRequest,
  trouble: Trouble | null,
  failures: number,
): void {
  const { store } = collaborators;
  if (trouble === null) store.messages.resolve(subjectOf(request));
  if (trouble === null || trouble.reach === 'step') resolveForProject(collaborators, request);
  if (trouble === null || !needsPerson(trouble, failures)) return;
  const { problem, reach } = trouble;
  const { id, code } = store.tasks.get(request.task);
  postMessage(
    collaborators,
    reach === 'project'
      ? { task: null, subject: PROJECT_SUBJECT, title: 'lazy cannot use the forge', problem }
      : {
          task: id,
          subject: subjectOf(request),
          title: `${code} is out of step with its pull request`,
          problem,
        },
  );
}

/** Nothing will try again, so only the failure of a look that was asked for is kept. */
function clearUp(
  collaborators: LookCollaborators,
  request: PullRequest,
  trouble: Trouble | null,
): void {
  const { store, queue } = collaborators;
  // The job that closes an abandoned task's request tells of its own trouble there.
  if (!queue.has(request.task, 'close_request')) {
    store.pullRequests.update(request.id, { problem: trouble?.problem ?? null, retryAt: null });
  }
  store.messages.resolve(subjectOf(request));
  resolveForProject(collaborators, request);
}

/** Once no other request has the trouble that this one had, or its message would come and go. */
function resolveForProject({ store }: LookCollaborators, request: PullRequest): void {
  if (request.problem === null) return;
  const isLeft = store.pullRequests
    .open()
    .filter(({ id, problem }) => id !== request.id && problem?.code === request.problem?.code)
    .some(({ task }) => isFollowed(store.tasks.get(task)));
  if (!isLeft) store.messages.resolve(PROJECT_SUBJECT);
}

function subjectOf({ id }: PullRequest): string {
  return `forge:request:${id}`;
}
