import { STEP_TITLES } from '../../../shared/follow-through';
import { messageOf, type Problem, Refusal } from '../../../shared/refusal';
import { lockRefusal } from '../../git/ref-locks';
import { backOffMs, FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import type { JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Step } from '../../store/step-table';
import { postMessage } from '../../tasks/messages/post';
import { releaseSteps } from './plan';
import { type Landed, type StepCollaborators, STEPS } from './steps';

const BUSY_PARENT_MS = 3000;

/** Runs one step. Each has a job of its own, so one that fails holds up only those that need it. */
export async function followThroughJob(
  collaborators: StepCollaborators,
  job: Job<'follow_through'>,
  run: JobRun,
): Promise<void> {
  const { store, log } = collaborators;
  const accept = store.accepts.get(job.payload.accept);
  const step = store.steps.ofAccept(accept.id).find((candidate) => candidate.job === job.id);
  if (step === undefined || accept.squash === null) return;
  const landed = { task: store.tasks.get(job.task), accept, commit: accept.squash, step };
  const work = STEPS[step.name];

  run.progress({ kind: 'step', step: step.name, message: STEP_TITLES[step.name] });
  try {
    await work.perform(collaborators, landed, run);
  } catch (error) {
    if (run.signal.aborted) throw error;
    // A turn can take hours, and that is no failure.
    if (error instanceof Refusal && error.code === 'parent_busy') {
      run.postpone({ notBefore: Date.now() + BUSY_PARENT_MS, waitingFor: 'task' });
      run.refuse(error);
      return;
    }
    log.error(`The ${step.name} step after accepting ${landed.task.code} failed`, error);
    retryLater(collaborators, landed, explain(landed, error), run);
    return;
  }
  store.transaction(() => {
    work.record?.(store, landed);
    store.steps.finish(step);
    store.messages.resolve(subjectOf(step));
    releaseSteps(collaborators, accept.id, job.onBehalfOf);
    run.finish();
  });
}

function retryLater(
  collaborators: StepCollaborators,
  { task, step }: Landed,
  problem: Problem,
  run: JobRun,
): void {
  const { store } = collaborators;
  const notBefore = Date.now() + backOffMs(step.failures);
  store.transaction(() => {
    store.steps.fail(step, problem, notBefore);
    run.postpone({ notBefore, waitingFor: 'retry' });
    if (step.failures + 1 < FAILURES_BEFORE_MESSAGE) return;
    const title = `${task.code} has landed, but ${STEP_TITLES[step.name].toLowerCase()} keeps failing`;
    postMessage(collaborators, { task: task.id, subject: subjectOf(step), title, problem });
  });
}

/** Every accept onto a branch pushes or updates the same thing, so they share one message. */
function subjectOf({ name, accept, target }: Step): string {
  return name === 'push' || name === 'update_target'
    ? `${name}:${target}`
    : `follow-through:${accept}:${name}`;
}

function explain({ task, step }: Landed, error: unknown): Problem {
  const action = {
    title: 'Try again now',
    method: 'lazy/followThrough/retry',
    params: { task: task.code },
  };
  const refusal = error instanceof Refusal ? error : lockRefusal(error);
  if (refusal !== null) return { ...refusal.toProblem(), remedy: { action, ...refusal.remedy } };
  const remedy = {
    next: 'lazy keeps trying, so removing the cause is enough. To try again now:',
    command: `lazy pending ${task.code} --retry`,
  };
  return {
    code: `${step.name}_failed`,
    message: `${STEP_TITLES[step.name]} failed: ${messageOf(error)}`,
    remedy: { action, ...remedy },
  };
}
