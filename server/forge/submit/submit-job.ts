import { problemOf, Refusal } from '../../../shared/refusal';
import { ENDED, RESTING, restingStatus } from '../../../shared/task-status';
import { FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Task } from '../../store/task-table';
import { enqueueClose } from '../../tasks/close-request';
import { acceptSubject } from '../../tasks/accept-subject';
import { postMessage } from '../../tasks/messages/post';
import { fromTemplate, withSection } from '../description/section';
import { sectionText } from '../description/task-text';
import { readTemplate } from '../description/template';
import type { ForgeRequest } from '../drivers/forge';
import { nextTryAfter } from '../drivers/forge-failure';
import type { ForgeConnection } from '../forges';
import { sendHead } from '../push/send-head';
import { planOpening, requireForge, requireSubmittable, type SubmitCollaborators } from './plan';

/** These pass by themselves. */
const BUSY = ['wrong_status', 'in_pairing', 'in_chat', 'being_moved', 'merge_unfinished'];
const PASSING = [
  ...BUSY,
  'forge_unreachable',
  'remote_unreachable',
  'forge_rate_limited',
  'push_timed_out',
  'push_stale',
  'head_moved',
];

const submitSubject = ({ id }: Pick<Task, 'id'>): string => `submit:${id}`;

/** The submit job. The forge holds one open request for a branch, which is what makes it repeatable. */
export async function submitJob(
  collaborators: SubmitCollaborators,
  job: Job<'submit'>,
  run: JobRun,
): Promise<void> {
  const task = collaborators.store.tasks.get(job.task);
  // Another submit has got there first, or someone has reopened the last request.
  if ((task.pullRequest?.id ?? null) !== job.payload.after) return;
  if (task.pullRequest?.state === 'open') return;
  const attempt = { hasBegun: job.payload.hasBegun === true };
  try {
    const connection = await requireForge(collaborators.forges, run.signal);
    await submit(collaborators, connection, job, run, () => {
      attempt.hasBegun = true;
      run.amend({ ...job.payload, hasBegun: true });
    });
  } catch (error) {
    if (run.signal.aborted) throw error;
    if (!(error instanceof Refusal))
      collaborators.log.error(`Submitting ${task.code} failed`, error);
    fail(collaborators, job, run, error, attempt);
  }
}

async function submit(
  collaborators: SubmitCollaborators,
  connection: ForgeConnection,
  job: Job<'submit'>,
  run: JobRun,
  begin: () => void,
): Promise<void> {
  const { store, repository } = collaborators;
  const { forge, remote } = connection;
  const { title, isDraft, target, replaces, hasBegun } = job.payload;
  const { signal, progress } = run;
  const { id, code, branch } = store.tasks.get(job.task);

  // An earlier run may have opened it, whatever has become of the task since.
  const earlier = hasBegun ? await forge.findRequest(branch) : null;
  if (earlier !== null) return record(collaborators, connection, job, run, earlier, null);
  if (ENDED.includes(store.tasks.get(id).status) && !run.isFollowed()) return;

  const task = await requireSubmittable(collaborators, code);
  if (replaces === undefined ? task.target !== target : task.target === target) {
    throw replaces === undefined ? targetChanged(task) : awaitingMove(task);
  }
  progress({ kind: 'step', step: 'check', message: `Checking ${code} against ${remote}` });
  const { head, tip, targetTip, warnings } = await planOpening(
    collaborators,
    connection,
    task,
    signal,
  );
  for (const message of warnings) progress({ kind: 'notice', message });

  progress({ kind: 'step', step: 'push', message: `Pushing ${branch} to ${remote}` });
  begin();
  if (tip === head) store.submissions.update(id, { sentHead: head });
  else await sendHead(collaborators, task, { remote, branch, commit: head, lease: tip, signal });

  const found = await forge.findRequest(branch);
  if (found !== null) return record(collaborators, connection, job, run, found, null);
  progress({ kind: 'step', step: 'open', message: `Opening a pull request into ${task.target}` });
  const around =
    replaces?.body ??
    fromTemplate(forge.kind, await readTemplate(repository, forge.kind, targetTip));
  const { text, hash } = sectionText(collaborators, task);
  const body = withSection(forge.kind, around, text);
  const opened = await forge.openRequest({ branch, base: task.target, title, body, isDraft });
  return record(collaborators, connection, job, run, opened, hash);
}

function record(
  collaborators: SubmitCollaborators,
  { forge }: ForgeConnection,
  job: Job<'submit'>,
  run: JobRun,
  { number, url, isDraft, branch, base, head }: ForgeRequest,
  sectionHash: string | null,
): Promise<void> {
  const { store } = collaborators;
  return run.insist(() =>
    store.transaction(() => {
      const pushedHead = store.submissions.get(job.task).sentHead;
      store.pullRequests.insert({
        ...{ task: job.task, forge: forge.kind, repository: forge.repository, state: 'open' },
        ...{ number, url, isDraft, branch, base, head: pushedHead ?? head, pushedHead },
      });
      store.submissions.update(job.task, {
        title: null,
        sentHead: null,
        target: base,
        sectionHash,
      });
      const task = store.tasks.get(job.task);
      // That its last request was closed, or that it needs one to land.
      store.messages.resolve(acceptSubject(task));
      if (RESTING.includes(task.status) && restingStatus(task) !== task.status) {
        const reason = `Submitted as ${url}`;
        store.tasks.transition(task.id, restingStatus(task), { actor: job.actor, reason });
      }
      store.messages.resolve(submitSubject(task));
      if (task.status === 'abandoned') enqueueClose(collaborators, task, job.actor);
      run.finish();
    }),
  );
}

/** Whoever is there is told. The job stays if the trouble may pass, unless they know that nothing was sent. */
function fail(
  collaborators: SubmitCollaborators,
  job: Job<'submit'>,
  run: JobRun,
  error: unknown,
  { hasBegun }: { hasBegun: boolean },
): void {
  const task = collaborators.store.tasks.get(job.task);
  const problem = problemOf(error);
  const isTold = run.isFollowed();
  const isRetried = PASSING.includes(problem.code) && (hasBegun || !isTold);
  if (isRetried) {
    const notBefore = nextTryAfter(error, job.attempts);
    run.postpone({ notBefore, waitingFor: 'retry', attempts: job.attempts + 1 });
    problem.remedy = {
      ...problem.remedy,
      next: `${problem.remedy.next} lazy tries again by itself.`,
    };
  }
  const isWaiting =
    isRetried && (job.attempts < FAILURES_BEFORE_MESSAGE || BUSY.includes(problem.code));
  if (!isTold && !isWaiting) {
    const title = `${task.code} has not been submitted`;
    postMessage(collaborators, { task: task.id, subject: submitSubject(task), title, problem });
  }
  run.refuse(Refusal.from(problem));
}

function targetChanged({ code, target }: Task): Refusal {
  return new Refusal(
    'target_changed',
    `${code} was moved onto ${target} before it was submitted.`,
    {
      next: 'Submit it again.',
      command: `lazy submit ${code}`,
    },
  );
}

function awaitingMove({ code, target }: Task): Refusal {
  return new Refusal('being_moved', `${code} has yet to be moved off ${target}.`, {
    next: 'Wait for that.',
    command: `lazy status ${code}`,
  });
}
